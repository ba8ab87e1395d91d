"""Playing with networks that are being trained."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from acworld_env.core.batch import Batch
from acworld_env.core.policy import role_of
from acworld_env.scenarios.decisions import Actor, sampling_from
from acworld_env.scenarios.layers import NumpyLayers
from acworld_env.scenarios.network import Architecture
from acworld_env.scenarios.network_policy import NetworkFactory, RoleWeights

if TYPE_CHECKING:
    from acworld_env.learning.networks import Network

Networks = Mapping[str, "Network"]
"""By role."""


class _Live(NetworkFactory):
    def __init__(self, networks: Networks, greedy: bool) -> None:
        self._networks, self._greedy = networks, greedy

    def is_greedy(self, role: str) -> bool:
        return self._greedy

    def candidate(self, env: Any, agent: str) -> tuple[Architecture, RoleWeights] | None:
        network = self._networks.get(role_of(env, agent).name)
        return None if network is None else (network.architecture, network.arrays())

    def misfit(self, env: Any, agent: str) -> str:
        role = role_of(env, agent).name
        return f"there is no network for a {role}, only for {list(self._networks)}"


def as_policy(networks: Networks, greedy: bool = False) -> NetworkFactory:
    """For `evaluate` and `opponents`. On the CPU it follows the networks as they go on learning.

    It samples, or with `greedy` takes its likeliest choices.
    """
    return _Live(networks, greedy)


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
