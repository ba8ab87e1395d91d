"""Workloads that time `acworld train`, and RLlib's own PPO as its peer. Ray must be running."""

from typing import Any

from ray.rllib.algorithms.ppo import PPOConfig
from ray.rllib.env.wrappers.pettingzoo_env import ParallelPettingZooEnv
from ray.tune.registry import register_env

from acworld_env.environments import make
from acworld_env.evaluation.speed import SPREAD, Workload
from acworld_env.rllib.config import ppo_config

_PEER_BATCH = 500
"""A run's default of 4,000 steps would take too long for one round."""


def _iterations(config: Any, agents: int) -> Workload:
    """The unit is an agent-step. The first iteration, which loads code, is not timed."""
    algorithm = config.build_algo()
    algorithm.train()
    return lambda: int(algorithm.train()["env_runners"]["num_env_steps_sampled"]) * agents


def acworld_train(env_id: str, **options: Any) -> Workload:
    return _iterations(ppo_config(env_id, **options), len(make(env_id, **options).possible_agents))


def ppo_on_simple_spread() -> Workload:
    """One shared policy, sampled in this process, and otherwise RLlib's defaults."""
    from mpe2 import simple_spread_v4

    wrapper: Any = ParallelPettingZooEnv
    register_env(SPREAD, lambda _: wrapper(simple_spread_v4.parallel_env(max_cycles=25)))
    config = PPOConfig()  # type: ignore[no-untyped-call]
    config.environment(SPREAD, disable_env_checking=True).env_runners(num_env_runners=0)
    config.multi_agent(policies={"shared"}, policy_mapping_fn=lambda *_, **__: "shared")
    return _iterations(config.training(train_batch_size_per_learner=_PEER_BATCH), agents=3)
