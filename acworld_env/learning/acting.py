"""Networks as batched policies, which sample as in training. They run on NumPy alone."""

import zlib
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from acworld_env.core.batch import Batch
from acworld_env.core.batched import BatchedFactory, BatchedPolicy, Seats
from acworld_env.core.policy import role_of
from acworld_env.learning.decisions import Actor, Floats, sampling, sampling_from
from acworld_env.scenarios.layers import Indices, NumpyLayers
from acworld_env.scenarios.network import Architecture

if TYPE_CHECKING:
    from acworld_env.learning.networks import Network

Networks = Mapping[str, "Network"]
"""By role."""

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
        weights: Mapping[str, NDArray[Any]],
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


class _NetworkFactory(BatchedFactory):
    def __init__(self, networks: Networks) -> None:
        self._networks = networks

    def batched(self, env: Any, agents: Sequence[str], worlds: int) -> BatchedPolicy:
        role = role_of(env, agents[0]).name
        if role not in self._networks:
            raise ValueError(f"there is no network for a {role}, only for {list(self._networks)}")
        network = self._networks[role]
        return NetworkPolicy(network.architecture, network.arrays(), agents, worlds)


def as_policy(networks: Networks) -> BatchedFactory:
    """For `evaluate` and `opponents`. On the CPU it follows the networks as they go on learning."""
    return _NetworkFactory(networks)


def outcomes(info: Mapping[str, Any]) -> dict[str, NDArray[Any]]:
    """One role's score, success and metrics, which hold for the worlds that have just finished."""
    return {"score": info["score"], "success": info["success"], **info["metrics"]}


def play(batch: Batch, networks: Networks, seed: int) -> dict[str, dict[str, NDArray[Any]]]:
    """One episode in each world. Returns each role's outcomes, as [worlds, seats]."""
    observations, info = batch.reset(seed)
    picker, playing = sampling_from(np.random.default_rng(seed)), np.ones(batch.worlds, np.bool_)
    acting = {role: np.ones(info[role]["score"].shape, np.bool_) for role in batch.agents}
    actors = {role: Actor(networks[role].architecture, acting[role].shape) for role in acting}
    layers = {role: NumpyLayers(networks[role].arrays()) for role in acting}
    results = {
        role: {name: np.zeros(values.shape) for name, values in outcomes(info[role]).items()}
        for role in acting
    }
    while playing.any():
        actions = {
            role: actor.decide(layers[role], observations[role], acting[role], picker)[0]
            for role, actor in actors.items()
        }
        observations, _, terminated, truncated, info = batch.step(actions)
        ended = playing & info["finished"]
        for role in acting:
            acting[role] &= ~(terminated[role] | truncated[role] | ended[:, None])
            for name, values in outcomes(info[role]).items():
                results[role][name][ended] = values[ended]
        playing &= ~ended
    return results
