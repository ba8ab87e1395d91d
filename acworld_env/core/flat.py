"""The flat view of a role's seats: one vector to observe, and a few choices to make."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from gymnasium.spaces import Box
from numpy.typing import NDArray

from acworld_env.core.simulation import Indices, StatePart
from acworld_env.core.snapshots import Snapshot
from acworld_env.core.spaces import MaskedMultiDiscrete, Observation, check_actions
from acworld_kernels.flat.seat import Phase
from acworld_kernels.programs import Binding, Program
from acworld_kernels.schema import dtype, members
from acworld_tasks.scenario import Role

BOUND = 5.0
"""Features are scaled to about ±1, and clipped here."""

Memory = Mapping[str, NDArray[Any]]


@dataclass(frozen=True)
class FlatRole:
    """What a scenario says about one role's view. `acworld_kernels.flat.seat` has the protocol."""

    program: Program[Any]
    heads: Sequence[int]
    memory: Mapping[str, int] = field(default_factory=dict)
    """The rows of each table that a seat keeps from step to step."""
    constants: Mapping[str, NDArray[Any]] = field(default_factory=dict)
    size: int = 0
    """Zeros pad the observation to this length, so that roles can share their spaces."""


Flattening = Callable[[Any, Role], FlatRole]
"""Takes a scenario and one of its roles. It raises ValueError if they have no flat view."""


@dataclass(frozen=True)
class FlatSnapshot:
    """Opaque, like the snapshot that it holds."""

    ordinary: Snapshot
    views: Mapping[str, Memory]


def ordinary_snapshot(snapshot: FlatSnapshot | Snapshot) -> Snapshot:
    return snapshot.ordinary if isinstance(snapshot, FlatSnapshot) else snapshot


def feature_count(program: Program[Any]) -> int:
    return dtype(members(program.block)["features"].element).itemsize // np.float32().itemsize


def flat_space(size: int) -> Box:
    return Box(-BOUND, BOUND, (size,), np.float32)


class FlatSeats:
    """Translates for seats of one role. All arrays begin with the axes [worlds, seats]."""

    def __init__(self, flat: FlatRole, role: Role, shape: tuple[int, int]) -> None:
        self._binding = binding = Binding(flat.program, shape)
        self._tables = members(flat.program.block).keys()
        self.heads = np.array(flat.heads)
        self._starts = np.cumsum(self.heads) - self.heads
        own = feature_count(flat.program)
        self.features = np.zeros((*shape, max(own, flat.size)), np.float32)
        self.observation_space = flat_space(self.features.shape[-1])
        binding.attach("features", self.features[..., :own])
        self.mask = binding.allocate("mask", int(self.heads.sum()))
        self._mask_starts = np.arange(0, self.mask.size, self.heads.sum()).reshape(*shape, 1)
        self.masked_choices = np.zeros(shape, np.float32)
        """In the last action."""
        self._turns = binding.allocate("turn")[..., 0]
        self._choices = binding.allocate("choices", len(self.heads))
        self._actions = binding.allocate("action", len(role.heads))
        self._memory = {name: binding.allocate(name, rows) for name, rows in flat.memory.items()}
        self._memory |= {"features": self.features, "mask": self.mask, "action": self._actions}
        self._memory |= {"turn": self._turns, "masked_choices": self.masked_choices}
        for name, table in flat.constants.items():
            binding.share(name, table)

    def action_space(self) -> MaskedMultiDiscrete:
        return MaskedMultiDiscrete(self.heads)

    def attach(self, observations: Observation) -> None:
        """The ordinary observations, which must stay as they are until the seats have acted."""
        for key in self._tables & observations.keys():
            self._binding.attach(key, observations[key])

    def observe(self, seats: Any, starting: Any) -> None:
        """Flatten the new observations of some seats. Both arguments are masks, or broadcast."""
        self._turns["acting"] = seats
        np.copyto(self._turns["starting"], starting, where=seats)
        self.masked_choices[self._turns["acting"] & self._turns["starting"]] = 0
        self._binding.run(Phase.OBSERVE)
        np.minimum(np.maximum(self.features, -BOUND, out=self.features), BOUND, out=self.features)

    def checked(self, choices: Any, seats: tuple[int, ...], owner: str) -> NDArray[Any]:
        choices = check_actions(choices, (*seats, len(self.heads)), owner)
        if (outside := (choices < 0) | (choices >= self.heads)).any():
            place = tuple(np.argwhere(outside)[0])
            raise ValueError(
                f"head {place[-1]} of the action for {owner} is {choices[place]}; "
                f"it must be from 0 to {self.heads[place[-1]] - 1}"
            )
        checked: NDArray[Any] = choices
        return checked

    def act(self, seats: Any, choices: NDArray[Any]) -> NDArray[Any]:
        """The ordinary actions that checked choices stand for."""
        self._turns["acting"], self._choices[:] = seats, choices
        allowed = self.mask.take(self._mask_starts + self._starts + self._choices)
        self.masked_choices[:] = (len(self.heads) - allowed.sum(axis=-1)) * self._turns["acting"]
        self._binding.run(Phase.ACT)
        return self._actions

    def memory(self, worlds: Indices) -> Memory:
        return {name: table[worlds] for name, table in self._memory.items()}

    def recall(self, memory: Memory, sources: Indices, worlds: Indices) -> None:
        for name, table in self._memory.items():
            table[worlds] = memory[name][sources]


def state_layout(views: Mapping[str, FlatSeats]) -> dict[tuple[str, str], StatePart]:
    """Where each role's features lie in a world's `state()`."""
    layout, start = {}, 0
    for role, view in views.items():
        seats = view.features[0]
        layout[role, "flat"] = StatePart(slice(start, start + seats.size), seats.shape)
        start += seats.size
    return layout
