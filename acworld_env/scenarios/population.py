"""The policy `population`, which draws a member for each seat and episode."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from acworld_env.core.batched import BatchedFactory, BatchedPolicy, Seats
from acworld_env.core.looping import LoopedPolicy
from acworld_env.core.policy import Factory, role_of
from acworld_env.core.seating import draw_candidate
from acworld_env.scenarios.network_policy import can_play


def _draw(agent: str, seeds: NDArray[np.int64], count: int) -> NDArray[np.intp]:
    """Independent of the draw from a list of opponents, in which a population may be one entry."""
    return draw_candidate(f"{agent} population", seeds, count)


class _Mixture(BatchedPolicy):
    def __init__(
        self, members: Sequence[BatchedPolicy], agents: Sequence[str], worlds: int, heads: int
    ) -> None:
        self._members, self._agents = members, agents
        self._drawn = np.zeros((worlds, len(agents)), np.intp)
        self._actions = np.zeros((worlds, len(agents), heads), np.int16)

    def __call__(self, seats: Seats) -> NDArray[Any]:
        if (seats.starting & seats.acting).any():
            seeds = np.broadcast_to(seats.seeds, self._drawn.shape)
            for seat, agent in enumerate(self._agents):
                self._drawn[:, seat] = _draw(agent, seeds[:, seat], len(self._members))
        for number, member in enumerate(self._members):
            if (acting := seats.acting & (self._drawn == number)).any():
                self._actions[acting] = member(seats._replace(acting=acting))[acting]
        return self._actions

    def memory(self) -> Mapping[str, NDArray[Any]]:
        return {"drawn": self._drawn} | {
            f"{number} {name}": array
            for number, member in enumerate(self._members)
            for name, array in member.memory().items()
        }


@dataclass(frozen=True, eq=False)
class Population(BatchedFactory):
    policies: Mapping[str, Factory]
    members: Mapping[str, Mapping[str, Sequence[str]]]
    """Names in `policies`, by role and then by split."""

    def _names(self, env: Any, agent: str) -> Sequence[str]:
        """A network is left out where an option has changed the spaces that it was trained on."""
        names = self.members[role_of(env, agent).name][env.scenario.options.split]
        return [name for name in names if can_play(self.policies[name], env, agent)]

    def member(self, env: Any, agent: str, seed: int) -> str:
        """The name of the one that plays a seat in the episode of a seed."""
        names = self._names(env, agent)
        return names[int(_draw(agent, np.array([seed], np.int64), len(names))[0])]

    def __call__(self, env: Any, agent: str, seed: int) -> Any:
        return self.policies[self.member(env.unwrapped, agent, seed)](env, agent, seed)

    def batched(self, env: Any, agents: Sequence[str], worlds: int) -> BatchedPolicy:
        members = [
            factory.batched(env, agents, worlds)
            if isinstance(factory := self.policies[name], BatchedFactory)
            else LoopedPolicy(factory, env, agents, worlds)
            for name in self._names(env, agents[0])
        ]
        return _Mixture(members, agents, worlds, len(role_of(env, agents[0]).heads))
