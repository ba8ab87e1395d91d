"""Behaviour cloning: making networks that play as a given policy does."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from acworld_env.core.batch import Batch, Observations
from acworld_env.core.batched import BatchedFactory, Seats
from acworld_env.core.looping import LoopedPolicy
from acworld_env.core.policy import Factory


class PolicyTeacher:
    """A `teacher` for one run of `train`. `env` has the batch's options."""

    def __init__(self, factory: Factory, env: Any, batch: Batch) -> None:
        self._agents: Mapping[str, Sequence[str]] = batch.agents
        self._policies = {
            role: factory.batched(env, agents, batch.worlds)
            if isinstance(factory, BatchedFactory)
            else LoopedPolicy(factory, env, agents, batch.worlds)
            for role, agents in batch.agents.items()
        }
        self._starting = np.ones(batch.worlds, np.bool_)

    def __call__(self, observations: Observations, info: dict[str, Any]) -> dict[str, NDArray[Any]]:
        worlds: tuple[Any, ...] = ~info["finished"], self._starting, info["seed"].astype(np.int64)
        self._starting = info["finished"].copy()
        actions = {}
        for role, policy in self._policies.items():
            acting, starting, seeds = (
                each[:, None].repeat(len(self._agents[role]), axis=1) for each in worlds
            )
            actions[role] = policy(Seats(observations[role], acting, starting, seeds))
        return actions
