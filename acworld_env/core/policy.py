"""The policy protocol, and helpers that scripted and learned policies share."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from acworld_tasks.scenario import Role

Observation = Mapping[str, NDArray[Any]]
Policy = Callable[[Observation], NDArray[np.int64]]
Factory = Callable[[Any, str, int], Policy]
FactoryLookup = Callable[[Any, Any], Factory]
"""Finds the factory that a name, a path or a user's factory stands for in an environment."""


def role_of(env: Any, agent: str) -> Role:
    found: Role = next(role for role in env.scenario.roles if agent in role.agents)
    return found


def own_generator(agent: str, seed: int) -> np.random.Generator:
    """Agents given the same seed still draw differently."""
    return np.random.default_rng([seed, *agent.encode()])
