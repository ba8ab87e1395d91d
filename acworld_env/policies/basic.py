"""The policies that fit every id."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from acworld_env.spaces import MASK, sample_legal
from acworld_tasks.scenario import Role

Observation = Mapping[str, NDArray[Any]]
Policy = Callable[[Observation], NDArray[np.int64]]
Factory = Callable[[Any, str, int], Policy]


def role_of(env: Any, agent: str) -> Role:
    found: Role = next(role for role in env.scenario.roles if agent in role.agents)
    return found


def own_generator(agent: str, seed: int) -> np.random.Generator:
    """Agents given the same seed still draw differently."""
    return np.random.default_rng([seed, *agent.encode()])


def idle(env: Any, agent: str, seed: int) -> Policy:
    heads = len(role_of(env, agent).heads)
    return lambda observation: np.zeros(heads, np.int64)


def random(env: Any, agent: str, seed: int) -> Policy:
    """Uniform over the legal choices of each head."""
    heads, rng = role_of(env, agent).heads, own_generator(agent, seed)
    return lambda observation: sample_legal(observation[MASK], heads, rng)
