"""The ablation's tables and curves, from its rows."""

from collections import defaultdict
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from acworld_env.evaluation import Interval
from examples.ablation.runs import Row, study_of

_FORMATS = {"final_assets": ",.0f", "bad_spend_pct": ".1f"}
_ACROSS = 3


def _grouped(rows: list[Row], key: str) -> dict[Any, list[Row]]:
    groups = defaultdict(list)
    for row in rows:
        groups[row[key]].append(row)
    return groups


def _cell(values: list[float | None], measure: str, sign: str = "") -> str:
    if not (known := [value for value in values if value is not None]):
        return ""
    mean, low, high = (
        f"{value:{sign}{_FORMATS.get(measure, '.2f')}}" for value in Interval.of(known)[:3]
    )
    return f"{mean} ({low} to {high})"


def _table(env_id: str, rows: list[Row]) -> str:
    """Intervals are over seeds. The last column pairs each run with the first arm's on its seed."""
    measures, arms = study_of(env_id).measures, _grouped(rows, "arm")
    main, first = measures[0], next(iter(arms))
    base = {row["seed"]: row[main] for row in arms[first]}
    titles = [name.replace("_", " ").capitalize() for name in measures]
    lines = [[f"`{env_id}`", "Seeds", *titles, f"{titles[0]} less `{first}`'s"]]
    lines.append(["---"] * len(lines[0]))
    for arm, runs in arms.items():
        cells = [_cell([run[measure] for run in runs], measure) for measure in measures]
        gaps = [
            run[main] - base[run["seed"]] for run in runs if run["seed"] in base and arm != first
        ]
        lines.append([f"`{arm}`", str(len(runs)), *cells, _cell(gaps, main, "+")])
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)


def tables(rows: list[Row]) -> str:
    tested = _grouped(_grouped(rows, "split")["test"], "id")
    return "\n".join(_table(env_id, runs) for env_id, runs in tested.items())


def draw_curves(rows: list[Row], path: Path) -> None:
    """The mean over seeds of the training episodes, in a band from the worst seed to the best."""
    by_id = _grouped(_grouped(rows, "split")["train"], "id")
    down, across = -(-(len(by_id) + 1) // _ACROSS), min(len(by_id) + 1, _ACROSS)
    figure = Figure(figsize=(4 * across, 3.2 * down), layout="constrained")
    arms, lines = list(_grouped(rows, "arm")), {}
    for place, (env_id, runs) in enumerate(by_id.items(), start=1):
        measure = study_of(env_id).measures[0]
        plot = figure.add_subplot(down, across, place, title=env_id, xlabel="thousand steps")
        plot.set_ylabel(measure.replace("_", " "))
        for arm, points in _grouped(runs, "arm").items():
            by_steps = _grouped([point for point in points if point[measure] is not None], "steps")
            steps = np.array(sorted(by_steps))
            values = [[point[measure] for point in by_steps[at]] for at in steps]
            low, mean, high = ([f(column) for column in values] for f in (np.min, np.mean, np.max))
            colour, partial = f"C{arms.index(arm)}", arm.startswith("no-")
            (lines[arm],) = plot.plot(steps / 1000, mean, "--" if partial else "-", color=colour)
            if not partial:
                plot.fill_between(steps / 1000, low, high, color=colour, alpha=0.15, linewidth=0)
    legend = figure.add_subplot(down, across, len(by_id) + 1)
    legend.set_axis_off()
    legend.legend(lines.values(), lines.keys(), loc="center", frameon=False)
    figure.savefig(path, dpi=80)
