"""What each store type earns alone under the reference, and the basket that would even them out.

python -m benchmarks.year_baskets --seeds 40
"""

import argparse
from dataclasses import replace
from statistics import fmean

import acworld_env as acw
from acworld_env.scenarios.year.policies import REFERENCE, with_habits
from acworld_tasks.year.market.sectors import SECTOR_ROWS
from acworld_tasks.year.rules import BASKETS

TARGET = 250_000
"""A store's profit in a year, in yuan."""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=40)
    seeds = range(parser.parse_args().seeds)
    print("| Store type | Basket, ¥ | Profit alone, ¥k | Basket to try, ¥ |\n" + "|---" * 4 + "|")
    for name, row in SECTOR_ROWS.items():
        alone = with_habits(replace(REFERENCE, stores=(row,)))
        rows = acw.evaluate("ecom-365", alone, seeds, progress=False, days_per_step=7).rows
        profit = fmean(row["final_assets"] - row["economy_starting_cash"] for row in rows)
        fixed = fmean(episode["spent_stores"] for episode in rows)
        fitted = BASKETS[name] * (TARGET + fixed) / (profit + fixed)
        print(f"| {name} | {BASKETS[name]:g} | {profit / 1000:,.0f} | {fitted:.0f} |", flush=True)


if __name__ == "__main__":
    main()
