"""Turning the observations of many seats into a network's inputs."""

import math
from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from acworld_env.core.policy import Observation
from acworld_kernels.programs import Binding, Program
from acworld_kernels.schema import Row, dtype, members

Inputs = dict[str, NDArray[Any]]
"""Columns of tables, named `table.column`. The first axis of each is the table's rows."""


class Reader(ABC):
    """It serves observations of one leading shape, such as [worlds, seats]."""

    @abstractmethod
    def read(self, observations: Observation, acting: NDArray[np.bool_]) -> Inputs:
        """New arrays, with a sample for each acting seat, in order."""


class CompiledReader(Reader):
    """Runs a program of `acworld_kernels.features`, whose buffers it reuses at every step.

    `most_rows` is what one seat can add to each output table. The columns in `transposed` are
    copied with their axes reversed in memory, so that arithmetic runs along the rows.
    """

    def __init__(
        self,
        program: Program[Any],
        blank: Observation,
        shape: tuple[int, ...],
        most_rows: Mapping[str, int],
        transposed: Collection[str],
    ) -> None:
        self._members = members(program.block)
        self._blank = {key: table[0] for key, table in blank.items() if key in self._members}
        self._shape, self._transposed = shape, transposed
        self.binding = Binding(program, shape)
        self.acting = self.binding.allocate("acting")[..., 0]
        self._filled = self.shared("filled", 1)
        self._columns = {
            name: _columns(name, self.shared(name, math.prod(shape) * rows))
            for name, rows in most_rows.items()
        }

    def shared(self, name: str, rows: int) -> NDArray[Any]:
        """A table that every seat may write, which is safe because seats run in turn."""
        table = np.zeros(rows, dtype(self._members[name].element))
        self.binding.share(name, table)
        return table

    def read(self, observations: Observation, acting: NDArray[np.bool_]) -> Inputs:
        for key, blank in self._blank.items():
            if (table := observations[key]) is not self.binding.tables.get(key):
                self.binding.attach(key, self._checked(key, np.asarray(table, blank.dtype)))
        self.acting[...] = acting
        return self.run(0)

    def _checked(self, key: str, table: NDArray[Any]) -> NDArray[Any]:
        if table.shape != (shape := self._shape + self._blank[key].shape):
            raise ValueError(f"the network takes {key} of shape {shape}, not {table.shape}")
        one_seat = table[(0,) * len(self._shape)]
        return table if one_seat.flags.c_contiguous else np.ascontiguousarray(table)

    def run(self, stage: int) -> Inputs:
        """The tables to which this stage of the program added rows."""
        self._filled.view(np.int64)[:] = 0
        self.binding.run(stage)
        counts = dict(zip(self._filled.dtype.names or (), self._filled.item(), strict=True))
        return {
            key: column[: counts[name]].copy("F" if key in self._transposed else "C")
            for name, columns in self._columns.items()
            if counts[name] or not stage
            for key, column in columns.items()
        }


def _columns(name: str, table: NDArray[Any]) -> Inputs:
    """A column that is a record of features becomes a last axis of floats."""
    columns = {f"{name}.{column}": table[column] for column in table.dtype.names or ()}
    return {
        key: values[..., None].view(np.float32) if values.dtype.names else values
        for key, values in columns.items()
    }


def feature_count(features: type[Row]) -> int:
    return dtype(features).itemsize // np.dtype(np.float32).itemsize
