"""Numba's types for blocks, rows, tables and codes.

A block is a pointer to its directory, a row is a pointer, and a table is a pointer with a length.
None of them counts references, and each is named after its class, so that a name means the same
layout in every process.
"""

from functools import cache
from typing import Any, get_args, get_origin

from llvmlite import ir
from numba import types
from numba.core.imputils import lower_constant
from numba.core.typeconv import Conversion
from numba.extending import lower_cast, models, register_model, typeof_impl

from acworld_kernels.schema import (
    RAW,
    Block,
    Code,
    CodeType,
    Row,
    Table,
    columns,
    dtype,
    members,
    split,
)

BYTE = ir.IntType(8)
WORD = ir.IntType(64)


class Declared(types.Type):
    def __init__(self, cls: type) -> None:
        self.cls = cls
        super().__init__(f"{cls.__module__}.{cls.__qualname__}")

    @property
    def key(self) -> type:
        return self.cls


class Pointer(Declared):
    """A row or a block. A subclass starts with its parent's layout, so it passes for one."""

    def can_convert_to(self, context: Any, other: Any) -> Any:
        if isinstance(other, Pointer) and issubclass(self.cls, other.cls):
            return Conversion.safe
        return None


class CodeClass(Declared):
    pass


class TableType(types.Type):
    def __init__(self, element: Any) -> None:
        self.element = element
        base, marks = split(element)
        label = Pointer(base) if issubclass(base, Row) else RAW if RAW in marks else dtype(element)
        super().__init__(f"Table[{label}]")


register_model(Pointer)(models.OpaqueModel)
register_model(CodeClass)(models.OpaqueModel)


@register_model(TableType)
class TableModel(models.StructModel):
    def __init__(self, manager: Any, table: TableType) -> None:
        super().__init__(manager, table, [("start", types.voidptr), ("length", types.int64)])


@typeof_impl.register(CodeType)
def _type_of_code_class(cls: type, context: Any) -> Any:
    return CodeClass(cls)


@typeof_impl.register(Code)
def _type_of_code(member: Code, context: Any) -> Any:
    return types.int64


@lower_constant(CodeClass)
def _lower_code_class(context: Any, builder: Any, typ: Any, value: Any) -> Any:
    return context.get_dummy_value()


@lower_cast(Pointer, Pointer)
def _upcast(context: Any, builder: Any, source: Any, target: Any, value: Any) -> Any:
    return value


_NUMBERS = {int: types.int64, float: types.float64, bool: types.boolean, type(None): types.none}


@cache
def native_type(annotation: Any) -> Any:
    """The type that a value with this annotation has in compiled code."""
    base, _ = split(annotation)
    if base in _NUMBERS:
        return _NUMBERS[base]
    if get_origin(base) is Table:
        return TableType(get_args(base)[0])
    if get_origin(base) is tuple:
        return types.BaseTuple.from_types([native_type(item) for item in get_args(base)])
    if issubclass(base, Code):
        return types.int64
    if issubclass(base, Row | Block):
        return Pointer(base)
    if issubclass(base, tuple):
        fields = [native_type(field) for field in columns(base).values()]
        return types.BaseTuple.from_types(fields, base)
    raise TypeError(f"a kernel cannot take or return {annotation!r}")


def make_table(context: Any, builder: Any, typ: TableType, start: Any, length: Any) -> Any:
    table = context.get_value_type(typ)(ir.Undefined)
    return builder.insert_value(builder.insert_value(table, start, 0), length, 1)


def element_address(builder: Any, typ: TableType, table: Any, index: Any) -> Any:
    offset = builder.mul(index, WORD(dtype(typ.element).itemsize))
    return builder.gep(builder.extract_value(table, 0), [offset], inbounds=True)


def extent(builder: Any, typ: Any, value: Any) -> tuple[Any, Any]:
    """The address and size in bytes of a row, a table or a block's directory."""
    if not isinstance(typ, TableType):
        block = issubclass(typ.cls, Block)
        return value, WORD(16 * len(members(typ.cls)) if block else dtype(typ.cls).itemsize)
    size = builder.mul(builder.extract_value(value, 1), WORD(dtype(typ.element).itemsize))
    return builder.extract_value(value, 0), size
