"""The results of many episodes as rows, and their means with confidence intervals."""

import itertools
import math
import warnings
from collections import defaultdict
from collections.abc import Container, Mapping, Sequence, Set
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


Values = dict[_Episode, float]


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


class Summary(dict[str, Interval]):
    """Intervals by measure. Where roles play together, each has its own keys: `buyer/score`."""

    def __init__(self, by_measure: Mapping[str, Values], mixed: Set[str]) -> None:
        known = {name: values for name, values in by_measure.items() if values}
        super().__init__({name: Interval.of(known[name]) for name in known if name not in mixed})
        self._pooled = {name: known[name] for name in known if name in mixed}

    def __missing__(self, measure: str) -> Interval:
        if measure not in self._pooled:
            raise KeyError(f"no measure {measure!r}; {suggestion(measure, self)}")
        by_role = " or ".join(repr(key) for key in self if key.endswith(f"/{measure}"))
        warnings.warn(f"{measure!r} averages different roles; ask for {by_role}", stacklevel=2)
        return Interval.of(self._pooled[measure])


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

    def by_role(self) -> dict[str, "Evaluation"]:
        roles = dict.fromkeys(row["role"] for row in self.rows if "role" in row)
        return {role: self.where(role=role) for role in roles}

    def summary(self) -> Summary:
        """A role's agents are averaged within an episode first, since they are not independent."""
        return Summary(self._values(), self._mixed())

    def compare(self, other: "Evaluation") -> Summary:
        """This evaluation minus the other, paired episode by episode."""
        if not isinstance(other, Evaluation):
            raise TypeError(f"compare() takes what evaluate() returned, not {type(other).__name__}")
        if self._by_episode("score").keys() != other._by_episode("score").keys():
            raise ValueError("a paired comparison needs the same id, split, tasks and seeds")
        ours, theirs = self._values(), other._values()
        differences = {
            name: {key: own[key] - theirs[name][key] for key in own if key in theirs[name]}
            for name, own in ours.items()
            if name in theirs
        }
        return Summary(differences, self._mixed() | other._mixed())

    def _values(self) -> dict[str, Values]:
        values = {measure: self._by_episode(measure) for measure in self.measures}
        for role, part in self.by_role().items() if self._shared_episodes() else ():
            values |= {f"{role}/{measure}": part._by_episode(measure) for measure in self.measures}
        return values

    def _shared_episodes(self) -> list[list[Row]]:
        """The rows of each episode in which several roles played."""
        episodes = defaultdict(list)
        for row in self.rows:
            episodes[_Episode._make(map(row.get, _Episode._fields))].append(row)
        return [rows for rows in episodes.values() if len({row.get("role") for row in rows}) > 1]

    def _mixed(self) -> set[str]:
        """The measures that several roles have, but for those of the whole market."""
        mixed = set()
        for rows, measure in itertools.product(self._shared_episodes(), self.measures):
            having = [row for row in rows if row.get(measure) is not None]
            if all(len({row[key] for row in having}) > 1 for key in ("role", measure)):
                mixed.add(measure)
        return mixed

    def _by_episode(self, measure: str) -> Values:
        values = defaultdict(list)
        for row in self.rows:
            if row.get(measure) is not None:
                values[_Episode._make(map(row.get, _Episode._fields))].append(row[measure])
        return {key: sum(each) / len(each) for key, each in values.items()}


def episode_rows(
    episode: int,
    results: Mapping[str, Result],
    returns: Mapping[str, float],
    own_predicates: Container[str] = (),
) -> Evaluation:
    """The evaluation of one finished episode."""
    rows, measures = [], {}
    for agent, result in results.items():
        numbers = {"score": result.score, "success": result.success, "return": returns[agent]}
        rates = {f"predicate_{k}": v for k, v in result.predicates.items() if k in own_predicates}
        measured = numbers | result.categories | result.metrics | rates
        measures.update(dict.fromkeys(measured))
        about: Row = {"episode": episode, "env_id": result.env_id, "split": result.split}
        about |= {"seed": result.seed, "agent": agent, **result.labels}
        if (role := agent.rpartition("_")[0]) != "trader":  # whose role is in the labels
            about["role"] = role
        about |= {f"economy_{field}": value for field, value in result.economy.items()}
        rows.append(about | {"stop_reason": result.stop_reason} | measured)
    return Evaluation(rows, tuple(measures))
