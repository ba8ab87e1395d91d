"""Workloads that time the compact PPO, and frozen networks as opponents. They need torch."""

from typing import Any

from acworld_env.environments import make, make_batch
from acworld_env.evaluation.speed import CARTPOLE, Workload
from acworld_env.learning.acting import as_policy
from acworld_env.learning.networks import make_networks
from acworld_env.learning.ppo import train
from acworld_env.learning.settings import tuning_for

TRAINED_IDS: dict[str, dict[str, Any]] = {
    "ecom-365": {"days_per_step": 7},
    "task-all": {"levels": 1024},
    "market-5x5": {},
}
"""With their options."""

_ENDLESS = 1 << 60
_OPPONENT_STEPS = 20


def compact_ppo(env_id: str, **options: Any) -> Workload:
    """One rollout and update with the id's own settings. The unit is an agent-step: a step of
    one seat in one world, as for the engine. The first update, which loads code, is not timed."""
    env = make(env_id, **options)
    settings, worlds = tuning_for(env)
    batch = make_batch(env_id, worlds, copy=False, **options)
    updates = train(batch, make_networks(env), _ENDLESS, settings)
    next(updates)

    def work() -> int:
        next(updates)
        return settings.horizon * worlds * len(env.possible_agents)

    return work


def frozen_opponents(worlds: int, env_id: str = "market-5x5") -> Workload:
    """One random learner, with a new network in every other seat. The unit is a world-step."""
    env = make(env_id)
    opponents = dict.fromkeys(env.possible_agents[1:], as_policy(make_networks(env)))
    batch = make_batch(env_id, worlds, copy=False, opponents=opponents)
    batch.reset(seed=0)

    def work() -> int:
        for _ in range(_OPPONENT_STEPS):
            batch.step(batch.sample())
        return _OPPONENT_STEPS * worlds

    return work


def sb3_on_cartpole() -> Workload:
    """Stable-Baselines3's PPO with its defaults: one rollout and update."""
    from stable_baselines3 import PPO

    model = PPO("MlpPolicy", CARTPOLE, device="cpu", seed=0)

    def work() -> int:
        model.learn(model.n_steps, reset_num_timesteps=False)
        return model.n_steps

    return work
