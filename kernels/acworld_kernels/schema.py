"""How tables are declared: annotated classes, from which every layout is derived.

    class Account(Row):
        balance: int

    class World(Block):
        accounts: Table[Account]

`world.accounts[3].balance` then means the same bytes to mypy, to plain Python (through ctypes)
and to compiled code. Whatever its stored width, a number is read as 64 bits.
"""

import ast
import ctypes
import enum
import functools
import inspect
import itertools
import textwrap
from collections.abc import Callable
from typing import (
    Annotated,
    Any,
    NamedTuple,
    Protocol,
    TypeVar,
    get_args,
    get_origin,
    get_type_hints,
)

import numpy as np

T = TypeVar("T")

CACHE_LINE = 64

# mypy does not take a class for hashable, which `functools.cache` asks of its arguments.
cache: Callable[[T], T] = functools.cache  # type: ignore[assignment]


class Row:
    """A record. A column is a number, a bool, or a short array: `Annotated[Table[int], 4]`."""


class Block:
    """A set of tables. A member annotated with a bare row class is a table of one row."""


class Table(Protocol[T]):
    """Rows or numbers, side by side in memory."""

    def __getitem__(self, index: int, /) -> T: ...
    def __setitem__(self, index: int, value: T, /) -> None: ...
    def __len__(self) -> int: ...


class CodeType(enum.EnumType):
    """Lets the compiler tell `Code` classes from other enumerations."""


class Code(enum.IntEnum, metaclass=CodeType):
    """Named integers, which compiled code sees as plain ones. Episode files store the values."""

    def __init_subclass__(cls) -> None:
        enum.unique(cls)


class Home(enum.Enum):
    """Where a table lives."""

    STATE = "in the world's block of bytes, which a snapshot copies"
    BUFFER = "beside it, one per world: actions, observations, the journal, scratch space"
    SHARED = "in a read-only array that worlds share"


BUFFER = Home.BUFFER
SHARED = Home.SHARED
HIDDEN = "hidden"
"""Marks a column that no observation may depend on, except that of the row's owner."""

RAW = "raw"

Word = Annotated[int, RAW]
"""For a table that covers other tables' bytes. The compiler assumes that no other table does."""
Feature = Annotated[float, ctypes.c_float]
Int8 = Annotated[int, ctypes.c_int8]
Int16 = Annotated[int, ctypes.c_int16]
Int32 = Annotated[int, ctypes.c_int32]
HiddenInt = Annotated[int, HIDDEN]
HiddenFloat = Annotated[float, HIDDEN]

_STORAGE = {int: ctypes.c_int64, float: ctypes.c_double, bool: ctypes.c_bool}


class Member(NamedTuple):
    """One table of a block."""

    position: int
    element: Any
    home: Home
    single: bool


def split(annotation: Any) -> tuple[Any, list[Any]]:
    """An annotation's type, and the marks that `Annotated` put on it."""
    if get_origin(annotation) is Annotated:
        base, *marks = get_args(annotation)
        return base, marks
    return annotation, []


@cache
def columns(row: Any) -> dict[str, Any]:
    """Annotations by name, inherited ones first."""
    return get_type_hints(row, include_extras=True)


@cache
def members(block: type[Block]) -> dict[str, Member]:
    found = {}
    for position, (name, annotation) in enumerate(columns(block).items()):
        base, marks = split(annotation)
        single = get_origin(base) is not Table
        element = base if single else get_args(base)[0]
        found[name] = Member(position, element, marks[0] if marks else Home.STATE, single)
    return found


@cache
def storage(annotation: Any) -> Any:
    """The ctypes type that stores a row, an array column or a number."""
    base, marks = split(annotation)
    if get_origin(base) is Table:
        return storage(get_args(base)[0]) * marks[0]
    if issubclass(base, Row):
        fields = [(name, storage(column)) for name, column in columns(base).items()]
        return type(base.__name__, (ctypes.Structure,), {"_fields_": fields, "__slots__": ()})
    return next((mark for mark in marks if isinstance(mark, type)), _STORAGE[base])


@cache
def dtype(annotation: Any) -> np.dtype[Any]:
    """The NumPy dtype with the same layout, for reading and writing whole columns."""
    layout: np.dtype[Any] = np.dtype(storage(annotation))
    return layout


def blank(row: type[T], **values: Any) -> T:
    """A row that belongs to no table."""
    made: T = storage(row)(**values)
    return made


def descriptions(declared: type) -> dict[str, str]:
    """The docstring under each column of a row or member of a code, for manuals and prompts."""
    found = {}
    for cls in reversed(declared.__mro__):
        if not issubclass(cls, Row | Block | Code):
            continue
        (definition,) = ast.parse(textwrap.dedent(inspect.getsource(cls))).body
        assert isinstance(definition, ast.ClassDef)
        for statement, following in itertools.pairwise(definition.body):
            match statement, following:
                case (
                    ast.AnnAssign(target=ast.Name(name)) | ast.Assign(targets=[ast.Name(name)]),
                    ast.Expr(ast.Constant(str(text))),
                ):
                    found[name] = " ".join(text.split())
    return found
