"""The few operations that Python and LLVM spell differently, each written for both."""

import ctypes
import struct
from collections.abc import Callable
from typing import Any, TypeVar

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.typing import signature

from acworld_kernels.native.access import require
from acworld_kernels.native.datatypes import WORD, TableType, element_address, make_table
from acworld_kernels.native.functions import declared_signature, register
from acworld_kernels.schema import Table, dtype

T = TypeVar("T")
F = TypeVar("F", bound=Callable[..., Any])

_CACHE_LINE = 64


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
    """A stretch of a table, sharing its memory."""
    whole: Any = table
    if not 0 <= start <= start + length <= len(table):
        raise IndexError("span outside its table")
    address = ctypes.addressof(whole) + int(start) * ctypes.sizeof(whole._type_)
    stretch: Table[T] = (whole._type_ * length).from_address(address)
    return stretch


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


def _extent(builder: Any, typ: Any, value: Any) -> tuple[Any, Any]:
    """The address and size in bytes of a row or a table."""
    if not isinstance(typ, TableType):
        return value, WORD(dtype(typ.cls).itemsize)
    size = builder.mul(builder.extract_value(value, 1), WORD(dtype(typ.element).itemsize))
    return builder.extract_value(value, 0), size


def wipe(target: Any) -> None:
    """Set every byte of a row or a table to zero."""
    ctypes.memset(ctypes.addressof(target), 0, ctypes.sizeof(target))


def _lower_wipe(context: Any, builder: Any, sig: Any, arguments: Any) -> Any:
    cgutils.memset(builder, *_extent(builder, sig.args[0], arguments[0]), 0)
    return context.get_dummy_value()


def copy(target: T, source: T) -> None:
    """Overwrite a row or a table with another of the same size."""
    into: Any = target
    out_of: Any = source
    if ctypes.sizeof(into) != ctypes.sizeof(out_of):
        raise IndexError("copy between tables of different lengths")
    ctypes.memmove(ctypes.addressof(into), ctypes.addressof(out_of), ctypes.sizeof(into))


def _lower_copy(context: Any, builder: Any, sig: Any, arguments: Any) -> Any:
    target, size = _extent(builder, sig.args[0], arguments[0])
    source, source_size = _extent(builder, sig.args[1], arguments[1])
    equal = builder.icmp_unsigned("==", size, source_size)
    require(context, builder, equal, "copy between tables of different lengths")
    cgutils.raw_memmove(builder, target, source, size, 1)
    return context.get_dummy_value()


def same(one: T, other: T) -> bool:
    """Whether two rows hold the same bytes."""
    rows: Any = one, other
    return bytes(rows[0]) == bytes(rows[1])


def _lower_same(context: Any, builder: Any, sig: Any, arguments: Any) -> Any:
    whole = ir.IntType(8 * dtype(sig.args[0].cls).itemsize).as_pointer()
    one, other = (builder.load(builder.bitcast(row, whole), align=1) for row in arguments)
    return builder.icmp_unsigned("==", one, other)


def prefetch(target: Any) -> None:
    """Bring a row or a table into the processor's cache. It changes only the speed."""


def _lower_prefetch(context: Any, builder: Any, sig: Any, arguments: Any) -> Any:
    """By loads that nothing waits for, since a burst of prefetch hints is mostly dropped."""
    start, size = _extent(builder, sig.args[0], arguments[0])
    with cgutils.for_range_slice(builder, WORD(0), size, WORD(_CACHE_LINE)) as (offset, _):
        builder.load_atomic(builder.gep(start, [offset]), "monotonic", 1, typ=ir.IntType(8))
    return context.get_dummy_value()


register(same, lambda row, _: signature(types.boolean, row, row), _lower_same)
register(span, lambda table, *_: signature(table, table, types.int64, types.int64), _lower_span)
register(wipe, lambda target: signature(types.none, target), _lower_wipe)
register(copy, lambda target, _: signature(types.none, target, target), _lower_copy)
register(prefetch, lambda target: signature(types.none, target), _lower_prefetch)
