"""Make the weights of `policy("trained")`: copy the reference, and then improve on it with PPO."""

import argparse
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

import acworld_env as acw
from acworld_env.learning.acting import Networks
from acworld_env.learning.networks import make_networks
from acworld_env.learning.ppo import WEEKLY, Progress, Teacher, train
from acworld_env.learning.saved import Recipe, save_policy

YEAR, WORLDS, WIDTH = "ecom-365", 128, 32
OPTIONS = {"days_per_step": 7, "reward": "profit"}
CLONING = replace(WEEKLY, horizon=18, minibatch=1, epochs=4, lr=1e-2, ent_coef=0.25)
"""The entropy bonus keeps some probability on actions that the reference never takes."""
FINE_TUNING = replace(WEEKLY, horizon=18, minibatch=1, epochs=2, lr=4e-3, ent_coef=1e-3)
CURRICULUM = ((14, 6_000), (365, 10_000))
"""Days in an episode, and steps. Short episodes come first, as stores and products are chosen at
the start."""


def reference_teacher(env: Any) -> Teacher:
    merchants: dict[int, Any] = {}

    def teach(observations: Any, info: dict[str, Any]) -> dict[str, Any]:
        actions = []
        for world, finished in enumerate(info["finished"]):
            if world not in merchants:
                merchants[world] = acw.policy("reference", env, "merchant_0")
            act = merchants.pop(world) if finished else merchants[world]
            actions.append(
                [act({key: table[world, 0] for key, table in observations["merchant"].items()})]
            )
        return {"merchant": np.array(actions)}

    return teach


def copy_reference(networks: Networks) -> None:
    for seed, (days, steps) in enumerate(CURRICULUM, start=1):
        batch = acw.make_batch(YEAR, WORLDS // 2, copy=False, days=days, **OPTIONS)
        teacher = reference_teacher(acw.make(YEAR, days=days, **OPTIONS))
        for _ in train(batch, networks, steps, CLONING, seed=seed, teacher=teacher):
            pass


def save(networks: Networks, path: Path) -> None:
    save_policy(path, Recipe.of(YEAR, OPTIONS, WIDTH), {"merchant": networks["merchant"].arrays()})


def follow(updates: Iterable[Progress], networks: Networks, path: Path) -> None:
    assets = []
    for progress in updates:
        assets += progress.outcomes["merchant"]["final_assets"]
        if len(assets) >= 4 * WORLDS:
            print(f"{progress.steps:>9,} steps: final assets {np.mean(assets):,.0f}", flush=True)
            assets.clear()
            save(networks, path)
    save(networks, path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("weights", type=Path, help="the .npz file to write, now and then")
    parser.add_argument("--steps", type=int, default=400_000, help="weeks of play for PPO")
    arguments = parser.parse_args()
    networks = make_networks(acw.make(YEAR, **OPTIONS), width=WIDTH)
    save(networks, arguments.weights)
    copy_reference(networks)
    batch = acw.make_batch(YEAR, WORLDS, copy=False, **OPTIONS)
    updates = train(batch, networks, arguments.steps, FINE_TUNING)
    follow(updates, networks, arguments.weights)


if __name__ == "__main__":
    main()
