"""The memory of a batch of worlds.

Each world's state is one block of bytes, and a batch is a 2-D array of blocks. Each world also has
a directory, which gives the address and length of every table, state or not. Compiled code gets
only the directory's address, so sizes are data and one compilation serves every world.
"""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

from acworld_kernels.chance import next_seed
from acworld_kernels.engine import Engine, Op
from acworld_kernels.native import jit_enabled
from acworld_kernels.programs import python_view, table_view
from acworld_kernels.schema import CACHE_LINE, Home, dtype, members
from acworld_kernels.tables import World

W = TypeVar("W", bound=World)

TablesOfSeed = Callable[[int], Mapping[str, NDArray[Any]]]

_WORD = 8


def bytes_per_world(engine: Engine[W], rows: Mapping[str, int]) -> int:
    """The size of one world's state and buffers."""
    return sum(
        rows.get(name, int(member.single)) * dtype(member.element).itemsize
        for name, member in members(engine.block).items()
        if member.home is not Home.SHARED
    )


def _whole_lines(size: int) -> int:
    """Each table starts a cache line, so that its rows straddle as few as they can."""
    return -(-size // CACHE_LINE) * CACHE_LINE


def _allocate(
    count: int, tables: Mapping[str, tuple[np.dtype[Any], int]]
) -> dict[str, NDArray[Any]]:
    """Zeroed arrays of shape [count, rows], cut from one buffer so that it gets huge pages.

    The last is followed by one blank world, for `next_copy` to look at.
    """
    sizes = [count * rows * layout.itemsize for layout, rows in tables.values()]
    starts = np.cumsum([0, *map(_whole_lines, sizes)]).tolist()
    buffer = np.zeros(starts[-1] + sizes[-1] // count + CACHE_LINE, np.uint8)
    shift = -buffer.ctypes.data % CACHE_LINE
    return {
        name: np.ndarray((count, rows), layout, buffer, shift + start)
        for (name, (layout, rows)), start in zip(tables.items(), starts, strict=False)
    }


class Worlds(Generic[W]):
    """Owns every array that a directory points to, and so keeps it alive.

    `rows` sizes the state tables and buffers. If omitted, a state table has one row (row 0) and a
    buffer has none. A shared table is empty until `share` supplies it.
    """

    def __init__(self, engine: Engine[W], rows: Mapping[str, int], count: int = 1) -> None:
        self.engine = engine
        self.count = count
        self._members = members(engine.block)
        if unknown := rows.keys() - self._members.keys():
            raise KeyError(f"{engine.block.__name__} has no table {sorted(unknown)}")
        self._directory = np.zeros((count, len(self._members), 2), np.int64)
        self._first, self._stride = self._directory.ctypes.data, self._directory.strides[0]
        self._shared: dict[str, list[NDArray[Any]]] = {}
        self._views: dict[int, W] = {}
        self.tables: dict[str, NDArray[Any]] = {}
        """State tables and buffers as arrays of shape [worlds, rows]."""
        self.tables_of_seed: TablesOfSeed | None = None
        """The shared tables that depend on the seed. `run` points each world at its own."""

        spans, words = {}, 0
        for name, member in self._members.items():
            if member.home is Home.STATE:
                size = rows.get(name, 1) * dtype(member.element).itemsize
                spans[name] = slice(words * _WORD, words * _WORD + size)
                words += _whole_lines(size) // _WORD
        buffers = {
            name: (dtype(member.element), rows.get(name, int(member.single)))
            for name, member in self._members.items()
            if member.home is Home.BUFFER and name != "state"
        }
        arrays = _allocate(count, buffers | {"state": (np.dtype(np.int64), words)})
        self.state: NDArray[np.int64] = arrays["state"]
        for name, member in self._members.items():
            layout = dtype(member.element)
            if member.home is Home.STATE:
                self._attach(name, self.state.view(np.uint8)[:, spans[name]].view(layout))
            elif member.home is Home.BUFFER:
                self._attach(name, arrays[name])
            else:
                self.share(name, np.zeros(int(member.single), layout))
        self._playing = self.tables["header"]["playing"][:, 0]

    def _attach(self, name: str, table: NDArray[Any]) -> None:
        self.tables[name] = table
        entries = self._directory[:, self._members[name].position]
        entries[:, 0] = table.ctypes.data + np.arange(self.count) * table.strides[0]
        entries[:, 1] = table.shape[1]

    def share(self, name: str, table: NDArray[Any], worlds: list[int] | None = None) -> None:
        """Point a shared table of some worlds, or of all, at an array that kernels only read."""
        member = self._members[name]
        if member.home is not Home.SHARED:
            raise KeyError(f"{name} is not a shared table")
        if table.dtype != dtype(member.element) or not table.flags.c_contiguous:
            raise TypeError(f"{name} needs a contiguous array of {dtype(member.element)}")
        if member.single and table.size != 1:
            raise TypeError(f"{name} needs exactly one row")
        if worlds is None:
            self._shared[name] = [table] * self.count
        for world in worlds or ():
            self._shared[name][world] = table
        chosen = slice(None) if worlds is None else worlds
        self._directory[chosen, member.position] = table.ctypes.data, table.size
        for index in self._views.keys() if worlds is None else self._views.keys() & worlds:
            setattr(self._views[index], name, table_view(member, table.ctypes.data, table.size))

    def shared(self, name: str, world: int = 0) -> NDArray[Any]:
        return self._shared[name][world]

    def view(self, index: int = 0) -> W:
        """One world as plain Python sees it. It is valid while this object lives."""
        if index not in self._views:
            self._views[index] = python_view(self.engine.block, self._directory[index])
        return self._views[index]

    def _new_seeds(self, op: int, start: int, stop: int) -> Iterable[tuple[int, int]]:
        """Each world that `op` starts or finds restored, with the seed that it will play."""
        if op == Op.STEP and np.count_nonzero(playing := self._playing[start:stop]) < stop - start:
            ended = (start + np.flatnonzero(playing == 0)).tolist()
            seeds = self.tables["header"]["seed"][ended, 0].tolist()
            return zip(ended, map(next_seed, seeds), strict=True)
        if op in (Op.RESET, Op.REFRESH):
            table = self.tables["registers" if op == Op.RESET else "header"]
            return enumerate(table["seed"][start:stop, 0].tolist(), start)
        return ()

    def run(self, op: int, start: int = 0, stop: int | None = None) -> None:
        """Run an `Op` on a range of worlds. Threads may run disjoint ranges at once."""
        stop = self.count if stop is None else stop
        if not 0 <= start <= stop <= self.count:
            raise IndexError(f"worlds {start} to {stop} are not among {self.count}")
        if self.tables_of_seed:
            for world, seed in self._new_seeds(op, start, stop):
                for name, table in self.tables_of_seed(seed).items():
                    if table is not self._shared[name][world]:
                        self.share(name, table, [world])
        if jit_enabled():
            self.engine.entry(self._first + start * self._stride, self._stride, stop - start, op)
        else:
            for index in range(start, stop):
                self.engine.operate(self.view(index), op)

    def __reduce__(self) -> Any:
        raise TypeError("Worlds holds addresses; copy its state into a new one instead")
