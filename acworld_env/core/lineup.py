"""The policies that play some of a simulation's seats: opponents, or those being evaluated."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from acworld_env.core.batched import BatchedFactory, BatchedPolicy, Seats
from acworld_env.core.looping import LoopedPolicy
from acworld_env.core.outputs import read_only
from acworld_env.core.policy import FactoryLookup
from acworld_env.core.seating import Candidates, draw_candidate
from acworld_env.core.simulation import Indices, Simulation
from acworld_env.core.spaces import check_actions
from acworld_tasks.options import Player
from acworld_tasks.scenario import Role

Memory = Mapping[tuple[str, str], Mapping[str, NDArray[Any]]]
"""For each (agent, policy), arrays whose first axis is the world."""


class _Squad:
    """One batched policy, and the seats of one role for which it is a candidate.

    A built-in policy reads the simulation's own tables, across any seats that lie between its own,
    and is trusted to skip those. Any other policy gets only the observations that it must act on.
    """

    def __init__(
        self,
        simulation: Simulation,
        role: Role,
        player: Player,
        candidates: Candidates,
        env: Any,
        find_factory: FactoryLookup,
    ) -> None:
        own = [
            seat for seat, agent in enumerate(role.agents) if player in candidates.get(agent, ())
        ]
        span = slice(own[0], own[-1] + 1)
        factory, count = find_factory(player, env), simulation.worlds.count
        self._built_in = isinstance(factory, BatchedFactory) and isinstance(player, str)
        self._alone = all(
            each == player for agent in role.agents[span] for each in candidates.get(agent, [None])
        )
        self._in_place = self._built_in or self._alone
        self._positions: Any = span if self._in_place else own
        self._agents = np.array(role.agents)[self._positions].tolist()
        self._is_candidate = [
            np.array([each == player for each in candidates.get(agent, [None])])
            for agent in self._agents
        ]
        self.policy: BatchedPolicy
        if isinstance(factory, BatchedFactory):
            self.policy = factory.batched(env, self._agents, count)
            self._name = player if isinstance(player, str) else type(player).__qualname__
        else:
            self.policy, self._name = LoopedPolicy(factory, env, self._agents, count), ""

        self._buffers = buffers = simulation.buffers[role.name]
        first = role.first_actor
        self._stops = simulation.worlds.tables["actors"]["stop"][
            :, first : first + len(role.agents)
        ]
        shape = count, len(self._agents)
        self._drawn, self._acting, self._starting = np.zeros((3, *shape), np.bool_)
        self._seeds = np.zeros(shape, np.int64)
        self._tables = {
            key: table[:, span]
            if self._in_place
            else np.zeros(shape + table.shape[2:], table.dtype)
            for key, table in buffers.observation.items()
        }
        self._seats = Seats(
            {key: read_only(table) for key, table in self._tables.items()},
            *map(read_only, (self._acting, self._starting, self._seeds)),
        )

    def begin(self, worlds: Indices, seeds: NDArray[np.int64]) -> None:
        self._seeds[worlds], self._starting[worlds] = seeds[:, None], True
        if self._alone:
            self._drawn[worlds] = True
            return
        for seat, (agent, is_own) in enumerate(zip(self._agents, self._is_candidate, strict=True)):
            self._drawn[worlds, seat] = is_own[draw_candidate(agent, seeds, len(is_own))]

    def act(self, live: NDArray[np.bool_]) -> None:
        acting, buffers, positions = self._acting, self._buffers, self._positions
        np.equal(self._stops[:, positions], 0, out=acting)
        acting &= self._drawn
        acting &= live[:, None]
        if not acting.any():
            return
        if not self._in_place:
            worlds, seats = acting.nonzero()
            sources = np.take(positions, seats)
            for key, table in self._tables.items():
                table[worlds, seats] = buffers.observation[key][worlds, sources]
        actions = self.policy(self._seats)
        self._starting &= ~acting
        if not self._built_in:
            shape = (*acting.shape, len(buffers.role.heads))
            actions = check_actions(actions, shape, ", ".join(self._agents)) * acting[..., None]
            buffers.check_range(actions, self._agents)
        if self._alone:
            buffers.actions[:, positions] = actions
        elif self._in_place:
            np.copyto(buffers.actions[:, positions], actions, "unsafe", acting[..., None])
        else:
            buffers.actions[worlds, sources] = actions[worlds, seats]

    def memories(self) -> Iterator[tuple[tuple[str, str], dict[str, NDArray[Any]]]]:
        """Live views, seat by seat."""
        arrays = {**self.policy.memory(), "": self._starting}
        for seat, agent in enumerate(self._agents):
            if self._is_candidate[seat].any():
                yield (agent, self._name), {name: array[:, seat] for name, array in arrays.items()}


class Lineup:
    def __init__(
        self, simulation: Simulation, candidates: Candidates, env: Any, find_factory: FactoryLookup
    ) -> None:
        self._seeds = simulation.worlds.tables["header"]["seed"][:, 0]
        self._squads = [
            _Squad(simulation, role, player, candidates, env, find_factory)
            for role in simulation.scenario.roles
            for player in _distinct([each for a in role.agents for each in candidates.get(a, ())])
        ]

    def begin(self, worlds: Indices) -> None:
        """These worlds have started new episodes."""
        for squad in self._squads:
            squad.begin(worlds, self._seeds[worlds])

    def act(self, live: NDArray[np.bool_]) -> None:
        """Write the actions of its seats, in the worlds whose episodes are going on."""
        for squad in self._squads:
            squad.act(live)

    def memory(self, worlds: Indices) -> list[Memory]:
        return [
            {key: {k: v[worlds] for k, v in arrays.items()} for key, arrays in squad.memories()}
            for squad in self._squads
        ]

    def recall(self, memories: Sequence[Memory], sources: Indices, worlds: Indices) -> None:
        """`worlds` were restored from a snapshot's `sources`. A policy it lacks starts anew."""
        self.begin(worlds)
        unused = [dict(memory) for memory in memories]
        for squad in self._squads:
            for key, arrays in squad.memories():
                kept = next((memory.pop(key) for memory in unused if key in memory), {})
                if _layout(kept) == _layout(arrays):
                    for name, array in arrays.items():
                        array[worlds] = kept[name][sources]


def _distinct(players: Sequence[Player]) -> list[Player]:
    """In order. A factory need not be hashable."""
    return [player for place, player in enumerate(players) if player not in players[:place]]


def _layout(arrays: Mapping[str, NDArray[Any]]) -> dict[str, Any]:
    return {name: (array.dtype, array.shape[1:]) for name, array in arrays.items()}
