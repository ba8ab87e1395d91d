"""The few operations that Python and LLVM spell differently, each written for both."""

import ctypes
import struct
from collections.abc import Callable
from typing import Any, TypeVar

from llvmlite import ir
from numba import types
from numba.core import cgutils

from acworld_kernels.native.access import require
from acworld_kernels.native.datatypes import WORD, element_address, extent, make_table
from acworld_kernels.native.functions import declared_signature, register
from acworld_kernels.schema import CACHE_LINE, Int32, Table

T = TypeVar("T")
F = TypeVar("F", bound=Callable[..., Any])


def _instruction(emit: Callable[..., Any]) -> Callable[[F], F]:
    def decorate(function: F) -> F:
        register(
            function,
            lambda *_: declared_signature(function),
            lambda context, builder, sig, arguments: emit(builder, *arguments),
        )
        return function

    return decorate


@_instruction(lambda builder, a, b: builder.mul(a, b))
def wrapping_product(a: int, b: int) -> int:
    """The product modulo 2**64, signed. Any other overflow in a kernel is a bug."""
    return ctypes.c_int64(int(a) * int(b)).value


@_instruction(lambda builder, bits: builder.cttz(bits, cgutils.false_bit))
def lowest_bit(bits: int) -> int:
    """The position of the lowest bit that is set; 64 if none is."""
    return int(bits & -bits).bit_length() - 1 if bits else 64


@_instruction(lambda builder, number: builder.bitcast(number, WORD))
def bits_of(number: float) -> int:
    return int(struct.unpack("q", struct.pack("d", number))[0])


@_instruction(lambda builder, bits: builder.bitcast(bits, ir.DoubleType()))
def float_of(bits: int) -> float:
    return float(struct.unpack("d", struct.pack("q", bits))[0])


def span(table: Table[T], start: int, length: int) -> Table[T]:
    """A slice of a table, as a view."""
    whole: Any = table
    if not 0 <= start <= start + length <= len(table):
        raise IndexError("span outside its table")
    address = ctypes.addressof(whole) + int(start) * ctypes.sizeof(whole._type_)
    view: Table[T] = (whole._type_ * length).from_address(address)
    return view


def _lower_span(context: Any, builder: Any, sig: Any, arguments: Any) -> Any:
    table, start, length = arguments
    end = builder.add(start, length)
    inside = builder.and_(
        builder.icmp_unsigned("<=", start, end),
        builder.icmp_unsigned("<=", end, builder.extract_value(table, 1)),
    )
    require(context, builder, inside, f"span outside {sig.return_type}")
    address = element_address(builder, sig.return_type, table, start)
    return make_table(context, builder, sig.return_type, address, length)


def wipe(target: Any) -> None:
    """Set every byte of a row or a table to zero."""
    ctypes.memset(ctypes.addressof(target), 0, ctypes.sizeof(target))


def _lower_wipe(context: Any, builder: Any, sig: Any, arguments: Any) -> Any:
    cgutils.memset(builder, *extent(builder, sig.args[0], arguments[0]), 0)
    return context.get_dummy_value()


def copy(target: T, source: T) -> None:
    """Overwrite a row or a table with another of the same size."""
    into: Any = target
    out_of: Any = source
    if ctypes.sizeof(into) != ctypes.sizeof(out_of):
        raise IndexError("copy between tables of different lengths")
    ctypes.memmove(ctypes.addressof(into), ctypes.addressof(out_of), ctypes.sizeof(into))


def _lower_copy(context: Any, builder: Any, sig: Any, arguments: Any) -> Any:
    target, size = extent(builder, sig.args[0], arguments[0])
    source, source_size = extent(builder, sig.args[1], arguments[1])
    equal = builder.icmp_unsigned("==", size, source_size)
    require(context, builder, equal, "copy between tables of different lengths")
    cgutils.raw_memmove(builder, target, source, size, 1)
    return context.get_dummy_value()


def places_of(table: Table[Int32], value: int) -> int:
    """A bit for each element that equals the value, in a table of at most 62."""
    return sum(1 << place for place in range(len(table)) if table[place] == value)


def _lower_places(context: Any, builder: Any, sig: Any, arguments: Any) -> Any:
    """Compares a cache line at a time, so it may read into the table that follows."""
    (start, length), lanes = cgutils.unpack_tuple(builder, arguments[0], 2), CACHE_LINE // 4
    line = ir.VectorType(cgutils.int32_t, lanes)
    first = builder.insert_element(line(None), builder.trunc(arguments[1], line.element), WORD(0))
    wanted = builder.shuffle_vector(first, first, line(None))
    lines = builder.bitcast(start, line.as_pointer())
    found = cgutils.alloca_once_value(builder, WORD(0))
    with cgutils.for_range_slice(builder, WORD(0), length, WORD(lanes)) as (place, index):
        numbers = builder.load(builder.gep(lines, [index]), align=4)
        equal = builder.icmp_signed("==", numbers, wanted)
        bits = builder.zext(builder.bitcast(equal, ir.IntType(lanes)), WORD)
        builder.store(builder.or_(builder.load(found), builder.shl(bits, place)), found)
    return builder.and_(builder.load(found), builder.sub(builder.shl(WORD(1), length), WORD(1)))


register(places_of, lambda *_: declared_signature(places_of), _lower_places)
register(span, lambda table, *_: table(table, types.int64, types.int64), _lower_span)
register(wipe, lambda target: types.none(target), _lower_wipe)
register(copy, lambda target, _: types.none(target, target), _lower_copy)
