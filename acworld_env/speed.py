"""Timing the environment beside its peers. Actions are drawn beforehand, and resets count."""

import importlib.util
import sys
import time
from collections.abc import Callable
from statistics import median
from typing import Any, NamedTuple

import gymnasium
import numpy as np

from acworld_env.batch import make_batch
from acworld_env.env import make
from acworld_env.policies import policy

Workload = Callable[[], int]
"""Does a fixed amount of work, and returns how many units that was."""

CARTPOLE, SPREAD = "CartPole-v1", "simple_spread"

_ROUND_SECONDS = 0.25
_RECORDED_YEARS = 16
_RANDOM_STEPS = 200


class Speed(NamedTuple):
    path: str
    per_second: float
    spread: float
    """The range of the rounds, over their median."""
    ratio: float
    """The median, over rounds, of its rate over the peer's in the same round."""
    peer: str


def cartpole() -> Workload:
    env = gymnasium.make(CARTPOLE)
    actions = np.random.default_rng(0).integers(2, size=2000).tolist()

    def work() -> int:
        env.reset(seed=0)
        for action in actions:
            _, _, terminated, truncated, _ = env.step(action)
            if terminated or truncated:
                env.reset()
        return len(actions)

    return work


def _replaying(env: Any, episodes: list[list[dict[str, Any]]]) -> Workload:
    """Episode i is played on seed i. The unit is an agent-step."""
    agent_steps = sum(len(actions) for episode in episodes for actions in episode)

    def work() -> int:
        for seed, episode in enumerate(episodes):
            env.reset(seed=seed)
            for actions in episode:
                env.step(actions)
        return agent_steps

    return work


def simple_spread() -> Workload:
    from mpe2 import simple_spread_v4

    env = simple_spread_v4.parallel_env(max_cycles=25)
    moves = np.random.default_rng(0).integers(5, size=(4, 25, len(env.possible_agents))).tolist()
    return _replaying(
        env, [[dict(zip(env.possible_agents, it, strict=True)) for it in run] for run in moves]
    )


def _record(env: Any, name: str, seed: int) -> list[dict[str, Any]]:
    observations, _ = env.reset(seed=seed)
    acts = {agent: policy(name, env, agent, seed) for agent in env.agents}
    steps = []
    while env.agents:
        steps.append({agent: np.array(acts[agent](observations[agent])) for agent in env.agents})
        observations, *_ = env.step(steps[-1])
    return steps


def single(env_id: str, name: str, episodes: int) -> Workload:
    env = make(env_id)
    return _replaying(env, [_record(env, name, seed) for seed in range(episodes)])


def busy_years(worlds: int) -> tuple[list[int], Any]:
    """Seeds and actions [day, world, seat, head] of the reference, whose shop is always busy."""
    env = make("ecom-365")
    years = [_record(env, "reference", seed) for seed in range(min(worlds, _RECORDED_YEARS))]
    recorded = np.array([[list(day.values()) for day in year] for year in years]).swapaxes(0, 1)
    seeds = [world % len(years) for world in range(worlds)]
    return seeds, np.ascontiguousarray(recorded[:, seeds])


def batched_year(worlds: int, threads: int = 1) -> Workload:
    batch = make_batch("ecom-365", worlds, threads=threads, copy=False)
    seeds, days = busy_years(worlds)

    def work() -> int:
        batch.reset(seed=seeds)
        for actions in days:
            batch.step({"merchant": actions})
        return len(days) * worlds

    return work


def batched_random(env_id: str, worlds: int, threads: int = 1) -> Workload:
    """Every seat makes a random legal move at every step."""
    batch = make_batch(env_id, worlds, threads=threads, copy=False)
    batch.reset(seed=0)
    steps = []
    for _ in range(_RANDOM_STEPS):
        steps.append(batch.sample())
        batch.step(steps[-1])

    def work() -> int:
        batch.reset(seed=0)
        for actions in steps:
            batch.step(actions)
        return len(steps) * worlds * sum(map(len, batch.agents.values()))

    return work


def rate(work: Workload, clock: Callable[[], float] = time.process_time) -> float:
    start, units = clock(), 0
    while (elapsed := clock() - start) < _ROUND_SECONDS:
        units += work()
    return units / elapsed


def measure_all(worlds: int, rounds: int) -> list[Speed]:
    """The paths take turns, so that a slow spell of the machine falls on all alike."""
    paths = {CARTPOLE: (cartpole(), CARTPOLE)}
    if importlib.util.find_spec("mpe2"):
        paths[SPREAD] = simple_spread(), CARTPOLE
    else:
        print(f'to time {SPREAD} too, run pip install ".[bench]"', file=sys.stderr)
    multi_agent_peer = SPREAD if SPREAD in paths else CARTPOLE
    paths |= {
        "ecom-365, batched, days": (batched_year(worlds), CARTPOLE),
        "market-5x5, batched, agent-steps": (batched_random("market-5x5", worlds), CARTPOLE),
        "task-all, batched, steps": (batched_random("task-all", worlds), CARTPOLE),
        "ecom-365, one env, days": (single("ecom-365", "reference", 2), CARTPOLE),
        "market-5x5, one env, agent-steps": (single("market-5x5", "random", 8), multi_agent_peer),
    }
    timings = [{path: rate(work) for path, (work, _) in paths.items()} for _ in range(rounds)]
    speeds = []
    for path, (_, peer) in paths.items():
        rates = [timing[path] for timing in timings]
        ratio = median(timing[path] / timing[peer] for timing in timings)
        spread = (max(rates) - min(rates)) / median(rates)
        speeds.append(Speed(path, median(rates), spread, ratio, peer))
    return speeds
