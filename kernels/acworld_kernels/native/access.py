"""Compiled reads and writes: `world.table`, `table[index]`, `row.column` and `Code.MEMBER`."""

import inspect
import operator
from typing import Any

from llvmlite import ir
from numba import config, from_dtype, types
from numba.core.typing.templates import (
    AbstractTemplate,
    AttributeTemplate,
    infer_global,
)
from numba.extending import (
    infer_getattr,
    lower_builtin,
    lower_getattr_generic,
    lower_setattr_generic,
)

from acworld_kernels.native.datatypes import (
    WORD,
    CodeClass,
    Pointer,
    TableType,
    element_address,
    make_table,
    native_type,
)
from acworld_kernels.schema import RAW, Block, columns, dtype, members, split, storage


def require(context: Any, builder: Any, condition: Any, message: str) -> None:
    """Raise IndexError unless the condition holds. Only under `NUMBA_BOUNDSCHECK=1`."""
    if config.BOUNDSCHECK:
        with builder.if_then(builder.not_(condition), likely=False):
            context.call_conv.return_user_exc(builder, IndexError, (message,))


def _tag(access: Any, family: str | None) -> Any:
    """Tell LLVM that accesses of different families never overlap, so values stay in registers."""
    if family:
        node = access.module.add_metadata
        kind = node([family, node(["columns"]), WORD(0)])
        access.set_metadata("tbaa", node([kind, kind, WORD(0)]))
    return access


def _column_family(row: Pointer, name: str) -> str:
    owner = next(cls for cls in reversed(row.cls.__mro__) if name in inspect.get_annotations(cls))
    return f"{Pointer(owner)}.{name}"


def _element_family(table: TableType) -> str | None:
    return None if RAW in split(table.element)[1] else str(table)


def _load(context: Any, builder: Any, annotation: Any, address: Any, family: str | None) -> Any:
    typ = native_type(annotation)
    if isinstance(typ, Pointer):
        return address
    if isinstance(typ, TableType):
        return make_table(context, builder, typ, address, WORD(storage(annotation)._length_))
    stored = from_dtype(dtype(annotation))
    pointer = builder.bitcast(address, context.get_data_type(stored).as_pointer())
    value = context.data_model_manager[stored].from_data(
        builder, _tag(builder.load(pointer), family)
    )
    return context.cast(builder, value, stored, typ)


def _store(
    context: Any,
    builder: Any,
    annotation: Any,
    address: Any,
    family: str | None,
    value: Any,
    typ: Any,
) -> None:
    stored = from_dtype(dtype(annotation))
    pointer = builder.bitcast(address, context.get_data_type(stored).as_pointer())
    data = context.get_value_as_data(builder, stored, context.cast(builder, value, typ, stored))
    _tag(builder.store(data, pointer), family)


def _column_address(builder: Any, typ: Pointer, row: Any, name: str) -> Any:
    return builder.gep(row, [WORD(getattr(storage(typ.cls), name).offset)], inbounds=True)


def _directory_word(builder: Any, directory: Any, index: int, typ: Any) -> Any:
    word = builder.load(
        builder.bitcast(builder.gep(directory, [WORD(8 * index)]), typ.as_pointer())
    )
    # No kernel writes a directory, so LLVM may keep its words in registers.
    word.set_metadata("invariant.load", builder.module.add_metadata([]))
    return word


@infer_getattr
class _Members(AttributeTemplate):
    key = Pointer

    def generic_resolve(self, typ: Pointer, name: str) -> Any:
        return native_type(columns(typ.cls)[name]) if name in columns(typ.cls) else None


@lower_getattr_generic(Pointer)
def _get_member(context: Any, builder: Any, typ: Pointer, value: Any, name: str) -> Any:
    annotation = columns(typ.cls)[name]
    if not issubclass(typ.cls, Block):
        address = _column_address(builder, typ, value, name)
        return _load(context, builder, annotation, address, _column_family(typ, name))
    member = members(typ.cls)[name]
    start = _directory_word(builder, value, 2 * member.position, ir.IntType(8).as_pointer())
    if member.single:
        return start
    length = _directory_word(builder, value, 2 * member.position + 1, WORD)
    return make_table(context, builder, native_type(annotation), start, length)


@lower_setattr_generic(Pointer)
def _set_column(context: Any, builder: Any, sig: Any, args: Any, name: str) -> None:
    row, value = sig.args
    address = _column_address(builder, row, args[0], name)
    _store(
        context, builder, columns(row.cls)[name], address, _column_family(row, name), args[1], value
    )


@infer_getattr
class _Codes(AttributeTemplate):
    key = CodeClass

    def generic_resolve(self, typ: CodeClass, name: str) -> Any:
        return types.int64 if hasattr(typ.cls, name) else None


@lower_getattr_generic(CodeClass)
def _get_code(context: Any, builder: Any, typ: CodeClass, value: Any, name: str) -> Any:
    return WORD(int(getattr(typ.cls, name)))


@infer_global(len)
@infer_global(operator.getitem)
@infer_global(operator.setitem)
class _Indexing(AbstractTemplate):
    def generic(self, args: Any, keywords: Any) -> Any:
        if not isinstance(args[0], TableType):
            return None
        table, element = args[0], native_type(args[0].element)
        if len(args) == 1:
            return types.int64(table)
        if not isinstance(args[1], types.Integer):
            return None
        if len(args) == 2:
            return element(table, types.int64)
        return types.none(table, types.int64, element)


def _checked_address(context: Any, builder: Any, typ: TableType, table: Any, index: Any) -> Any:
    inside = builder.icmp_unsigned("<", index, builder.extract_value(table, 1))
    require(context, builder, inside, f"index outside {typ}")
    return element_address(builder, typ, table, index)


@lower_builtin(len, TableType)
def _length(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    return builder.extract_value(args[0], 1)


@lower_builtin(operator.getitem, TableType, types.Integer)
def _get_element(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    address = _checked_address(context, builder, sig.args[0], *args)
    return _load(context, builder, sig.args[0].element, address, _element_family(sig.args[0]))


@lower_builtin(operator.setitem, TableType, types.Integer, types.Any)
def _set_element(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    table = sig.args[0]
    address = _checked_address(context, builder, table, args[0], args[1])
    _store(context, builder, table.element, address, _element_family(table), args[2], sig.args[2])
    return context.get_dummy_value()
