"""Playing a policy over many seeds, with confidence intervals."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from acworld_env.env import CommerceEnv, make
from acworld_env.policies import policy as make_policy
from acworld_env.results import Result
from acworld_tasks.advice import suggestion
from acworld_tasks.suites import load_suite

Row = dict[str, Any]
PolicyName = str | Callable[..., Any]

_RESAMPLES = 2000
_DRAWS_AT_ONCE = 1 << 21
"""Bounds the memory that resampling takes."""
_CONFIDENCE = 0.95


class _Episode(NamedTuple):
    """The keys of a row that say which episode it belongs to."""

    env_id: str
    split: str
    episode: int
    seed: int
    capability: str | None
    difficulty: int | None

    @property
    def draw(self) -> tuple[Any, ...]:
        """Equal for episodes that are not independent: a task and its twin."""
        return self.env_id, self.capability, self.seed // 2 if self.capability else self.seed


class Interval(NamedTuple):
    """A mean over episodes, with its 95% bootstrap interval."""

    mean: float
    low: float
    high: float
    episodes: int

    @classmethod
    def of(cls, values: Sequence[float] | Mapping[_Episode, float]) -> "Interval":
        """Twins are resampled together."""
        draws = defaultdict(list)
        for key, value in values.items() if isinstance(values, Mapping) else enumerate(values):
            draws[key.draw if isinstance(key, _Episode) else key].append(value)
        sums, counts = np.array([(sum(it), len(it)) for it in draws.values()]).T
        blocks = math.ceil(_RESAMPLES * len(sums) / _DRAWS_AT_ONCE)
        rng, shape = np.random.default_rng(0), (math.ceil(_RESAMPLES / blocks), len(sums))
        picks = (rng.integers(len(sums), size=shape) for _ in range(blocks))
        means = [sums[it].sum(axis=1) / counts[it].sum(axis=1) for it in picks]
        low, high = np.quantile(means, [(1 - _CONFIDENCE) / 2, (1 + _CONFIDENCE) / 2]).tolist()
        return cls(float(sums.sum() / counts.sum()), low, high, len(values))


@dataclass(frozen=True)
class Evaluation:
    rows: list[Row]
    """One flat dict for each agent in each episode."""
    measures: tuple[str, ...]
    """The keys of the rows that are numbers to average."""

    @classmethod
    def joined(cls, parts: Sequence["Evaluation"]) -> "Evaluation":
        measures = dict.fromkeys(measure for part in parts for measure in part.measures)
        return cls([row for part in parts for row in part.rows], tuple(measures))

    def where(self, **values: Any) -> "Evaluation":
        """Only the rows with these values, such as `role="buyer"`."""
        known = dict.fromkeys(key for row in self.rows for key in row)
        if known and (unknown := [key for key in values if key not in known]):
            raise ValueError(f"no row has {unknown[0]!r}; {suggestion(unknown[0], known)}")
        rows = [row for row in self.rows if all(row.get(k) == v for k, v in values.items())]
        return Evaluation(rows, self.measures)

    def summary(self) -> dict[str, Interval]:
        """Agents are averaged within an episode first, since they are not independent."""
        by_measure = {measure: self._by_episode(measure) for measure in self.measures}
        return {name: Interval.of(it) for name, it in by_measure.items() if it}

    def compare(self, other: "Evaluation") -> dict[str, Interval]:
        """This one less the other, paired episode by episode."""
        if not isinstance(other, Evaluation):
            raise TypeError(f"compare() takes what evaluate() returned, not {type(other).__name__}")
        if self._by_episode("score").keys() != other._by_episode("score").keys():
            raise ValueError("a paired comparison needs the same id, split, tasks and seeds")
        differences = {}
        for measure in self.measures:
            ours, theirs = self._by_episode(measure), other._by_episode(measure)
            if paired := {key: ours[key] - theirs[key] for key in ours if key in theirs}:
                differences[measure] = Interval.of(paired)
        return differences

    def _by_episode(self, measure: str) -> dict[_Episode, float]:
        values = defaultdict(list)
        for row in self.rows:
            if row.get(measure) is not None:
                values[_Episode._make(map(row.get, _Episode._fields))].append(row[measure])
        return {key: sum(each) / len(each) for key, each in values.items()}


def play(
    env: CommerceEnv, policy: PolicyName, seed: int, options: Mapping[str, Any] | None = None
) -> dict[str, float]:
    """Play one episode with a policy in every learner's seat, and return the returns."""
    observations, _ = env.reset(seed=seed, options=options)
    acts = {agent: make_policy(policy, env, agent, seed) for agent in env.agents}
    returns = dict.fromkeys(env.agents, 0.0)
    while env.agents:
        observations, rewards, *_ = env.step({a: acts[a](observations[a]) for a in env.agents})
        for agent, reward in rewards.items():
            returns[agent] += reward
    return returns


def episode_rows(
    episode: int, results: Mapping[str, Result], returns: Mapping[str, float]
) -> Evaluation:
    """The evaluation of one finished episode."""
    rows, measures = [], {}
    for agent, result in results.items():
        numbers = {"score": result.score, "success": result.success, "return": returns[agent]}
        measured = numbers | result.categories | result.metrics
        measures.update(dict.fromkeys(measured))
        about: Row = {"episode": episode, "env_id": result.env_id, "split": result.split}
        about |= {"seed": result.seed, "agent": agent, **result.labels}
        if (role := agent.rpartition("_")[0]) != "trader":  # whose side only the labels give
            about["role"] = role
        rows.append(about | {"stop_reason": result.stop_reason} | measured)
    return Evaluation(rows, tuple(measures))


class Fixture(NamedTuple):
    """An episode that is to be played."""

    env_id: str
    options: Mapping[str, Any]
    seed: int
    reset_options: Mapping[str, Any] | None = None


def suite_fixtures(name: str, options: Mapping[str, Any]) -> list[Fixture]:
    if fixed := sorted(options.keys() - {"reward"}):
        raise ValueError(f"a suite is frozen; leave out {', '.join(fixed)}")
    return [
        Fixture(
            it.env_id,
            {**options, "split": "test"},
            it.seed,
            {"capability": it.capability, "difficulty": it.difficulty},
        )
        for it in load_suite(name)
    ]


def _with_progress_bar(fixtures: Sequence[Fixture]) -> Iterable[Fixture]:
    from rich.console import Console  # here, so that importing the package does not wait for it
    from rich.progress import track

    console = Console(stderr=True)
    hidden = not (console.is_terminal or console.is_jupyter)
    return track(fixtures, "Playing", console=console, transient=True, disable=hidden)


def evaluate_fixtures(
    policy: PolicyName, fixtures: Sequence[Fixture], progress: bool = True
) -> Evaluation:
    """Fixtures of one id must have the same options: they are played in one environment."""
    if not fixtures:
        raise ValueError("give at least one seed")
    options = {it.env_id: it.options for it in fixtures}
    envs = {env_id: make(env_id, **options[env_id]) for env_id in options}
    parts: list[Evaluation] = []
    for it in _with_progress_bar(fixtures) if progress else fixtures:
        returns = play(envs[it.env_id], policy, it.seed, it.reset_options)
        parts.append(episode_rows(len(parts), envs[it.env_id].results(), returns))
    return Evaluation.joined(parts)


def evaluate(
    env_id: str,
    policy: PolicyName = "reference",
    seeds: Iterable[int] = range(20),
    *,
    progress: bool = True,
    **options: Any,
) -> Evaluation:
    """Play one episode for each seed, with the policy in every learner's seat."""
    if not isinstance(seeds, Iterable):
        raise TypeError(f"seeds takes a list or a range, such as range({seeds})")
    return evaluate_fixtures(policy, [Fixture(env_id, options, seed) for seed in seeds], progress)
