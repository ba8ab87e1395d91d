"""The compact PPO's speed beside CartPole, or its CPU time to a score on the test split.

python -m benchmarks.learning speed
python -m benchmarks.learning scores [ID ...]
"""

import sys
import time
from statistics import median

import numpy as np

import acworld_env as acw
from acworld_env.evaluation.speed import CARTPOLE, cartpole, rate
from acworld_env.evaluation.training_speed import TRAINED_IDS, compact_ppo, frozen_opponents
from acworld_env.learning.acting import play
from acworld_env.learning.networks import make_networks
from acworld_env.learning.ppo import train
from acworld_env.learning.settings import tuning_for

ROUNDS, SEEDS = 9, (0, 1, 2)
GOALS = {
    "ecom-365-v0": ({"days_per_step": 7}, "merchant", "final_assets", 900_000, 50),
    "task-negotiation-v0": ({}, "trader", "score", 0.72, 200),
    "market-5x5-v0": ({}, "buyer", "efficiency", 0.77, 30),
}
"""The options, the role and its measure, the mean to reach, and the test episodes."""
TEST_EVERY, GIVE_UP = 1.0, 40.0
"""In CPU seconds of training."""


def speed() -> None:
    peer = cartpole()
    paths = {f"PPO on {name}": compact_ppo(name, **own) for name, own in TRAINED_IDS.items()}
    paths["market-5x5 with nine frozen networks, world-steps"] = frozen_opponents(256)
    rounds = [
        {path: (rate(work), rate(peer)) for path, work in paths.items()} for _ in range(ROUNDS)
    ]
    for path in paths:
        ours = median(timing[path][0] for timing in rounds)
        ratio = median(timing[path][0] / timing[path][1] for timing in rounds)
        print(f"{path}: {ours:,.0f} a CPU-second, {ratio:.3f} x {CARTPOLE}")


def time_to_score(env_id: str) -> list[tuple[float, int]]:
    """For each seed, the seconds and steps, at a constant learning rate. Tests are not timed."""
    options, role, measure, goal, episodes = GOALS[env_id]
    env, results = acw.make(env_id, **options), []
    settings, worlds = tuning_for(env)
    batch = acw.make_batch(env_id, worlds, copy=False, **options)
    test = acw.make_batch(env_id, episodes, copy=False, split="test", **options)
    for seed in SEEDS:
        networks, seconds, started = make_networks(env, seed), 0.0, time.process_time()
        for progress in train(batch, networks, 1 << 60, settings, seed=seed):
            if (elapsed := time.process_time() - started) < TEST_EVERY:
                continue
            seconds += elapsed
            reached = np.nanmean(play(test, networks, seed=0)[role][measure]) >= goal
            if reached or seconds > GIVE_UP:
                results.append((round(seconds, 1) if reached else np.inf, progress.steps))
                break
            started = time.process_time()
    return results


if __name__ == "__main__":
    if sys.argv[1:] == ["speed"]:
        speed()
    elif sys.argv[1:2] == ["scores"]:
        compact_ppo("market-5x5")  # so that no seed pays for loading torch's optimisers
        for name in sys.argv[2:] or GOALS:
            print(f"{name}: (CPU seconds, steps) {time_to_score(name)}", flush=True)
    else:
        sys.exit(__doc__)
