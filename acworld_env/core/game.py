"""One world and its journal, the log of its commands and effects. Replay uses it too."""

import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from acworld_env.core.signals import Signals
from acworld_env.core.simulation import Simulation, plain
from acworld_env.core.snapshots import FOREIGN, Position
from acworld_kernels.engine import Op
from acworld_kernels.levels import pack_levels
from acworld_tasks.options import Options
from acworld_tasks.registry import Spec

Lines = NDArray[np.int64]
"""Journal lines: a kind and eight values each."""


THE_WORLD = np.zeros(1, np.intp)


@dataclass(frozen=True)
class GamePosition(Position):
    levels: int | None
    """With the seed, it settles the initial state that an episode file records."""
    journal: tuple[Lines, ...]
    names: Mapping[str, str]


class Game(Simulation):
    def __init__(self, spec: Spec, options: Options) -> None:
        super().__init__(spec, options, journal=True)
        self.signals = Signals(self)
        self.world = self.worlds.view()
        self.started = False
        self.reset_options: Mapping[str, Any] = {}
        self.names: dict[str, str] = {}
        """What agents have called things, such as "merchant_0 store 3". No rule reads them."""
        self._journal: list[Lines] = []
        self._lines = self.worlds.tables["journal"][0, :, None].view(np.int64)
        self._command = self.worlds.tables["command"][0].view(np.int64)
        self._level_key: object = None
        self.worlds.share("levels", pack_levels(self.worlds.state))  # the pool is never empty

    def reset(self, seed: int, options: Mapping[str, Any]) -> None:
        key = (self.level_number(seed), plain(options))
        if key != self._level_key:
            self.worlds.share("levels", self.build_levels([key[0]], options))
            self._level_key = key
        self.started, self.reset_options, self._journal = True, key[1], []
        self.names = {}
        self.world.registers.seed = seed
        self.run(Op.RESET)
        self.signals.begin(THE_WORLD)

    def run(self, op: Op) -> Lines:
        """Run an operation, and return the journal lines that it wrote."""
        self.worlds.run(op)
        registers = self.world.registers
        if registers.entries > len(self._lines):
            raise RuntimeError(f"a step wrote {registers.entries} journal lines, too many to keep")
        lines: Lines = self._lines[: registers.entries].copy()
        registers.entries = 0
        if len(lines):
            self._journal.append(lines)
        return lines

    def submit(self, command: Sequence[int] | Lines) -> Lines:
        """Send one command, given as the columns of `Command`."""
        self._command[:] = command
        return self.run(Op.SUBMIT)

    def reseed(self, seed: int) -> Lines:
        self.world.registers.seed = seed
        return self.run(Op.RESEED)

    def require_started(self, action: str) -> None:
        if not self.started:
            raise RuntimeError(f"call reset() before {action}()")

    @property
    def journal(self) -> Lines:
        return np.concatenate([self._lines[:0], *self._journal])

    @property
    def latest_lines(self) -> Lines:
        """What the latest operation wrote."""
        return self._journal[-1] if self._journal else self._lines[:0]

    def position(self) -> GamePosition:
        state, signals = self.worlds.state.tobytes(), self.signals.memory(THE_WORLD)
        world = self.identity, state, zlib.crc32(state), [self.reset_options], signals
        return GamePosition(*world, self.scenario.levels, tuple(self._journal), dict(self.names))

    def resume(self, position: Position) -> None:
        if not isinstance(position, GamePosition):
            raise ValueError("a batch keeps no journal, so only a batch can restore its snapshot")
        if position.levels != self.scenario.levels:
            raise ValueError(FOREIGN)
        self.worlds.state[:] = position.states(self)
        self.started, (self.reset_options,) = True, position.reset_options
        self._journal, self.names = list(position.journal), dict(position.names)
        self.run(Op.REFRESH)
        self.signals.recall(position.signals, THE_WORLD, THE_WORLD)
