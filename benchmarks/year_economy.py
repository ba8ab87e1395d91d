"""What the reference earns as each field of the economy moves, and what drawing them costs.

python -m benchmarks.year_economy            earnings, paired with the default economy
python -m benchmarks.year_economy --speed    a batch with drawn economies and pooled markets
"""

import argparse
from statistics import median
from typing import Any

import numpy as np

import acworld_env as acw
from acworld_env.evaluation import Evaluation, speed
from acworld_kernels.year.market import DAYS

SETTINGS = {
    "starting_cash": (50_000, 400_000),
    "commission": (0, 0.1),
    "cheat_share": (0, 0.7),
    "return_scale": (0.5, 2),
    "demand_scale": (0.5, 2),
    "demand_noise": (0.5, 1.5),
    "cost_scale": (0.8, 1.2),
    "lead_time_scale": (0.5, 3),
}
RANGES = SETTINGS | {"starting_cash": (50_000, 200_000), "lead_time_scale": (0.5, 1.5)}


def print_earnings(seeds: int) -> None:
    def play(**economy: float) -> Evaluation:
        rows = acw.evaluate("ecom-365", seeds=range(seeds), progress=False, economy=economy).rows
        gains = [row | {"gain": row["final_assets"] - row["economy_starting_cash"]} for row in rows]
        return Evaluation(gains, ("gain",))

    usual = play()
    print(f"By default the reference gains ¥{usual.summary()['gain'].mean / 1000:,.0f}k.\n")
    print("| Field | Value | Change in the gain, ¥k (95%) | Value | Change |\n" + "|---" * 5 + "|")
    for name, values in SETTINGS.items():
        cells = [f"`{name}`"]
        for value in values:
            gap = play(**{name: value}).compare(usual)["gain"]
            mean, low, high = (f"{yuan / 1000:+,.0f}" for yuan in (gap.mean, gap.low, gap.high))
            cells += [f"{value:,}", f"{mean} ({low} to {high})"]
        print(f"| {' | '.join(cells)} |", flush=True)


def recorded_years(worlds: int = 256, **options: Any) -> speed.Script:
    """The reference's actions in each world's own economy and market."""
    batch = acw.make_batch("ecom-365", worlds, threads=1, copy=False, **options)
    env = acw.make("ecom-365", **options)
    acts = [acw.policy("reference", env, "merchant_0", seed) for seed in range(worlds)]
    (observations, _), steps = batch.reset(seed=0), []
    for _ in range(DAYS):
        tables = observations["merchant"]
        actions = [
            [act({key: table[world, 0] for key, table in tables.items()})]
            for world, act in enumerate(acts)
        ]
        steps.append({"merchant": np.array(actions, np.int8)})
        observations, *_ = batch.step(steps[-1])
    return speed.Script(batch, 0, steps)


def print_speed(rounds: int) -> None:
    plain = recorded_years(market_seed=0)
    lean = acw.Predicate("lean_stock", lambda facts: facts["status"]["stock"] < 1.5)
    options = {"market_seed": 0, "predicates": [lean], "reward": {"profit": 1, lean.name: 0.2}}
    judged = acw.make_batch("ecom-365", plain.batch.worlds, copy=False, **options)
    for name, script in {
        "Drawn economies and pooled markets": recorded_years(economy=RANGES),
        "A predicate of one's own": speed.Script(judged, 0, plain.steps),
    }.items():
        low, *_, high = shares = sorted(
            speed.rate(script) / speed.rate(plain) for _ in range(rounds)
        )
        print(f"{name}: {median(shares):.2f} of a plain batch's speed ({low:.2f} to {high:.2f})")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=50)
    parser.add_argument("--speed", action="store_true")
    arguments = parser.parse_args()
    if arguments.speed:
        print_speed(rounds=7)
    else:
        print_earnings(arguments.seeds)
