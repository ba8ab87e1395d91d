"""Constant tables. Numba indexes a tuple by a jump, which the processor cannot predict."""

from typing import Any, TypeVar

from numba.core import cgutils
from numba.core.imputils import lower_constant
from numba.extending import typeof_impl

from acworld_kernels.native.datatypes import BYTE, WORD, TableType, make_table
from acworld_kernels.schema import storage

T = TypeVar("T")


class _Lookup(tuple[Any, ...]):
    element: type
    data: bytes


def lookup(element: type[T], *values: Any) -> tuple[T, ...]:
    """A tuple to Python and a table to compiled code. A row is given as a tuple of its columns."""
    array = (storage(element) * len(values))(*values)
    table = _Lookup(array)
    table.element, table.data = element, bytes(array)
    return table


@typeof_impl.register(_Lookup)
def _type_of_lookup(table: _Lookup, context: Any) -> Any:
    return TableType(table.element)


@lower_constant(TableType)
def _lower_lookup(context: Any, builder: Any, typ: TableType, table: _Lookup) -> Any:
    data = cgutils.global_constant(builder, "lookup", cgutils.make_bytearray(table.data))
    data.align, data.unnamed_addr = 8, True
    start = builder.bitcast(data, BYTE.as_pointer())
    return make_table(context, builder, typ, start, WORD(len(table)))
