"""Results as tables for a terminal, or as JSON."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from pydantic_core import to_json
from rich import box
from rich.console import Console
from rich.progress import Progress
from rich.table import Table

from acworld_env.core.formatting import number, result_cells
from acworld_env.core.results import Result
from acworld_env.evaluation import Evaluation, Interval

_MOST_COLUMNS = 4
_AGENT_ROW = ("score", "surplus", "final_assets", "efficiency")


def console() -> Console:
    """Markup is off, so that a user's text is printed as it is."""
    return Console(markup=False, emoji=False, highlight=False)


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[int, int], None]]:
    """Gives a function that takes the work done and the work in all."""
    errors = Console(stderr=True)
    with Progress(console=errors, transient=True, disable=not errors.is_terminal) as bar:
        task = bar.add_task(label)
        yield lambda done, total: bar.update(task, completed=done, total=total)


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
    labels = {"seed": first.seed, **first.labels}
    title = first.env_id + "".join(f", {name} {value}" for name, value in labels.items())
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


def _print_agent_rows(title: str, results: Mapping[str, Result]) -> None:
    cells = {agent: result_cells(result) for agent, result in results.items()}
    shown = [name for name in _AGENT_ROW if any(name in row for row in cells.values())]
    rows = [
        [agent, *(row.get(name, "") for name in shown), row["stop reason"]]
        for agent, row in cells.items()
    ]
    print_table(title, ["agent", *shown, "stop reason"], rows)


def as_records(intervals: Mapping[str, Interval]) -> dict[str, dict[str, float]]:
    return {name: value._asdict() for name, value in intervals.items()}


def _listed_once(summary: Mapping[str, Interval], paired: Mapping[str, Interval]) -> list[str]:
    """Each measure by its plain name if both have it so, and otherwise by role."""
    by_role = {name.partition("/")[2] for name in summary} - (summary.keys() & paired.keys())
    return [name for name in summary if ("/" in name) == (name.rpartition("/")[2] in by_role)]


def print_evaluation(
    title: str, evaluation: Evaluation, baseline: Evaluation | None = None, as_json: bool = False
) -> None:
    """Means with their intervals: overall, by group, and paired with a baseline if there is one."""
    summary = evaluation.summary()
    difference: Mapping[str, Interval] = evaluation.compare(baseline) if baseline else {}
    grouped = {}
    for label in ("family", "role"):
        values = dict.fromkeys(row[label] for row in evaluation.rows if label in row)
        if len(values) > 1:
            grouped[label] = {key: evaluation.where(**{label: key}).summary() for key in values}
    if as_json:
        by = {
            f"by_{label}": {value: as_records(means) for value, means in parts.items()}
            for label, parts in grouped.items()
        }
        paired = {"difference": as_records(difference)} if baseline else {}
        print_json({"summary": as_records(summary), **paired, **by, "rows": evaluation.rows})
        return
    columns = {"mean [95% interval]": summary} | ({"difference": difference} if baseline else {})
    shown = _listed_once(summary, difference if baseline else summary)
    rows = [[name, *(interval(column.get(name)) for column in columns.values())] for name in shown]
    print_table(title, ["", *columns], rows)
    for label, parts in grouped.items():
        rows = [
            [key, str(part["score"].episodes), interval(part["score"]), interval(part["success"])]
            for key, part in parts.items()
        ]
        print_table(f"By {label}", [label, "episodes", "score", "success"], rows)
