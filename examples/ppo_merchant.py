"""Train a lone merchant, as `trained` began: copy the reference, and improve on it with PPO."""

import argparse
from collections.abc import Mapping
from pathlib import Path

from acworld_env.multiagent.self_play import self_play


def show(steps: int, gains: Mapping[str, float]) -> None:
    if gains:
        print(f"{steps:>9,} steps: a year's gain is {gains['merchant']:,.0f}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("weights", type=Path, help="the .npz file to write, now and then")
    parser.add_argument("--steps", type=int, default=400_000, help="weeks of play for PPO")
    arguments = parser.parse_args()
    self_play("ecom-365", arguments.weights, arguments.steps, start="reference", on_progress=show)


if __name__ == "__main__":
    main()
