"""The four RLlib runs of docs/training.md: their table, their curves and the points behind them.

PYTHONHASHSEED=0 python -m benchmarks.training [FOLDER]

It resumes, so runs that are finished are only tested again.
"""

import csv
import json
import sys
from pathlib import Path
from typing import Any, NamedTuple

import torch
from matplotlib.figure import Figure

import acworld_env as acw
from acworld_env.core.formatting import number
from acworld_env.evaluation import Evaluation, Interval
from acworld_env.rllib import ppo_config, train
from acworld_env.rllib.training import PROGRESS_FILE
from docs.generate import ROOT, table


class Run(NamedTuple):
    env_id: str
    options: dict[str, Any]
    steps: int
    role: str
    measure: str
    seeds: int


RUNS = (
    Run("ecom-365", {"days_per_step": 7}, 110_000, "merchant", "final_assets", 50),
    Run("task-negotiation", {}, 60_000, "trader", "score", 200),
    Run("task-adversarial", {}, 60_000, "trader", "score", 200),
    Run("market-5x5", {}, 13_000, "buyer", "efficiency", 30),
)
BASELINES = {"random": ":", "reference": "--"}
COLUMNS = ("id", "steps", "seconds", "cpu_seconds", "measure", "mean")


def trained(run: Run, folder: Path) -> list[dict[str, Any]]:
    config = ppo_config(run.env_id, **run.options)
    for row in train(config, folder, steps=run.steps, resume=True):
        print(f"{run.env_id}: {row['steps']:,} of {run.steps:,} steps", file=sys.stderr)
    return list(map(json.loads, (folder / PROGRESS_FILE).read_text(encoding="utf-8").splitlines()))


def curve(run: Run, rows: list[dict[str, Any]]) -> list[dict[str, Any]]:
    key, about = f"{run.role}/{run.measure}", {"id": run.env_id, "measure": run.measure}
    return [row | about | {"mean": round(row[key], 4)} for row in rows if key in row]


def tested(run: Run, policy: str) -> Evaluation:
    return acw.evaluate(run.env_id, policy, range(run.seeds), split="test", **run.options)


def shown(interval: Interval) -> str:
    return f"{number(interval.mean)} ({number(interval.low)} to {number(interval.high)})"


def main(folder: Path) -> None:
    torch.set_num_threads(1)
    figure, points, lines = Figure(figsize=(11, 2.6), layout="constrained"), [], []
    for run, axes in zip(RUNS, figure.subplots(1, len(RUNS)), strict=True):
        rows = trained(run, folder / run.env_id)
        own = curve(run, rows)
        points += own
        axes.plot(
            [point["steps"] / 1000 for point in own], [point["mean"] for point in own], label="PPO"
        )
        axes.set(title=run.env_id, xlabel="thousand steps", ylabel=run.measure.replace("_", " "))
        results = []
        for policy in (*BASELINES, str(folder / run.env_id)):
            results.append(tested(run, policy).summary()[run.measure])
            if policy in BASELINES:
                axes.axhline(results[-1].mean, color="grey", ls=BASELINES[policy], label=policy)
        cost = [f"{rows[-1][clock] / 60:.1f}" for clock in ("cpu_seconds", "seconds")]
        about = f"`{run.env_id}`", f"`{run.measure}`", run.seeds, f"{rows[-1]['steps']:,}"
        lines.append([*about, *cost, *map(shown, results)])
    figure.axes[2].legend(loc="upper left", bbox_to_anchor=(0, 0.93), frameon=False)
    figure.savefig(ROOT / "docs/images/training.png", dpi=90)
    with (ROOT / "docs/training.csv").open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, COLUMNS, extrasaction="ignore", lineterminator="\n")
        writer.writeheader()
        writer.writerows(points)
    headings = "Id", "Measure", "Seeds", "Steps", "CPU minutes", "Wall minutes"
    print(table([*headings, "Random", "Reference", "PPO"], lines))


if __name__ == "__main__":
    main(Path(sys.argv[1] if sys.argv[1:] else "runs/manual"))
