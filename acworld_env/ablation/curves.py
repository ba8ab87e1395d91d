"""A study's training curves, as a picture."""

import math
from pathlib import Path

import numpy as np
from matplotlib import rc_context
from matplotlib.figure import Figure

from acworld_env.ablation.study import Study, grouped, headlines
from acworld_tasks.atomic import replacing

_ACROSS = 4
_COLOURS = 10


@rc_context({"text.parse_math": False})  # an arm's name is plain text
def draw_curves(study: Study, path: Path) -> None:
    """For each id, the mean over seeds in a band from the worst seed to the best."""
    by_id, arms, lines = grouped(study.rows, "id"), list(grouped(study.rows, "arm")), {}
    down, across = math.ceil((len(by_id) + 1) / _ACROSS), min(len(by_id) + 1, _ACROSS)
    figure = Figure(figsize=(3.6 * across, 3 * down), layout="constrained")
    for place, (env_id, rows) in enumerate(by_id.items(), start=1):
        measure = headlines(rows[-1])[0]
        plot = figure.add_subplot(down, across, place, title=env_id, xlabel="thousand steps")
        plot.set_ylabel(measure.replace("_", " "))
        trained = [row for row in rows if row["split"] == "train" and measure in row]
        for arm, points in grouped(trained, "arm").items():
            by_steps = dict(sorted(grouped(points, "trained_steps").items()))
            values = [[point[measure] for point in column] for column in by_steps.values()]
            low, mean, high = ([of(each) for each in values] for of in (np.min, np.mean, np.max))
            steps, number = np.array(list(by_steps)) / 1000, arms.index(arm)
            style, colour = ".-" if number < _COLOURS else ".--", f"C{number}"
            (lines[arm],) = plot.plot(steps, mean, style, color=colour)
            plot.fill_between(steps, low, high, color=colour, alpha=0.15, linewidth=0)
    legend = figure.add_subplot(down, across, len(by_id) + 1)
    legend.set_axis_off()
    legend.legend(list(lines.values()), list(lines), loc="center", frameon=False)
    with replacing(path) as file:
        figure.savefig(file, format="png", dpi=80)
