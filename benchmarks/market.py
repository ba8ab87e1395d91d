"""The shared market's efficiency under each policy, and its fairness to seats."""

import argparse
from collections import Counter
from statistics import mean

from scipy.stats import chisquare

import acworld_env as acw
from acworld_env.evaluation import Interval, play

POLICIES = ("reference", "zi-constrained", "zi-unconstrained", "random")

# Gode and Sunder (1993): each buyer's values and each seller's costs, on a scale of 1 to 200, as
# read off their figures; then the efficiencies of their unconstrained and constrained traders.
GODE_SUNDER = {
    1: ((102, 97, 92, 87, 82, 77), (34, 46, 58, 70, 82, 94), 0.900, 0.999),
    2: ((117, 105, 93, 81, 69, 57), (49, 54, 59, 64, 69, 74), 0.900, 0.992),
    3: ((133, 95, 90), (90, 95, 100), 0.767, 0.990),
    4: ((180, 175, 170, 165, 160), (90, 142, 170, 190, 198), 0.488, 0.982),
}
_TRADERS_A_SIDE = 6
_LONG_PERIOD = 256


def episodes(policy, seeds, **options):
    env = acw.make("market-5x5", **options)
    for seed in range(seeds):
        play(env, policy, seed)
        yield env.results()


def generated_markets(seeds):
    print("| Policy | Efficiency | 95% interval | Units sold | Mean price | Score |")
    print("|---|--:|--:|--:|--:|--:|")
    for policy in POLICIES:
        played = list(episodes(policy, seeds))
        metrics = [results["buyer_0"].metrics for results in played]
        efficiency, sold, price = (
            Interval.of([episode[name] for episode in metrics if episode[name] is not None])
            for name in ("efficiency", "units_sold", "mean_price")
        )
        score = mean(result.score for results in played for result in results.values())
        print(
            f"| `{policy}` | {efficiency.mean:.3f} | {efficiency.low:.3f} to {efficiency.high:.3f} "
            f"| {sold.mean:.2f} | {price.mean:.1f} | {score:.2f} |"
        )


def gode_sunder_markets(seeds):
    """Each of their units is one of our traders, and their scale is mapped onto our 50 to 150."""
    print("| Market | Unconstrained | Published | Constrained | Published |\n|---|--:|--:|--:|--:|")
    for number, (values, costs, *published) in GODE_SUNDER.items():
        values, costs = (
            [50 + price / 2 for price in side] * _TRADERS_A_SIDE for side in (values, costs)
        )
        options = {
            "buyers": len(values),
            "merchants": len(costs),
            "period_steps": _LONG_PERIOD,
            "mandates": {f"buyer_{n}": {"value": value} for n, value in enumerate(values)}
            | {f"merchant_{n}": {"floor": cost} for n, cost in enumerate(costs)},
        }
        cells = []
        for policy, theirs in zip(("zi-unconstrained", "zi-constrained"), published, strict=True):
            played = episodes(policy, seeds, **options)
            cells += [mean(results["buyer_0"].metrics["efficiency"] for results in played), theirs]
        print(f"| {number} | {' | '.join(f'{cell:.3f}' for cell in cells)} |")


def contested_stock(seeds):
    """Five identical buyers bid alike for one unit, so only the order of turns can decide."""
    buyers = [f"buyer_{n}" for n in range(5)]
    mandates = {buyer: {"value": 120, "budget": 120} for buyer in buyers}
    mandates["merchant_0"] = {"floor": 80}
    wins = Counter(
        buyer
        for results in episodes("reference", seeds, merchants=1, mandates=mandates)
        for buyer in buyers
        if results[buyer].metrics["surplus"] > 0
    )
    counts = [wins[buyer] for buyer in buyers]
    print(f"Wins by seat: {counts}; chi-squared p = {chisquare(counts).pvalue:.2f}.")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=200)
    seeds = parser.parse_args().seeds
    generated_markets(seeds)
    print()
    contested_stock(seeds)
    print()
    gode_sunder_markets(max(1, seeds // 40))


if __name__ == "__main__":
    main()
