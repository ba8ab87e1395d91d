"""Results as tables for a terminal, or as JSON."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from pydantic_core import to_json
from rich import box
from rich.console import Console
from rich.table import Table

from acworld_env.core.formatting import number, result_cells
from acworld_env.core.results import Result
from acworld_env.evaluation import Evaluation, Interval

_MOST_COLUMNS = 4
_AGENT_ROW = ("score", "surplus", "final_assets", "efficiency")


def console() -> Console:
    """It takes nothing for markup, so that a user's text stays text."""
    return Console(markup=False, emoji=False, highlight=False)


def print_json(value: Any) -> None:
    print(to_json(value, indent=1, inf_nan_mode="null").decode())


def interval(value: Interval | None) -> str:
    if value is None:
        return "n/a"
    return f"{number(value.mean)} [{number(value.low)}, {number(value.high)}]"


def print_table(
    title: str, headings: Sequence[str], rows: Iterable[Sequence[str]], numbers: bool = True
) -> None:
    table = Table(box=box.SIMPLE_HEAD)
    for place, heading in enumerate(headings):
        table.add_column(heading, justify="right" if place and numbers else "left", overflow="fold")
    for row in rows:
        table.add_row(*row)
    console().print(title, style="bold")
    console().print(table)


def print_results(results: Mapping[str, Result]) -> None:
    first = next(iter(results.values()))
    title = ", ".join([first.env_id, f"seed {first.seed}", *_labels(first)])
    if len(results) > _MOST_COLUMNS:
        _print_agent_rows(title, results)
        return
    columns = [result_cells(result) for result in results.values()]
    names = dict.fromkeys(name for column in columns for name in column)
    rows = [[name, *(column.get(name, "") for column in columns)] for name in names]
    print_table(title, ["", *results], rows)
    for agent, result in results.items():
        for name, loss in result.lost.items():
            blamed = f"command {loss.sequence} ({loss.actor}: {loss.command})"
            console().print(f"{agent} lost {name} at {blamed}")


def _labels(result: Result) -> list[str]:
    return [f"{name} {value}" for name, value in result.labels.items()]


def _print_agent_rows(title: str, results: Mapping[str, Result]) -> None:
    cells = {agent: result_cells(result) for agent, result in results.items()}
    shown = [name for name in _AGENT_ROW if any(name in it for it in cells.values())]
    rows = [
        [agent, *(it.get(name, "") for name in shown), it["stop reason"]]
        for agent, it in cells.items()
    ]
    print_table(title, ["agent", *shown, "stop reason"], rows)


def as_records(intervals: Mapping[str, Interval]) -> dict[str, dict[str, float]]:
    return {name: value._asdict() for name, value in intervals.items()}


def groups(evaluation: Evaluation) -> dict[str, dict[str, Evaluation]]:
    """The rows by family and by role, where there is more than one."""
    found = {}
    for label in ("family", "role"):
        values = dict.fromkeys(row[label] for row in evaluation.rows if label in row)
        if len(values) > 1:
            found[label] = {value: evaluation.where(**{label: value}) for value in values}
    return found


def print_evaluation(
    title: str, evaluation: Evaluation, baseline: Evaluation | None = None, as_json: bool = False
) -> None:
    """Means with their intervals: overall, by group, and paired with a baseline if there is one."""
    summary = evaluation.summary()
    difference = evaluation.compare(baseline) if baseline else {}
    grouped = {
        label: {value: part.summary() for value, part in parts.items()}
        for label, parts in groups(evaluation).items()
    }
    if as_json:
        by = {
            f"by_{label}": {value: as_records(it) for value, it in parts.items()}
            for label, parts in grouped.items()
        }
        paired = {"difference": as_records(difference)} if baseline else {}
        print_json({"summary": as_records(summary), **paired, **by, "rows": evaluation.rows})
        return
    columns = {"mean [95% interval]": summary} | ({"difference": difference} if baseline else {})
    rows = [[name, *(interval(it.get(name)) for it in columns.values())] for name in summary]
    print_table(title, ["", *columns], rows)
    for label, parts in grouped.items():
        rows = [
            [value, str(it["score"].episodes), interval(it["score"]), interval(it["success"])]
            for value, it in parts.items()
        ]
        print_table(f"By {label}", [label, "episodes", "score", "success"], rows)
