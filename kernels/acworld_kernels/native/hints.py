"""Hints to the processor. In Python they do nothing, and compiled they change only the speed."""

from typing import Any, TypeVar

from llvmlite import ir
from numba import types
from numba.core import cgutils

from acworld_kernels.native.datatypes import WORD, extent
from acworld_kernels.native.functions import declared_signature, register
from acworld_kernels.schema import CACHE_LINE

T = TypeVar("T")


def rarely(condition: bool) -> bool:
    """The condition, with a hint to keep the code that it guards out of the usual path."""
    return condition


def _lower_rarely(context: Any, builder: Any, sig: Any, arguments: Any) -> Any:
    bit = cgutils.bool_t
    expect = builder.module.declare_intrinsic("llvm.expect", [bit], ir.FunctionType(bit, [bit] * 2))
    return builder.call(expect, [arguments[0], cgutils.false_bit])


def either(condition: bool, one: T, other: T) -> T:
    """One of two numbers, without a branch: for conditions that a processor cannot predict."""
    return one if condition else other


def _type_either(condition: Any, one: Any, other: Any) -> Any:
    whole = isinstance(one, types.Integer) and isinstance(other, types.Integer)
    number = types.int64 if whole else types.float64
    return number(types.boolean, number, number)


def _lower_either(context: Any, builder: Any, sig: Any, arguments: Any) -> Any:
    chosen = builder.select(*arguments)
    chosen.set_metadata("unpredictable", builder.module.add_metadata([]))
    return chosen


def next_copy(target: T, home: Any) -> T:
    """The same state row in the next world of the batch.

    Another thread may be writing that world, so use its values only for prefetching. After
    the last world's state comes a blank one.
    """
    return target


def _lower_next_copy(context: Any, builder: Any, sig: Any, arguments: Any) -> Any:
    return builder.gep(arguments[0], [extent(builder, sig.args[1], arguments[1])[1]])


def prefetch(target: Any) -> None:
    """Start loading a row or a table into the CPU cache. A bad address does no harm."""


def prefetch_next(target: Any, home: Any, rows: int | None = None) -> None:
    """Prefetch the next world's copy of `target`, or only its first `rows` rows.

    `home` is the state, buffer or block that holds it. Its size is the stride between worlds.
    """


def _lower_prefetch(context: Any, builder: Any, sig: Any, arguments: Any) -> Any:
    target = builder.insert_value(arguments[0], arguments[2], 1) if arguments[2:] else arguments[0]
    start, size = extent(builder, sig.args[0], target)
    if arguments[1:]:
        start = _lower_next_copy(context, builder, sig, [start, arguments[1]])
    flags = [cgutils.int32_t(flag) for flag in (0, 2, 1)]  # for reading, into the L2 cache, as data
    kind = ir.FunctionType(ir.VoidType(), [value.type for value in (start, *flags)])
    request = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
    with cgutils.for_range_slice(builder, WORD(0), size, WORD(CACHE_LINE)) as (offset, _):
        builder.call(request, [builder.gep(start, [offset]), *flags])
    builder.call(request, [builder.gep(start, [builder.sub(size, WORD(1))]), *flags])
    return context.get_dummy_value()


register(rarely, lambda _: declared_signature(rarely), _lower_rarely)
register(either, _type_either, _lower_either)
register(next_copy, lambda row, home: row(row, home), _lower_next_copy)
register(prefetch, lambda target: types.none(target), _lower_prefetch)
register(prefetch_next, lambda *given: types.none(*given), _lower_prefetch)
