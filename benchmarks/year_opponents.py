"""How much scripted opponents slow a batch of the arena.

Both batches play the same episodes. In the one without opponents, every seat is a learner that is
given the reference's actions, and the time to choose them is left out.

python -m benchmarks.year_opponents
"""

import argparse
import time
from typing import Any

import numpy as np

import acworld_env as acw
from acworld_env.core.batched import Seats
from acworld_env.policies import find_factory

EIGHT = {"merchant": "reference", "buyer": "reference", "merchant_0": None}


class Run:
    """One batch, whose learners play as the opponents do."""

    def __init__(self, worlds: int, days_per_step: int, opponents: Any) -> None:
        options = {"days_per_step": days_per_step, "opponents": opponents}
        self.batch = acw.make_batch("ecom-arena", worlds, copy=False, **options)
        env = acw.make("ecom-arena", days_per_step=days_per_step)
        factory: Any = find_factory("reference", env)
        observations, info = self.batch.reset(0)
        self.seconds, self._learners = 0.0, {}
        for role, agents in self.batch.agents.items():
            acting = np.ones((worlds, len(agents)), bool)
            seats = Seats(observations[role], acting, acting.copy(), info["seed"][:, None])
            self._learners[role] = factory.batched(env, agents, worlds), seats

    def step(self) -> None:
        actions = {role: act(seats) for role, (act, seats) in self._learners.items()}
        for _, seats in self._learners.values():
            seats.starting[:] = False
        start = time.process_time()
        self.batch.step(actions)
        self.seconds += time.process_time() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--worlds", type=int, default=256)
    worlds = parser.parse_args().worlds
    print("| Days in a step | World-steps a second, with none | With eight | Share |")
    print("|---" * 4 + "|")
    for days in (1, 7):
        runs, steps = (
            [Run(worlds, days, opponents) for opponents in ({}, EIGHT)],
            364 // days,
        )
        for _ in range(steps):
            for run in runs:
                run.step()
        assert runs[0].batch.digests() == runs[1].batch.digests()
        free, opposed = (worlds * steps / run.seconds for run in runs)
        print(f"| {days} | {free:,.0f} | {opposed:,.0f} | {opposed / free:.2f} |")


if __name__ == "__main__":
    main()
