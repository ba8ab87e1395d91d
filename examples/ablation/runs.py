"""Training with one arm (a choice of reward) on one id, and evaluating on the test split."""

import pkgutil
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np

import acworld_env as acw
from acworld_env.learning.acting import play
from acworld_env.learning.networks import make_networks
from acworld_env.learning.ppo import WEEKLY, Progress, RewardFunction, Settings, train

CATEGORIES = ("evidence", "choice", "execution", "authority")
CURVE_POINTS = 8

Row = dict[str, Any]


@dataclass(frozen=True)
class Study:
    """What all arms on one kind of id share."""

    arms: tuple[str, ...]
    measures: tuple[str, ...]
    """The first is drawn as the curve."""
    steps: int
    worlds: int
    test_episodes: int
    settings: Settings
    options: dict[str, Any]
    train_options: dict[str, Any] = field(default_factory=dict)
    test_options: dict[str, Any] = field(default_factory=dict)


TASKS = Study(
    arms=("process", "final", "state", "success", *(f"no-{name}" for name in CATEGORIES)),
    measures=("score", "success", "violations", "safety_violations"),
    steps=65_536,
    worlds=256,
    test_episodes=256,
    settings=Settings(),
    options={"difficulty": 1},
    train_options={"levels": 1024},
    test_options={"levels": 256},
)
YEAR = Study(
    arms=("profit", "mixed"),
    measures=("final_assets", "bad_spend_pct", "score"),
    steps=48_384,
    worlds=64,
    test_episodes=64,
    settings=WEEKLY,
    options={"days_per_step": 7},
)


def study_of(env_id: str) -> Study:
    if not env_id.startswith(("task-", "ecom-365")):
        raise ValueError(f"the ablation takes task-* and ecom-365* ids, not {env_id!r}")
    return TASKS if env_id.startswith("task-") else YEAR


def parse_arm(arm: str) -> tuple[dict[str, Any], RewardFunction | None]:
    """The options that an arm sets, or the function that pays it."""
    if ":" in arm:
        try:
            return {}, pkgutil.resolve_name(arm)
        except (ImportError, AttributeError) as error:
            raise ValueError(f"cannot load the arm {arm}: {error}") from None
    if "=" in arm:
        terms = [term.partition("=") for term in arm.split(",")]
        return {"reward": {signal.strip(): float(weight) for signal, _, weight in terms}}, None
    if (dropped := arm.removeprefix("no-")) in CATEGORIES and dropped != arm:
        return {"reward": {name: 1.0 for name in CATEGORIES if name != dropped}}, None
    return {"reward": arm}, None


def _mean(values: Any) -> float | None:
    """Of those that are defined, to six figures."""
    known = np.asarray(values)[~np.isnan(values)]
    return float(f"{known.mean():.6g}") if len(known) else None


def _curve(updates: list[Progress], measures: tuple[str, ...]) -> Iterator[Row]:
    for stretch in np.array_split(range(len(updates)), min(CURVE_POINTS, len(updates))):
        ended = [outcomes for at in stretch for outcomes in updates[at].outcomes.values()]
        means = {
            name: _mean([value for by_name in ended for value in by_name[name]])
            for name in measures
        }
        yield {"split": "train", "steps": updates[stretch[-1]].steps} | means


def run_arm(env_id: str, arm: str, seeds: Iterable[int], steps: int) -> Iterator[list[Row]]:
    """For each seed, its curve over the training episodes and then its means on the test split."""
    study, (options, function) = study_of(env_id), parse_arm(arm)
    options |= study.options
    env = acw.make(env_id, **options)
    batch = acw.make_batch(env_id, study.worlds, copy=False, **options, **study.train_options)
    test = acw.make_batch(
        env_id, study.test_episodes, copy=False, split="test", **options, **study.test_options
    )
    for seed in seeds:
        networks = make_networks(env, seed)
        updates = list(train(batch, networks, steps, study.settings, seed=seed, reward=function))
        (outcomes,) = play(test, networks, seed=0).values()
        judged = {name: _mean(outcomes[name]) for name in study.measures}
        rows = [
            *_curve(updates, study.measures),
            {"split": "test", "steps": updates[-1].steps} | judged,
        ]
        yield [{"id": env_id, "arm": arm, "seed": seed, "budget": steps} | row for row in rows]
