"""The results of many episodes as rows, and their means with confidence intervals."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from acworld_env.core.results import Result
from acworld_tasks.advice import suggestion

Row = dict[str, Any]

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
        """Equal for twins, the tasks of seeds 2k and 2k + 1, which are not independent."""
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
        sums, counts = np.array([(sum(group), len(group)) for group in draws.values()]).T
        blocks = math.ceil(_RESAMPLES * len(sums) / _DRAWS_AT_ONCE)
        rng, shape = np.random.default_rng(0), (math.ceil(_RESAMPLES / blocks), len(sums))
        picks = (rng.integers(len(sums), size=shape) for _ in range(blocks))
        means = [sums[sample].sum(axis=1) / counts[sample].sum(axis=1) for sample in picks]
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
        return {name: Interval.of(values) for name, values in by_measure.items() if values}

    def compare(self, other: "Evaluation") -> dict[str, Interval]:
        """This evaluation minus the other, paired episode by episode."""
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
        if (role := agent.rpartition("_")[0]) != "trader":  # whose role is in the labels
            about["role"] = role
        rows.append(about | {"stop_reason": result.stop_reason} | measured)
    return Evaluation(rows, tuple(measures))
