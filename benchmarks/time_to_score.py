"""The CPU time that `acworld train` takes to reach a result on the test split.

python -m benchmarks.time_to_score [--against CHECKOUT] [--seeds 3] [ID ...]

Each run trains in a process of its own, which saves its policy now and then and waits for this one
to test it. Only the time in `algorithm.train()` counts. `--against` alternates with the runs of
another checkout of the project.
"""

import argparse
import json
import math
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

import acworld_env as acw
from docs.generate import ROOT, table


class Goal(NamedTuple):
    options: dict[str, Any]
    measure: str
    value: float
    episodes: int


GOALS = {
    "ecom-365-v0": Goal({"days_per_step": 7}, "final_assets", 900_000, 50),
    "task-negotiation-v0": Goal({}, "score", 0.72, 200),
    "market-5x5-v0": Goal({}, "efficiency", 0.77, 30),
}
MOST_SECONDS = 150

TRAINER = """
import json, sys, time, torch
from acworld_env.rllib import ppo_config

torch.set_num_threads(1)
env_id, options, seed, folder = json.loads(sys.argv[1])
algorithm, seconds = ppo_config(env_id, seed=seed, **options).build_algo(), 0.0
while True:
    due = 1.15 * seconds
    while seconds <= due:
        start = time.process_time()
        algorithm.train()
        seconds += time.process_time() - start
    algorithm.save_to_path(folder)
    print("saved", seconds, flush=True)
    if not sys.stdin.readline():
        break
algorithm.stop()
"""


def reached(env_id: str, folder: str) -> bool:
    goal = GOALS[env_id]
    seeds = range(goal.episodes)
    rows = acw.evaluate(env_id, folder, seeds, split="test", progress=False, **goal.options).rows
    values = [row[goal.measure] for row in rows if row[goal.measure] is not None]
    return sum(values) / len(values) >= goal.value


def seconds_to_goal(checkout: Path, env_id: str, seed: int) -> float:
    paths = os.pathsep.join(str(checkout / folder) for folder in (".", "tasks", "kernels"))
    with tempfile.TemporaryDirectory() as folder:
        run = json.dumps([env_id, GOALS[env_id].options, seed, folder])
        with subprocess.Popen(
            [sys.executable, "-c", TRAINER, run],
            cwd=checkout,
            env=os.environ | {"PYTHONPATH": paths, "PYTHONHASHSEED": "0"},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        ) as trainer:
            for line in trainer.stdout:
                if line.startswith("saved "):
                    seconds = float(line.split()[1])
                    if reached(env_id, folder):
                        break
                    if seconds > MOST_SECONDS:
                        seconds = math.inf
                        break
                    print(file=trainer.stdin, flush=True)
            else:
                raise RuntimeError(f"training on {env_id} stopped by itself")
            trainer.communicate()
    print(f"{checkout.name}, {env_id}, seed {seed}: {seconds:.1f} s", file=sys.stderr)
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ids", nargs="*", default=list(GOALS))
    parser.add_argument("--against", type=Path)
    parser.add_argument("--seeds", type=int, default=3)
    arguments = parser.parse_args()
    checkouts = [ROOT, *filter(None, [arguments.against])]
    lines = []
    for env_id in arguments.ids:
        runs = [
            [seconds_to_goal(checkout, env_id, seed) for checkout in checkouts]
            for seed in range(arguments.seeds)
        ]
        medians = [f"{median(times):.1f}" for times in zip(*runs, strict=True)]
        lines.append([f"`{env_id}`", f"{GOALS[env_id].measure} {GOALS[env_id].value}", *medians])
    print(table(["Id", "Goal", *(f"CPU-seconds, {each.name}" for each in checkouts)], lines))


if __name__ == "__main__":
    main()
