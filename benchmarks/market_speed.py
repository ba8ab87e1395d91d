"""The cost of a batched agent-step as the market grows. One compiled engine serves every size."""

import time
from statistics import median

import acworld_env as acw

AGENTS = 2_560
SIZES = (5, 20, 100)
_STEPS = 130  # two episodes, with their resets
_ROUNDS = 5


def microseconds(size):
    worlds = round(AGENTS / (2 * size))
    batch = acw.make_batch("market-5x5", worlds, copy=False, buyers=size, merchants=size)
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
