"""Compiled code that is no engine: a policy, or the features of a network.

A program runs on one seat at a time, and can reach only the tables that were attached for that
seat. Those are the caller's own arrays, so nothing is copied.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from types import SimpleNamespace
from typing import Any, Generic, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

from acworld_kernels.native import compile_entry, jit_enabled
from acworld_kernels.native.entry import Entry
from acworld_kernels.schema import Block, Member, Row, dtype, members, storage

B = TypeVar("B", bound=Block)


class Turn(Row):
    """What a compiled policy is told besides its observation."""

    acting: bool
    """If not, the policy must leave this seat's memory as it is."""
    starting: bool
    """This is the first observation of an episode, so the memory is left over from the last."""
    key: int
    """For the policy's own random draws. It differs by seat and episode."""


@dataclass(frozen=True, eq=False)
class Program(Generic[B]):
    name: str
    block: type[B]
    operate: Callable[[B, int], None]
    """A kernel that takes one seat's tables and a number of the caller's choice."""
    packages: tuple[str, ...]
    """The folders under `acworld_kernels` whose sources key its cache: all that it imports."""

    @cached_property
    def entry(self) -> Entry:
        return compile_entry(self.name, self.operate, sources(self.packages))


def sources(packages: Iterable[str]) -> list[Path]:
    """The files that key the cache of code from these folders."""
    root = Path(__file__).parent
    folders = [root / package for package in ("native", *packages)]
    return [*root.glob("*.py"), *(path for folder in folders for path in folder.rglob("*.py"))]


class Binding(Generic[B]):
    """A program with its tables, for an array of seats such as [worlds, seats]."""

    def __init__(self, program: Program[B], shape: tuple[int, ...]) -> None:
        self._program, self._shape, self._members = program, shape, members(program.block)
        self._directory = np.zeros((int(np.prod(shape)), len(self._members), 2), np.int64)
        self._places = np.indices(shape).reshape(len(shape), -1).T
        self.tables: dict[str, NDArray[Any]] = {}

    def attach(self, name: str, array: NDArray[Any]) -> None:
        """Give each seat its part of an array, whose leading axes are the binding's shape.

        Attaching the same array object again costs nothing.
        """
        if self.tables.get(name) is array:
            return
        member, axes = self._members[name], len(self._shape)
        size = array.itemsize * int(np.prod(array.shape[axes:]))
        rows, remainder = divmod(size, dtype(member.element).itemsize)
        whole = not array.size or array[(0,) * axes + (...,)].flags.c_contiguous
        if array.shape[:axes] != self._shape or not whole or remainder or (member.single > rows):
            raise ValueError(f"an array of shape {array.shape} does not fit the table {name}")
        self.tables[name] = array
        entries = self._directory[:, member.position]
        entries[:, 0], entries[:, 1] = array.ctypes.data + self._places @ array.strides[:axes], rows

    def share(self, name: str, array: NDArray[Any]) -> None:
        """Give every seat the same array, which the program must only read."""
        self.attach(name, np.broadcast_to(array, self._shape + array.shape))

    def allocate(self, name: str, rows: int = 1) -> NDArray[Any]:
        """Attach and return a new zeroed table, with the shape [..., rows]."""
        self.attach(name, np.zeros((*self._shape, rows), dtype(self._members[name].element)))
        return self.tables[name]

    def run(self, op: int = 0) -> None:
        if len(self.tables) < len(self._members):
            raise KeyError(f"attach {sorted(self._members.keys() - self.tables.keys())} first")
        directory = self._directory
        if jit_enabled():
            self._program.entry(directory.ctypes.data, directory.strides[0], len(directory), op)
        else:
            for entries in directory:
                self._program.operate(python_view(self._program.block, entries), op)

    def __reduce__(self) -> Any:
        raise TypeError("a Binding holds addresses; copy its tables into a new one instead")


def python_view(block: type[B], directory: NDArray[np.int64]) -> B:
    """The tables at a directory's addresses, as plain Python sees them."""
    entries = zip(members(block).items(), directory.tolist(), strict=True)
    tables = {name: table_view(member, *entry) for (name, member), entry in entries}
    return cast(B, SimpleNamespace(**tables))


def table_view(member: Member, address: int, rows: int) -> Any:
    stored = storage(member.element)
    return (stored if member.single else stored * rows).from_address(address)
