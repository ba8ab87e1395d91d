"""The policies that fit every id."""

from typing import Any

import numpy as np

from acworld_env.core.policy import Factory, Policy, own_generator, role_of
from acworld_env.core.spaces import MASK, sample_legal


def idle(env: Any, agent: str, seed: int) -> Policy:
    heads = len(role_of(env, agent).heads)
    return lambda observation: np.zeros(heads, np.int64)


def random(env: Any, agent: str, seed: int) -> Policy:
    """Uniform over the legal choices of each head."""
    heads, rng = role_of(env, agent).heads, own_generator(agent, seed)
    return lambda observation: sample_legal(observation[MASK], heads, rng)


BASIC_POLICIES: dict[str, Factory] = {"random": random, "idle": idle}
