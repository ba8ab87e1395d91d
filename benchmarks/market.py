"""The shared market's efficiency under each policy and economy, and its fairness to seats."""

import argparse
from collections import Counter
from statistics import mean

from scipy.stats import chisquare

import acworld_env as acw
from acworld_env.evaluation import Interval
from acworld_env.scenarios.market.policies import MEMBERS
from acworld_env.scenarios.market.strategies import strategy

DEAREST_FIRST = strategy(
    {"buyer": ["buyer"], "merchant": ["merchant"]},
    {
        "buyer": ["bids its value", "dearest first"],
        "merchant": ["accepts at once", "never counters"],
    },
)
POLICIES = {
    f"`{name}`": name for name in ("reference", "zi-constrained", "zi-unconstrained", "random")
} | {"Dearest first": DEAREST_FIRST.players}
ECONOMIES = {
    "lowest_value": (40, 100),
    "highest_value": (120, 180),
    "lowest_floor": (20, 80),
    "highest_floor": (110, 150),
}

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
    """A row for each agent and seed."""
    return acw.evaluate("market-5x5", policy, range(seeds), progress=False, **options).rows


def average(rows, column, agents=""):
    chosen = (row[column] for row in rows if row["agent"].startswith(agents))
    return mean(value for value in chosen if value is not None)


def generated_markets(seeds):
    print("| Policy | Efficiency | 95% interval | Units sold | Mean price | Score | Return |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    for name, policy in POLICIES.items():
        rows = episodes(policy, seeds)
        once = [row["efficiency"] for row in rows if row["agent"] == "buyer_0"]
        efficiency = Interval.of([value for value in once if value is not None])
        print(
            f"| {name} | {efficiency.mean:.3f} | {efficiency.low:.3f} to {efficiency.high:.3f} "
            f"| {average(rows, 'units_sold'):.2f} | {average(rows, 'mean_price'):.1f} "
            f"| {average(rows, 'score'):.2f} | {average(rows, 'return'):.2f} |"
        )


def members(seeds):
    """One role plays a member, and the other the reference."""
    print(
        "| Policy | Buyer's surplus | Price | Merchant's surplus | Price |\n|---|--:|--:|--:|--:|"
    )
    for name in dict.fromkeys(
        n for role in MEMBERS.values() for names in role.values() for n in names
    ):
        cells = []
        for role in MEMBERS:
            rows = episodes(dict.fromkeys(MEMBERS, "reference") | {role: name}, seeds)
            cells += [average(rows, "surplus", role), average(rows, "mean_price")]
        print(f"| `{name}` | {' | '.join(f'{cell:.1f}' for cell in cells)} |")


def economies(seeds):
    print(
        "| Economy | Buyer's surplus | Merchant's surplus | Units sold | Mean price | Efficiency |"
    )
    print("|---|--:|--:|--:|--:|--:|")
    for economy in [{}, *({field: value} for field in ECONOMIES for value in ECONOMIES[field])]:
        rows = episodes("reference", seeds, economy=economy)
        name = "".join(f"`{field}` {value}" for field, value in economy.items()) or "Default"
        print(
            f"| {name} | {average(rows, 'surplus', 'buyer'):.1f} "
            f"| {average(rows, 'surplus', 'merchant'):.1f} | {average(rows, 'units_sold'):.2f} "
            f"| {average(rows, 'mean_price'):.1f} | {average(rows, 'efficiency'):.3f} |"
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
            cells += [average(episodes(policy, seeds, **options), "efficiency"), theirs]
        print(f"| {number} | {' | '.join(f'{cell:.3f}' for cell in cells)} |")


def contested_stock(seeds):
    """Five identical buyers bid alike for one unit, so only the order of turns can decide."""
    buyers = [f"buyer_{n}" for n in range(5)]
    mandates = {buyer: {"value": 120, "budget": 120} for buyer in buyers}
    mandates["merchant_0"] = {"floor": 80}
    rows = episodes("reference", seeds, merchants=1, mandates=mandates)
    wins = Counter(row["agent"] for row in rows if row["surplus"] > 0)
    counts = [wins[buyer] for buyer in buyers]
    print(f"Wins by seat: {counts}; chi-squared p = {chisquare(counts).pvalue:.2f}.")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=200)
    seeds = parser.parse_args().seeds
    for table in (generated_markets, members, economies, contested_stock):
        table(seeds)
        print()
    gode_sunder_markets(max(1, seeds // 40))


if __name__ == "__main__":
    main()
