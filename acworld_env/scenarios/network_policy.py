"""Networks as batched policies. They run on NumPy alone."""

import zlib
from abc import abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from acworld_env.core.batched import BatchedFactory, BatchedPolicy, Seats
from acworld_env.core.policy import role_of
from acworld_env.scenarios.decisions import Actor, Floats, sampling
from acworld_env.scenarios.layers import Indices, NumpyLayers
from acworld_env.scenarios.network import Architecture, Menu

RoleWeights = Mapping[str, NDArray[Any]]
"""By name."""

_MULTIPLIER, _SALT = np.uint64(0xD6E8FEB86659FD93), np.uint64(0x243F6A8885A308D3)


def _fold(state: Any, values: Any) -> NDArray[np.uint64]:
    """Mix more integers into 64-bit hashes, as the engine's `fold` does for one."""
    product = (state ^ values.astype(np.uint64) ^ _SALT) * _MULTIPLIER
    folded: NDArray[np.uint64] = product ^ product >> np.uint64(32)
    return folded


class NetworkPolicy(BatchedPolicy):
    """A draw is a hash of the seat's seed and name, its step and the action head."""

    def __init__(
        self,
        architecture: Architecture,
        weights: RoleWeights,
        agents: Sequence[str],
        worlds: int,
    ) -> None:
        self._steps = np.zeros((worlds, len(agents)), np.int64)
        self._actor, self._layers = Actor(architecture, self._steps.shape), NumpyLayers(weights)
        self._names = _fold(np.uint64(0), np.array([zlib.crc32(name.encode()) for name in agents]))

    def memory(self) -> Mapping[str, NDArray[Any]]:
        return {"steps": self._steps}

    def __call__(self, seats: Seats) -> NDArray[np.int64]:
        self._steps[seats.starting] = 0
        keys = _fold(_fold(self._names, seats.seeds), self._steps).ravel()
        self._steps += seats.acting

        def uniform(places: Indices, heads: Indices) -> Floats:
            bits = _fold(keys[places], heads) * _MULTIPLIER >> np.uint64(40)
            return bits.astype(np.float32) / np.float32(1 << 24)

        picker = sampling(uniform)
        return self._actor.decide(self._layers, seats.observations, seats.acting, picker)[0]


class GreedyPolicy(BatchedPolicy):
    """Takes each head's likeliest choice."""

    def __init__(
        self, architecture: Architecture, weights: RoleWeights, shape: tuple[int, int]
    ) -> None:
        self._architecture = architecture
        self._actor, self._layers = Actor(architecture, shape), NumpyLayers(weights)

    def __call__(self, seats: Seats) -> NDArray[np.int64]:
        def pick(menu: Menu, *_: Any) -> Indices:
            return self._architecture.likeliest(menu)

        return self._actor.decide(self._layers, seats.observations, seats.acting, pick)[0]


class NetworkFactory(BatchedFactory):
    """A policy that has weights, so that training can go on from it."""

    @abstractmethod
    def candidate(self, env: Any, agent: str) -> tuple[Architecture, RoleWeights] | None:
        """What it has for this agent's role, though the weights may be of other shapes."""

    @abstractmethod
    def misfit(self, env: Any, agent: str) -> str:
        """Why it cannot play this agent."""

    def is_greedy(self, role: str) -> bool:
        """Otherwise it samples, as in training."""
        return False

    def fits(self, env: Any, agent: str) -> bool:
        return _matches(self.candidate(env, agent))

    def fitted(self, env: Any, agent: str) -> tuple[Architecture, RoleWeights]:
        found = self.candidate(env, agent)
        if found is None or not _matches(found):
            raise ValueError(self.misfit(env, agent))
        return found

    def batched(self, env: Any, agents: Sequence[str], worlds: int) -> BatchedPolicy:
        if self.is_greedy(role_of(env, agents[0]).name):
            return GreedyPolicy(*self.fitted(env, agents[0]), (worlds, len(agents)))
        return NetworkPolicy(*self.fitted(env, agents[0]), agents, worlds)


def _matches(found: tuple[Architecture, RoleWeights] | None) -> bool:
    if found is None:
        return False
    architecture, weights = found
    return architecture.shapes() == {name: array.shape for name, array in weights.items()}


def can_play(factory: Any, env: Any, agent: str) -> bool:
    """Only a network is tied to the roles and spaces that it was trained on."""
    return not isinstance(factory, NetworkFactory) or factory.fits(env, agent)
