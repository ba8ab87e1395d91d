"""Ten million random steps over all ids, under bounds checks: `make soak`.

Half the worlds keep to their masks and half ignore them. It fails unless money and stock
balance throughout, and prints how much memory grew.
"""

import argparse
import resource
from pathlib import Path

import numba
import numpy as np

import acworld_env as acw

WORLDS, LEVELS = 256, 256
CHECK_EVERY = 8


def megabytes() -> float:
    """Resident now, on Linux. A peak would hide growth behind an earlier id's."""
    return int(Path("/proc/self/statm").read_text().split()[1]) * resource.getpagesize() / 1e6


def soak(env_id: str, steps: int) -> tuple[int, float]:
    """The episodes finished, and how much memory grew after the first tenth."""
    pool = {"levels": LEVELS} if acw.capabilities(env_id) else {}
    batch, rng = acw.make_batch(env_id, WORLDS, copy=False, **pool), np.random.default_rng(0)
    tables, episodes, settled = batch._simulation.worlds.tables, 0, 0.0
    batch.reset(seed=0)
    rounds = -(-steps // WORLDS)
    for step in range(rounds):
        actions = batch.sample()
        for role, chosen in actions.items():
            chosen[::2] = rng.random(chosen[::2].shape) * batch.action_space(role).nvec
        *_, info = batch.step(actions)
        episodes += int(info["finished"].sum())
        if step % CHECK_EVERY == 0:
            units = tables["stocks"]["units"]
            assert not tables["accounts"]["balance"].sum(axis=1).any(), f"{env_id}: money"
            assert not units.sum(axis=2).any() and units[..., 1:].min() >= 0, f"{env_id}: stock"
        if step == rounds // 10:
            settled = megabytes()
    return episodes, megabytes() - settled


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=10_000_000)
    steps = -(-parser.parse_args().steps // len(acw.ids()))
    if not numba.config.BOUNDSCHECK:
        parser.error("set NUMBA_BOUNDSCHECK=1")
    print("| Id | Steps | Episodes | Growth of memory, MB |\n|---|---|---|---|")
    for env_id in acw.ids():
        episodes, growth = soak(env_id, steps)
        print(f"| `{env_id}` | {steps:,} | {episodes:,} | {growth:.1f} |", flush=True)


if __name__ == "__main__":
    main()
