"""A study's results: means over training seeds, with Student's t intervals."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from acworld_tasks.advice import suggestion

Row = dict[str, Any]

KEYS = {"id": str, "arm": str, "seed": int, "split": str, "trained_steps": int}
"""The columns that say what a row is. All others are measures."""
_HEADLINES = ("final_assets", "score", "success", "violations", "efficiency")


def t_quantile(degrees: int) -> float:
    """For a two-sided 95% interval. With t = sqrt(degrees) tan(angle), the angle has the density
    cos(angle) ** (degrees - 1), which is easy to integrate."""
    edges = np.linspace(0, math.pi / 2, 4097)
    mass = np.cumsum(np.cos((edges[:-1] + edges[1:]) / 2) ** (degrees - 1))
    return math.sqrt(degrees) * math.tan(np.interp(0.95 * mass[-1], mass, edges[1:]))


class Estimate(NamedTuple):
    """A mean over training seeds, with its 95% t interval. One seed gives no bounds."""

    mean: float
    low: float
    high: float
    seeds: int

    @classmethod
    def of(cls, values: Sequence[float]) -> "Estimate":
        mean, count, margin = float(np.mean(values)), len(values), math.inf
        if count > 1:
            margin = t_quantile(count - 1) * float(np.std(values, ddof=1)) / math.sqrt(count)
        return cls(mean, mean - margin, mean + margin, count)

    def __format__(self, sign: str) -> str:
        """A format of "+" shows the sign of a difference."""
        if sign not in ("", "+"):
            raise ValueError(f"an estimate takes no format {sign!r}; format its mean")
        digits = ",.0f" if abs(self.mean) >= 1000 else ".2f"
        mean, low, high = (f"{value:{sign}z{digits}}" for value in self[:3])
        return f"{mean} ({low} to {high})" if self.seeds > 1 else mean

    def __str__(self) -> str:
        return format(self)


def grouped(rows: Iterable[Row], key: str) -> dict[Any, list[Row]]:
    groups = defaultdict(list)
    for row in rows:
        groups[row[key]].append(row)
    return dict(groups)


def headlines(measures: Iterable[str]) -> list[str]:
    """The measures that tables show, the chief one first. A role's own begin with its name."""
    shown = [name for name in measures if name.rpartition("/")[2] in _HEADLINES]
    if not any(name.endswith("violations") for name in shown):  # only tasks are meant to be passed
        shown = [name for name in shown if not name.endswith("success")]
    return sorted(shown, key=lambda name: _HEADLINES.index(name.rpartition("/")[2]))


def markdown(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [headings, ["---"] * len(headings), *rows]
    escaped = ([cell.replace("|", "\\|") for cell in line] for line in lines)
    return "".join(f"| {' | '.join(line)} |\n" for line in escaped)


@dataclass(frozen=True, repr=False)
class Study:
    rows: list[Row]
    """For each run, points of its training curve and then its means on the test split."""

    def summary(self, arm: str, env_id: str | None = None) -> dict[str, Estimate]:
        """By measure, on the test split. A study of several ids needs `env_id`."""
        by_measure = self._tested(arm, env_id)
        return {name: Estimate.of(list(by_seed.values())) for name, by_seed in by_measure.items()}

    def compare(self, arm: str, other: str, env_id: str | None = None) -> dict[str, Estimate]:
        """One arm minus the other, paired by training seed."""
        ours, theirs, estimates = self._tested(arm, env_id), self._tested(other, env_id), {}
        for name, own in ours.items():
            if seeds := [seed for seed in own if seed in theirs.get(name, ())]:
                estimates[name] = Estimate.of([own[seed] - theirs[name][seed] for seed in seeds])
        return estimates

    def _by_arm(self, env_id: str | None) -> dict[str, list[Row]]:
        by_id = grouped(self.rows, "id")
        if env_id is None and len(by_id) == 1:
            (env_id,) = by_id
        if env_id not in by_id:
            raise ValueError(f"give one of the study's ids; {suggestion(env_id, by_id)}")
        return grouped(by_id[env_id], "arm")

    def _tested(self, arm: str, env_id: str | None) -> dict[str, dict[int, float]]:
        if arm not in (by_arm := self._by_arm(env_id)):
            raise ValueError(
                f"{env_id or 'the study'} has no arm {arm!r}; {suggestion(arm, by_arm)}"
            )
        values: dict[str, dict[int, float]] = defaultdict(dict)
        for row in grouped(by_arm[arm], "split")["test"]:
            for name in (name for name in row if name not in KEYS):
                values[name][row["seed"]] = row[name]
        return dict(values)

    def table(self, env_id: str, arms: Sequence[str] = ()) -> str:
        """In Markdown. Its last column compares each arm with the first."""
        arms = arms or list(self._by_arm(env_id))
        first, measures = arms[0], headlines(self.summary(arms[0], env_id))
        titles = [name.replace("_", " ").capitalize() for name in measures]
        rows = []
        for arm in arms:
            means, gaps = self.summary(arm, env_id), self.compare(arm, first, env_id)
            gap = f"{gaps[measures[0]]:+}" if arm != first and measures[0] in gaps else ""
            cells = (str(means.get(name, "")) for name in measures)
            rows.append([f"`{arm}`", str(means[measures[0]].seeds), *cells, gap])
        return markdown([f"`{env_id}`", "Seeds", *titles, f"{titles[0]} minus `{first}`'s"], rows)

    def __repr__(self) -> str:
        return "\n".join(map(self.table, grouped(self.rows, "id")))
