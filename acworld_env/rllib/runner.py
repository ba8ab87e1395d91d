"""An env runner that plays one compiled batch, for any number of roles."""

import copy
import secrets
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from ray.rllib.env.multi_agent_env_runner import MultiAgentEnvRunner
from ray.rllib.utils import metrics as names

from acworld_env.environments import make_batch
from acworld_env.learning.rollouts import Collector, Experience, Rollout
from acworld_env.rllib.envs import RESULTS, scatter


@dataclass(frozen=True)
class Sample:
    """A rollout that is ready to learn from. RLlib passes it on in place of episodes."""

    steps: int
    experience: dict[str, Experience]

    def __len__(self) -> int:
        return self.steps

    def __setstate__(self, state: dict[str, Any]) -> None:
        """Arrays arrive from Ray read-only, which torch does not support."""
        self.__dict__.update(copy.deepcopy(state))


class BatchRunner(MultiAgentEnvRunner):
    """`num_envs_per_env_runner` is the size of its batch. In evaluation, and when asked for a
    number of episodes or steps, it plays single environments as RLlib's own runner does."""

    config: Any
    module: Any

    def __init__(self, config: Any, **kwargs: Any) -> None:
        self._worlds = config.num_envs_per_env_runner
        worlds = self._worlds * max(1, config.num_env_runners)
        self._horizon = -(-config.total_train_batch_size // worlds)
        single = config.copy(copy_frozen=False).env_runners(num_envs_per_env_runner=1)
        super().__init__(single, **kwargs)

    @cached_property
    def collector(self) -> Collector:
        """Made on first use, when a restarted runner has been told how far the run has come, so
        that it does not play its first episodes again."""
        config = self.config
        seed = secrets.randbits(32) if config.seed is None else config.seed
        seed = scatter(seed, self.worker_index or 0, int(self.num_env_steps_sampled_lifetime))
        self.batch = make_batch(config.env, self._worlds, copy=False, **config.env_config)
        networks = {role: module.network for role, module in self.module.items()}
        return Collector(self.batch, networks, seed)

    def sample(self, **kwargs: Any) -> Any:
        if kwargs or self.config.in_evaluation:
            return super().sample(**kwargs)
        rollout = self.collector.collect(self._horizon)
        self._log(rollout)
        return [Sample(rollout.steps, rollout.experience)]

    def _log(self, rollout: Rollout) -> None:
        log, episodes = self.metrics.log_value, len(rollout.returns)
        log(names.NUM_ENV_STEPS_SAMPLED, rollout.steps, reduce="sum")
        log(names.NUM_ENV_STEPS_SAMPLED_LIFETIME, rollout.steps, reduce="lifetime_sum")
        log((names.NUM_AGENT_STEPS_SAMPLED, "all"), rollout.agent_steps, reduce="sum")
        log(
            (names.NUM_AGENT_STEPS_SAMPLED_LIFETIME, "all"),
            rollout.agent_steps,
            reduce="lifetime_sum",
        )
        log(names.NUM_EPISODES, episodes, reduce="sum")
        log(names.NUM_EPISODES_LIFETIME, episodes, reduce="lifetime_sum")
        if not episodes:
            return
        log(names.EPISODE_RETURN_MEAN, float(np.mean(rollout.returns)), reduce="mean")
        log(names.EPISODE_LEN_MEAN, float(np.mean(rollout.lengths)), reduce="mean")
        for role, outcomes in rollout.outcomes.items():
            for name, values in outcomes.items():
                if known := [value for value in values if value == value]:  # leaves out NaN
                    log((RESULTS, role, name), sum(known) / len(known), reduce="mean")
