"""The ids as RLlib plays them, and their results among its metrics."""

from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any

import numpy as np
from ray.rllib.callbacks.callbacks import RLlibCallback
from ray.rllib.env.multi_agent_env import MultiAgentEnv
from ray.tune.registry import register_env

from acworld_env.core.policy import role_of
from acworld_env.core.spaces import Observation
from acworld_env.environments import make
from acworld_env.gym import SingleSeatVectorEnv
from acworld_env.learning.acting import outcomes
from acworld_kernels.chance import SEED_LIMIT
from acworld_tasks.registry import SPECS, Spec

RESULTS = "acworld"
"""The key under a result's `env_runners` that holds each role's means."""

Outcomes = Iterator[tuple[str, Mapping[str, Any]]]
"""For each learner in a finished episode: its role, and its score, success and metrics."""


def scatter(*numbers: int) -> int:
    """Hash numbers to a seed. RLlib's consecutive seeds would make runners share episodes."""
    return int(np.random.SeedSequence(numbers).generate_state(1, np.uint64)[0]) % SEED_LIMIT


class SharedWorld(MultiAgentEnv):
    """One world with any number of learners. `place` (runner and copy number) is mixed into the
    seed, because RLlib's checks can give every copy the same one."""

    def __init__(self, env_id: str, place: tuple[int, ...], options: Mapping[str, Any]) -> None:
        super().__init__()  # type: ignore[no-untyped-call]
        self.world, self._place = make(env_id, **options), place
        seats = self.world.possible_agents
        self.agents, self.possible_agents = list(seats), list(seats)
        self.observation_spaces = {agent: self.world.observation_space(agent) for agent in seats}
        self.action_spaces = {agent: self.world.action_space(agent) for agent in seats}

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> Any:
        return self.world.reset(None if seed is None else scatter(seed, *self._place), options)

    def step(self, action_dict: Any) -> Any:
        observations, rewards, terminated, truncated, infos = self.world.step(action_dict)
        over = not self.world.agents
        cut = over and any(truncated.values())
        endings = terminated | {"__all__": over and not cut}, truncated | {"__all__": cut}
        return observations, rewards, *endings, infos

    def outcomes(self) -> Outcomes:
        for agent, result in self.world.results().items():
            yield role_of(self.world, agent).name, outcomes(dict(result))


class SoloWorlds(SingleSeatVectorEnv):
    """A batch of worlds with one learner each. RLlib takes infos apart world by world, which
    costs more than the step, so they hold only the seed and the id's own keys."""

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        return super().reset(seed=None if seed is None else scatter(seed), options=options)

    def _marked(self, info: dict[str, Any], worlds: Any = None) -> dict[str, Any]:
        own = info[self._role]
        self._outcomes = outcomes(own)
        tables = {key: value[:, 0] for key, value in own.items() if getattr(value, "ndim", 0) > 2}
        kept = {"seed": info["seed"], **tables}
        return kept | {f"_{key}": np.ones(self.num_envs, bool) for key in kept}

    def outcomes(self, world: int) -> Outcomes:
        yield self._role, {name: values[world, 0] for name, values in self._outcomes.items()}


def adopt(spec: Spec | None) -> None:
    """A task from `register_task` exists only in the user's process until it is sent along."""
    if spec is not None:
        SPECS.setdefault(spec.id, spec)


def _create(spec: Spec, context: Any) -> SharedWorld | SoloWorlds:
    """RLlib adds `num_envs` to the options when it wants a native vector."""
    adopt(spec)
    env_id = spec.id
    if "num_envs" in context:
        return SoloWorlds(env_id, **context)
    context.vector_index += 1  # a runner's copies share one context, and nothing else counts them
    return SharedWorld(env_id, (context.worker_index or 0, context.vector_index), context)


def register_envs() -> None:
    for spec in SPECS.values():
        register_env(spec.id, partial(_create, spec))


class LogResults(RLlibCallback):
    """Logs each role's mean score, success and metrics, over the episodes that an iteration ended,
    as `result["env_runners"]["acworld"][role]`."""

    def on_episode_end(self, *, env: Any, env_index: int, metrics_logger: Any, **_: Any) -> None:  # type: ignore[override]
        worlds = env.unwrapped
        if isinstance(worlds, SoloWorlds):
            ended = worlds.outcomes(env_index)
        else:
            ended = worlds.envs[env_index].unwrapped.outcomes()
        for role, measures in ended:
            for name, value in measures.items():
                if value is not None and not np.isnan(value):
                    metrics_logger.log_value((RESULTS, role, name), float(value), reduce="mean")
