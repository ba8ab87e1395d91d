"""Trained networks that come with the package. `make weights` writes their files."""

import functools
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from acworld_env.core.policy import role_of
from acworld_env.core.spaces import Observation
from acworld_env.scenarios.network import Architecture, blank_observation
from acworld_env.scenarios.network_policy import NetworkFactory, RoleWeights
from acworld_tasks.scenario import Role

WIDTH = 32


@functools.cache
def _weights(path: Path, role: str) -> RoleWeights:
    with np.load(path) as arrays:
        own = (key for key in arrays.files if key.startswith(f"{role}/"))
        return {key.partition("/")[2]: arrays[key] for key in own}


class Shipped(NetworkFactory):
    """`files` has a policy file for each role, and `network` is the scenario's, as in `Parts`."""

    def __init__(
        self,
        files: Mapping[str, Path],
        network: Callable[[Any, Role, Observation, int], Architecture],
    ) -> None:
        self._files, self._network = files, network

    def file(self, env: Any, role: str) -> Path:
        return self._files[role]

    def candidate(self, env: Any, agent: str) -> tuple[Architecture, RoleWeights]:
        role = role_of(env, agent)
        architecture = self._network(env.scenario, role, blank_observation(env, agent), WIDTH)
        return architecture, _weights(self.file(env, role.name), role.name)

    def misfit(self, env: Any, agent: str) -> str:
        return (
            f"the built-in networks cannot play {agent} with these options: they were trained "
            "on the id's default spaces, and an option has changed this role's"
        )
