"""The cost of a batched agent-step as the market grows, and the cost of scripted opponents."""

import time
from statistics import median

import acworld_env as acw

AGENTS = 2_560
SIZES = (5, 20, 100)
_STEPS = 130  # two episodes, with their resets
_ROUNDS = 5


def microseconds(size, opponents=None):
    worlds = round(AGENTS / (2 * size))
    options = {"buyers": size, "merchants": size, "opponents": opponents or {}}
    batch = acw.make_batch("market-5x5", worlds, copy=False, **options)
    batch.reset(seed=0)
    actions, rounds = [], []
    for _ in range(_STEPS):
        actions.append(batch.sample())
        batch.step(actions[-1])
    for _ in range(_ROUNDS):
        batch.reset(seed=0)
        start = time.process_time()
        for action in actions:
            batch.step(action)
        rounds.append((time.process_time() - start) * 1e6 / (_STEPS * worlds * 2 * size))
    return worlds, median(rounds)


if __name__ == "__main__":
    print("| Market | Worlds | Microseconds an agent-step |\n|---|--:|--:|")
    for size in SIZES:
        worlds, cost = microseconds(size)
        print(f"| {size} by {size} | {worlds} | {cost:.2f} |")
    for policy in ("reference", "population"):
        nine = {"buyer": policy, "merchant": policy, "buyer_0": None}
        share = median(microseconds(5)[1] / microseconds(5, nine)[1] for _ in range(3))
        print(
            f"With nine `{policy}` opponents, a batch runs at {share:.2f} of its speed with none."
        )
