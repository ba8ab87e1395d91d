"""Batched policies, which act for many seats in one call."""

import zlib
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from acworld_env.core.policy import Observation, Policy, role_of
from acworld_kernels.chance import fold
from acworld_kernels.programs import Binding, Program
from acworld_kernels.schema import members


class Seats(NamedTuple):
    """Some seats of one role, in many worlds. Every array begins with the axes [worlds, seats]."""

    observations: Observation
    """Read-only, and overwritten by the next step."""
    acting: NDArray[np.bool_]
    """Where an action is wanted. Other seats have stopped, or another policy plays them."""
    starting: NDArray[np.bool_]
    """Where the observation is the first of a new episode."""
    seeds: NDArray[np.int64]
    """Of each seat's episode, for the policy's own random draws."""


class BatchedPolicy(ABC):
    """What it does in one seat may depend only on that seat's observations and seed."""

    @abstractmethod
    def __call__(self, seats: Seats) -> NDArray[Any]:
        """Whole numbers shaped [worlds, seats, heads]. Only those of acting seats are read."""

    def memory(self) -> Mapping[str, NDArray[Any]]:
        """All that it remembers, as live [worlds, seats, ...] arrays that a snapshot can copy."""
        return {}


class BatchedFactory(ABC):
    """Makes batched policies. It is also an ordinary factory, by way of a batch of one seat."""

    @abstractmethod
    def batched(self, env: Any, agents: Sequence[str], worlds: int) -> BatchedPolicy:
        """`agents` names the seats, which have one role. `env` shows their spaces and options."""

    def __call__(self, env: Any, agent: str, seed: int) -> Policy:
        env = env.unwrapped
        return _OneSeat(self.batched(env, [agent], 1), env.observation_space(agent), seed)


class _OneSeat:
    def __init__(self, policy: BatchedPolicy, space: Any, seed: int) -> None:
        tables = {key: np.zeros((1, 1, *box.shape), box.dtype) for key, box in space.items()}
        self._policy = policy
        acting, starting = np.ones((2, 1, 1), np.bool_)
        self._seats = Seats(tables, acting, starting, np.full((1, 1), seed))

    def __call__(self, observation: Observation) -> NDArray[np.int64]:
        for key, table in self._seats.observations.items():
            table[0, 0] = observation[key]
        action: NDArray[np.int64] = self._policy(self._seats)[0, 0].astype(np.int64)
        self._seats.starting[:] = False
        return action


class CompiledPolicy(BatchedPolicy):
    """Runs a program whose block has a `turn: Turn`, an `action` table of whole numbers, and any
    of the observation's tables under their keys.

    `memory` gives the rows of each table that a seat keeps from step to step, and `constants` the
    public tables that all seats share.
    """

    def __init__(
        self,
        program: Program[Any],
        env: Any,
        agents: Sequence[str],
        worlds: int,
        memory: Mapping[str, int],
        constants: Mapping[str, NDArray[Any]],
    ) -> None:
        self._binding = binding = Binding(program, (worlds, len(agents)))
        self._observed = members(program.block).keys() & env.observation_space(agents[0]).keys()
        self._turns = binding.allocate("turn")[..., 0]
        self._actions = binding.allocate("action", len(role_of(env, agents[0]).heads))
        self._memory = {name: binding.allocate(name, rows) for name, rows in memory.items()}
        self._salts = np.array([fold(0, zlib.crc32(agent.encode())) for agent in agents])
        for name, table in constants.items():
            binding.share(name, table)

    def __call__(self, seats: Seats) -> NDArray[Any]:
        for key in self._observed:
            self._binding.attach(key, seats.observations[key])
        self._turns["acting"], self._turns["starting"] = seats.acting, seats.starting
        self._turns["key"] = seats.seeds ^ self._salts
        self._binding.run()
        return self._actions

    def memory(self) -> Mapping[str, NDArray[Any]]:
        return self._memory
