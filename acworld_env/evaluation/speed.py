"""Timing the environment beside its peers. Actions are drawn beforehand, and resets count."""

import importlib.util
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from statistics import median
from typing import Any, NamedTuple, cast

import gymnasium
import numpy as np
from numpy.typing import NDArray

from acworld_env.core.batch import Batch
from acworld_env.core.batched import BatchedFactory, Seats
from acworld_env.environments import make, make_batch
from acworld_env.policies import find_factory, policy
from acworld_env.registration import capabilities
from acworld_kernels.year.market import DAYS

Workload = Callable[[], int]
"""Does a fixed amount of work, and returns how many units that was."""

CARTPOLE, SPREAD = "CartPole-v1", "simple_spread"

_ROUND_SECONDS = 0.25
_RECORDED_YEARS = 256
"""With fewer, the CPU's branch predictor learns them, and overstates speed by up to a half."""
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
    runs = [[dict(zip(env.possible_agents, step, strict=True)) for step in run] for run in moves]
    return _replaying(env, runs)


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


@dataclass(frozen=True)
class Script:
    """A batch with its seeds and actions. As a workload, its unit is an agent-step."""

    batch: Batch
    seed: int | list[int]
    steps: list[dict[str, Any]]

    def reset(self) -> None:
        self.batch.reset(seed=self.seed)

    def __call__(self) -> int:
        self.reset()
        for actions in self.steps:
            self.batch.step(actions)
        return len(self.steps) * self.batch.worlds * sum(map(len, self.batch.agents.values()))


def _reference_steps(env_id: str, worlds: int, steps: int) -> list[dict[str, NDArray[np.int16]]]:
    """What the reference does in every seat of a batch that is reset with the seed 0."""
    env, batch = make(env_id), make_batch(env_id, worlds, copy=False)
    factory = cast(BatchedFactory, find_factory("reference", env))
    players = {role: factory.batched(env, agents, worlds) for role, agents in batch.agents.items()}
    (observations, info), starting = batch.reset(0), np.ones(worlds, bool)
    recorded: list[dict[str, NDArray[np.int16]]] = []
    for _ in range(steps):
        recorded.append({})
        for role, player in players.items():
            shape = worlds, len(batch.agents[role])
            flags = np.ones(shape, bool), np.broadcast_to(starting[:, None], shape)
            seats = Seats(observations[role], *flags, np.broadcast_to(info["seed"][:, None], shape))
            recorded[-1][role] = player(seats).astype(np.int16)
        starting = info["finished"]
        observations, *_, info = batch.step(recorded[-1])
    return recorded


@cache
def _reference_years(count: int) -> NDArray[np.int8]:
    """Recorded actions [days, years, 1, heads], as int8 so that reading them costs little."""
    days = _reference_steps("ecom-365", count, DAYS)
    return np.array([day["merchant"] for day in days], np.int8)


def opposed_batches(env_id: str, worlds: int, steps: int) -> tuple[Workload, Workload]:
    """The reference's episodes, first with every seat's actions recorded beforehand, and then with
    the reference as the opponent in all seats but the first. The unit is a world-step."""
    recorded, seats = _reference_steps(env_id, worlds, steps), make(env_id).possible_agents
    role = seats[0].rpartition("_")[0]
    alone = Script(make_batch(env_id, worlds, copy=False), 0, recorded)
    opponents = dict.fromkeys(seats[1:], "reference")
    opposed = Script(
        make_batch(env_id, worlds, copy=False, opponents=opponents),
        0,
        [{role: actions[role][:, :1].copy()} for actions in recorded],
    )
    return lambda: alone() // len(seats), opposed


def scripted_batch(
    env_id: str, worlds: int, threads: int = 1, steps: int | None = None, levels: int | None = None
) -> Script:
    """`ecom-365` replays the reference policy's actions. Other ids get random legal ones."""
    pool: dict[str, Any] = {"levels": levels} if capabilities(env_id) else {}
    batch = make_batch(env_id, worlds, threads=threads, copy=False, **pool)
    if env_id == "ecom-365":
        seeds = [world % _RECORDED_YEARS for world in range(worlds)]
        days = _reference_years(min(worlds, _RECORDED_YEARS))
        return Script(batch, seeds, [{"merchant": day[seeds]} for day in days[:steps]])
    script = Script(batch, 0, [])
    script.reset()
    for _ in range(steps or _RANDOM_STEPS):
        script.steps.append(batch.sample())
        batch.step(script.steps[-1])
    return script


def rate(work: Workload) -> float:
    start, units = time.process_time(), 0
    while (elapsed := time.process_time() - start) < _ROUND_SECONDS:
        units += work()
    return units / elapsed


Paths = dict[str, tuple[Workload, str]]
"""By name: the work, and the name of the path that it is compared with."""


def engine_paths(worlds: int) -> Paths:
    paths: Paths = {CARTPOLE: (cartpole(), CARTPOLE)}
    if importlib.util.find_spec("mpe2"):
        paths[SPREAD] = simple_spread(), CARTPOLE
    multi_agent_peer = SPREAD if SPREAD in paths else CARTPOLE
    paths |= {
        "ecom-365, batched, days": (scripted_batch("ecom-365", worlds), CARTPOLE),
        "market-5x5, batched, agent-steps": (scripted_batch("market-5x5", worlds), CARTPOLE),
        "task-all, batched, steps": (scripted_batch("task-all", worlds), CARTPOLE),
        "ecom-365, one env, days": (single("ecom-365", "reference", 2), CARTPOLE),
        "market-5x5, one env, agent-steps": (single("market-5x5", "random", 8), multi_agent_peer),
    }
    for env_id, steps, count in (("market-5x5", 130, "nine"), ("ecom-arena", 56, "eight")):
        alone, opposed = opposed_batches(env_id, worlds, steps)
        paths[peer := f"{env_id}, no opponents, world-steps"] = alone, CARTPOLE
        paths[f"{env_id}, {count} reference opponents"] = opposed, peer
    return paths


def measure(paths: Paths, rounds: int) -> list[Speed]:
    """The paths take turns, so that a slow spell of the machine falls on all alike."""
    timings = [{path: rate(work) for path, (work, _) in paths.items()} for _ in range(rounds)]
    speeds = []
    for path, (_, peer) in paths.items():
        rates = [timing[path] for timing in timings]
        ratio = median(timing[path] / timing[peer] for timing in timings)
        spread = (max(rates) - min(rates)) / median(rates)
        speeds.append(Speed(path, median(rates), spread, ratio, peer))
    return speeds
