"""Train each arm on each id with several seeds, and compare them on the test split.

Run it again with the same folder to go on where it stopped, or to add arms, ids or seeds.
"""

import argparse
import csv
import io
import sys
from pathlib import Path

import torch

import acworld_env as acw
from acworld_tasks.atomic import replacing
from examples.ablation.report import draw_curves, tables
from examples.ablation.runs import TASKS, YEAR, Row, parse_arm, run_arm, study_of

IDS = ("task-discovery", "task-negotiation", "task-governance", "task-adversarial", "ecom-365")
KEYS = {"id": str, "arm": str, "seed": int, "budget": int, "split": str, "steps": int}
COLUMNS = KEYS | dict.fromkeys((*TASKS.measures, *YEAR.measures), float)


def read_rows(path: Path) -> list[Row]:
    if not path.exists():
        return []
    with path.open(encoding="utf-8", newline="") as file:
        reader = csv.DictReader(file)
        if reader.fieldnames != list(COLUMNS):
            raise ValueError(f"{path} is not as this command wrote it; choose another folder")
        return [
            {k: kind(row[k]) if row[k] else None for k, kind in COLUMNS.items()} for row in reader
        ]


def write_rows(path: Path, rows: list[Row]) -> None:
    text = io.StringIO()
    writer = csv.DictWriter(text, COLUMNS, lineterminator="\n")
    writer.writeheader()
    writer.writerows(rows)
    with replacing(path) as file:
        file.write(text.getvalue().encode())


def ablate(folder: Path, ids: list[str], arms: list[str], seeds: int, steps: int | None) -> None:
    rows = read_rows(folder / "runs.csv")
    plan = [
        (env_id, arm, steps or study.steps)
        for env_id, study in zip(ids, map(study_of, ids), strict=True)
        for arm in arms or study.arms
    ]
    for env_id, arm, budget in plan:
        acw.make(env_id, **parse_arm(arm)[0])  # a mistake is refused before anything is trained
        if others := {row["budget"] for row in rows if row["id"] == env_id} - {budget}:
            raise ValueError(f"{folder} has runs of {others.pop()} steps; choose another folder")

    folder.mkdir(parents=True, exist_ok=True)
    for env_id, arm, budget in plan:
        done = {row["seed"] for row in rows if (row["id"], row["arm"]) == (env_id, arm)}
        if missing := [seed for seed in range(seeds) if seed not in done]:
            for run in run_arm(env_id, arm, missing, budget):
                rows += run
                write_rows(folder / "runs.csv", rows)
                last, measure = run[-1], study_of(env_id).measures[0]
                print(f"{env_id}, {arm}, seed {last['seed']}: {last[measure]}", file=sys.stderr)

    draw_curves(rows, folder / "curves.png")
    (folder / "tables.md").write_text(text := tables(rows), encoding="utf-8")
    print(text)


def main() -> None:
    parser = argparse.ArgumentParser("python -m examples.ablation", description=__doc__)
    parser.add_argument("folder", type=Path, help="for runs.csv, tables.md and curves.png")
    parser.add_argument("--ids", nargs="+", default=IDS)
    parser.add_argument(
        "--arms",
        nargs="+",
        default=(),
        help="a preset, no-CATEGORY, weights such as evidence=2,choice=1, or MODULE:FUNCTION",
    )
    parser.add_argument("--seeds", type=int, default=5, help="how many for each arm")
    parser.add_argument("--steps", type=int, help="the budget of each run")
    arguments = parser.parse_args()
    if arguments.seeds < 1 or (arguments.steps is not None and arguments.steps < 1):
        parser.error("--seeds and --steps must be at least 1")
    torch.set_num_threads(1)
    try:
        ablate(**vars(arguments))
    except (ValueError, OSError) as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
