"""Snapshots of one world or of many."""

import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from acworld_env.core.lineup import Memory
from acworld_env.core.simulation import Simulation

FOREIGN = "this snapshot comes from another id, other options or another release"


@dataclass(frozen=True)
class Position:
    """The states of some worlds at one moment."""

    identity: str
    state: bytes
    checksum: int
    reset_options: Sequence[Mapping[str, Any]]
    """For each world."""
    signals: Mapping[str, NDArray[Any]]
    """What users' own predicates have earned."""

    def states(self, simulation: Simulation) -> NDArray[np.int64]:
        """Compiled code does not validate a state, so refuse a foreign or damaged one here."""
        if self.identity != simulation.identity:
            raise ValueError(FOREIGN)
        if zlib.crc32(self.state) != self.checksum:
            raise ValueError("this snapshot is damaged")
        return np.frombuffer(self.state, np.int64).reshape(len(self.reset_options), -1)


@dataclass(frozen=True)
class Snapshot:
    """Opaque. It restores where the id and the options are the same, in this release."""

    position: Position
    opponents: Sequence[Memory]


def check_snapshot(snapshot: Any) -> None:
    if not isinstance(snapshot, Snapshot):
        wanted = "what snapshot() returned in the same kind of environment"
        raise TypeError(f"restore() takes {wanted}, not {type(snapshot).__name__}")
