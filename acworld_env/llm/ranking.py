"""Several runs of `acworld llm`, ranked on the episodes that all of them finished."""

import json
from collections import defaultdict
from collections.abc import Mapping
from itertools import pairwise
from typing import Any, NamedTuple

from acworld_env.core.rewards import CATEGORY_NAMES
from acworld_env.evaluation.summary import Evaluation, Interval, Row
from acworld_env.llm.saved import SavedRun
from acworld_env.report.rendering import render

_IDENTITY = ("env_id", "split", "seed", "capability", "difficulty", "agent")
_SAME_WORLD = {"reward", "credits", "split", "capability", "difficulty"}
"""Options that leave an episode as it is, or that its row names."""
_LEAST_EPISODES = 10
"""A bootstrap of fewer gives intervals too narrow to call any lead clear."""


class Lead(NamedTuple):
    """A difference of two runs, paired episode by episode, with its 95% interval."""

    mean: float
    low: float
    high: float
    clear: bool
    """Whether it is more than chance explains."""


class Cell(NamedTuple):
    mean: Interval
    lead: Lead | None
    """Over the first run of the ranking."""


class Table(NamedTuple):
    title: str
    form: str
    """How the template writes its numbers."""
    groups: dict[str, dict[str, Cell]]


class Ranking(NamedTuple):
    names: list[str]
    """By score, the best first."""
    episodes: int
    overall: dict[str, dict[str, Cell]]
    """By measure, and then by run."""
    passes: list[str]
    """The measures pass^k that any run has."""
    over_next: dict[str, Lead | None]
    """Each run's lead in score over the one below it."""
    tables: list[Table]
    left_out: dict[str, int]
    """Episodes that a run finished and another did not."""


def rank(runs: Mapping[str, SavedRun]) -> Ranking:
    _check_options(runs)
    played = {name: set(map(_identity, run.evaluation.rows)) for name, run in runs.items()}
    if not (shared := set.intersection(*played.values())):
        raise ValueError(
            "these runs have no episode in common; give them the same id, version, split and seats"
        )
    kept = {name: _paired(run.evaluation, shared) for name, run in runs.items()}
    scores = {name: _only(each, "score").summary()["score"] for name, each in kept.items()}
    names = sorted(kept, key=lambda name: -scores[name].mean)
    ranked = {name: kept[name] for name in names}
    measures = dict.fromkeys(measure for each in ranked.values() for measure in each.measures)
    passes = sorted((it for it in measures if it.startswith("pass^")), key=lambda it: int(it[5:]))
    wanted = ("score", "success", *passes, "tokens read", "tokens written")
    overall = {measure: _cells(ranked, measure) for measure in wanted}
    over_next = {a: _lead(ranked[a], ranked[b], "score") for a, b in pairwise(names)}
    left_out = {name: _count(own - shared) for name, own in played.items()}
    tables = _tables(ranked, runs[names[0]].gain)
    return Ranking(names, _count(shared), overall, passes, over_next, tables, left_out)


def ranking_page(runs: Mapping[str, SavedRun]) -> str:
    ranking = rank(runs)
    episodes: defaultdict[str, list[dict[str, Any]]] = defaultdict(list)
    for name in ranking.names:
        for attempt, seats in runs[name].seats.items():
            for agent, seat in seats.items():
                about = {"seed": seat.result.seed, **seat.result.labels}
                words = (f"{key} {value}" for key, value in about.items() if key != "family")
                title = ", ".join([seat.result.env_id.partition("/")[2], *words])
                label = f"{name}, {attempt.stem}.acw, {agent}"
                episodes[title].append({"label": label, "seat": seat})
    return render("ranking.html", ranking=ranking, runs=runs, episodes=episodes)


def _tables(ranked: Mapping[str, Evaluation], gain: str) -> list[Table]:
    def by(label: str, measure: str) -> dict[str, dict[str, Cell]]:
        groups = dict.fromkeys(row.get(label) for row in next(iter(ranked.values())).rows)
        return {
            group: _cells(
                {name: it.where(**{label: group}) for name, it in ranked.items()}, measure
            )
            for group in sorted(filter(None, groups))
        }

    categories = {name: _cells(ranked, name) for name in CATEGORY_NAMES}
    tables = [
        Table(f"Mean {gain}, by role", "money", {} if gain == "score" else by("side", "gain")),
        Table("Score by family", "score", by("family", "score")),
        Table("Score by role", "score", roles if len(roles := by("side", "score")) > 1 else {}),
        Table("Credit earned, by category", "percent", {k: v for k, v in categories.items() if v}),
        Table("Tokens an episode, by family", "whole", by("family", "tokens")),
    ]
    return [table for table in tables if table.groups]


def _cells(ranked: Mapping[str, Evaluation], measure: str) -> dict[str, Cell]:
    best, cells = next(iter(ranked.values())), {}
    for name, each in ranked.items():
        if mean := _only(each, measure).summary().get(measure):
            cells[name] = Cell(mean, None if each is best else _lead(each, best, measure))
    return cells


def _lead(ours: Evaluation, theirs: Evaluation, measure: str) -> Lead | None:
    if not (paired := _only(ours, measure).compare(_only(theirs, measure)).get(measure)):
        return None
    clear = paired.episodes >= _LEAST_EPISODES and not paired.low <= 0 <= paired.high
    return Lead(paired.mean, paired.low, paired.high, clear)


def _only(evaluation: Evaluation, measure: str) -> Evaluation:
    return Evaluation(evaluation.rows, (measure,))


def _paired(evaluation: Evaluation, shared: set[tuple[Any, ...]]) -> Evaluation:
    """Episodes pair by what they are and not by their number, and all seats count alike."""
    rows = [
        row
        | {"episode": 0, "role": None, "side": row.get("role")}
        | {"tokens": row["tokens read"] + row["tokens written"]}
        for row in evaluation.rows
        if _identity(row) in shared
    ]
    return Evaluation(rows, evaluation.measures)


def _identity(row: Row) -> tuple[Any, ...]:
    return tuple(map(row.get, _IDENTITY))


def _count(seats: set[tuple[Any, ...]]) -> int:
    return len({seat[:-1] for seat in seats})


def _check_options(runs: Mapping[str, SavedRun]) -> None:
    (first, ours), *others = ((name, run.options) for name, run in runs.items())
    for name, theirs in others:
        for option in sorted((ours.keys() & theirs.keys()) - _SAME_WORLD):
            if ours[option] != theirs[option]:
                values = " and ".join(json.dumps(each[option]) for each in (ours, theirs))
                raise ValueError(
                    f"{first} and {name} were played with different {option} ({values}), so their"
                    " episodes do not pair; report each by itself"
                )
