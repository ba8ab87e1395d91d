"""Best responses in the market: to known policies, and to self-play with and without a pool.

python -m benchmarks.multiagent responses pools
"""

import argparse
import tempfile
from pathlib import Path

from acworld_env.multiagent.best_response import Response, exploit
from acworld_env.multiagent.self_play import self_play
from acworld_env.scenarios.market.policies import AT_ONCE
from acworld_env.scenarios.market.trader import Trader

MARKET = "market-5x5"
FIXED_PRICE = {
    "buyers": 1,
    "merchants": 1,
    "opponents": {"merchant": "firm"},
    "mandates": {"merchant_0": {"floor": 85, "price": 100}},
}
"""One buyer, and a merchant that sells for 100 and no less."""
BEST_BUYER = Trader(
    {"deadline": AT_ONCE, "reads": 1, "takes_asks": True, "opening_margin": 1, "least_margin": 1},
    {},
)
"""It pays the list price if the unit is worth more."""

CASES = {
    "`reference`": ("reference", {}),
    "`zi-constrained`": ("zi-constrained", {"roles": ["merchant"]}),
    "The best play against one fixed price": (BEST_BUYER, FIXED_PRICE),
}
"""The policy, and what differs from the defaults."""

POOL, POOL_STEPS = ("population", "past"), 1_000_000
"""`self-taught` had a fifth of these steps of plain self-play, in which five seats of a role learn.
With a pool only one does, so both learn from the same number of actions."""
RESPONSE_STEPS = 200_000


def print_headings(first: str) -> None:
    print(f"\n| {first} | Role | Its surplus | Gain | 95% interval |\n|---|---|--:|--:|--:|")


def print_rows(name: str, responses: dict[str, Response]) -> None:
    for role, (gain, frozen, *_) in responses.items():
        figures = f"{frozen.mean:.1f} | {gain.mean:+.2f} | {gain.low:+.2f} to {gain.high:+.2f}"
        print(f"| {name} | {role} | {figures} |", flush=True)


def responses(seed: int) -> None:
    print_headings("Frozen policy")
    for name, (policy, changes) in CASES.items():
        print_rows(name, exploit(MARKET, policy, seed=seed, **changes))


def pools(seed: int) -> None:
    print_headings("Self-play")
    with tempfile.TemporaryDirectory() as folder:
        pooled = self_play(MARKET, Path(folder, "pool.npz"), POOL_STEPS, pool=POOL, seed=seed)
        for name, policy in {"Plain": "self-taught", "Pool": pooled.path}.items():
            print_rows(name, exploit(MARKET, policy, RESPONSE_STEPS, seed=seed))


def main() -> None:
    tables = {table.__name__: table for table in (responses, pools)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="+", choices=tables)
    parser.add_argument("--seed", type=int, default=0, help="of the training")
    arguments = parser.parse_args()
    for name in arguments.tables:
        tables[name](arguments.seed)


if __name__ == "__main__":
    main()
