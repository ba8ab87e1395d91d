"""How rivals share the year's customers.

python -m benchmarks.year_arena --seeds 20
"""

import argparse
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

import acworld_env as acw
from acworld_env.scenarios.year.policies import REFERENCE, with_habits

ALIKE = replace(REFERENCE, stores=(1, 4, 6, 11), markup=1.2)


def first_charges(markup: float) -> Any:
    own = with_habits(replace(ALIKE, markup=markup))
    return {"merchant": with_habits(ALIKE), "merchant_0": own, "buyer": "reference"}


def units_shipped(policy: Any, merchants: int, seeds: int) -> NDArray[np.float64]:
    """Each merchant's mean."""
    played = acw.evaluate("ecom-arena", policy, range(seeds), progress=False, merchants=merchants)
    units = [row["units_shipped"] for row in played.where(role="merchant").rows]
    means: NDArray[np.float64] = np.reshape(units, (seeds, merchants)).mean(axis=0)
    return means


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=20)
    seeds = parser.parse_args().seeds
    print("| Merchants | Units sold, all in the same stores | Each choosing its own |")
    print("|---|---|---|")
    for merchants in (1, 2, 3, 6):
        totals = [
            units_shipped(policy, merchants, seeds).sum()
            for policy in (with_habits(ALIKE), "reference")
        ]
        print(f"| {merchants} | {totals[0]:,.0f} | {totals[1]:,.0f} |", flush=True)
    print(
        "\n| Its price, where two rivals charge 1.2 | A merchant's share of the units |\n|---|---|"
    )
    for markup in (1.3, 1.2, 1.1, 1.0):
        units = units_shipped(first_charges(markup), 3, seeds)
        print(f"| {markup} | {units[0] / units.sum():.0%} |", flush=True)


if __name__ == "__main__":
    main()
