"""The policies that fit every id."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from acworld_env.core.batched import BatchedFactory, BatchedPolicy, Seats
from acworld_env.core.policy import Factory, own_generator, role_of
from acworld_env.core.spaces import MASK, pick_legal

_DRAWN_AHEAD = 512
"""Numbers for each seat, so that its own generator is seldom called."""


class _Idle(BatchedPolicy):
    def __init__(self, heads: Sequence[int], agents: Sequence[str], worlds: int) -> None:
        self._actions = np.zeros((worlds, len(agents), len(heads)), np.int64)

    def __call__(self, seats: Seats) -> NDArray[Any]:
        return self._actions


class _Random(BatchedPolicy):
    """Uniform over the legal choices of each head."""

    def __init__(self, heads: Sequence[int], agents: Sequence[str], worlds: int) -> None:
        shape = worlds, len(agents)
        self._heads, self._agents = heads, agents
        self._actions = np.zeros((*shape, len(heads)), np.int64)
        self._steps = np.zeros(shape, np.int64)
        self._ahead = max(8, _DRAWN_AHEAD // len(heads))
        self._uniforms = np.zeros((*shape, self._ahead, len(heads)))

    def __call__(self, seats: Seats) -> NDArray[Any]:
        self._steps[seats.starting] = 0
        acting, rows = seats.acting, self._steps % self._ahead
        for world, seat in np.argwhere(acting & (rows == 0)).tolist():
            generator = own_generator(self._agents[seat], int(seats.seeds[world, seat]))
            drawn = int(self._steps[world, seat]) * len(self._heads)
            generator.bit_generator.advance(drawn)  # type: ignore[attr-defined]
            generator.random(out=self._uniforms[world, seat])
        uniforms = self._uniforms[*acting.nonzero(), rows[acting]]
        self._actions[acting] = pick_legal(seats.observations[MASK][acting], self._heads, uniforms)
        self._steps += acting
        return self._actions

    def memory(self) -> Mapping[str, NDArray[Any]]:
        return {"steps": self._steps, "uniforms": self._uniforms}


@dataclass(frozen=True)
class _ForAnyRole(BatchedFactory):
    make: Callable[[Sequence[int], Sequence[str], int], BatchedPolicy]

    def batched(self, env: Any, agents: Sequence[str], worlds: int) -> BatchedPolicy:
        return self.make(role_of(env, agents[0]).heads, agents, worlds)


BASIC_POLICIES: dict[str, Factory] = {"random": _ForAnyRole(_Random), "idle": _ForAnyRole(_Idle)}
