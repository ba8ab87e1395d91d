"""Best responses in the market: to a weak policy, to the reference, and to the best play."""

from acworld_env.multiagent.best_response import exploit
from acworld_env.scenarios.market.policies import AT_ONCE
from acworld_env.scenarios.market.trader import Trader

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
    "`zi-constrained`": ("zi-constrained", "merchant", 300_000, {}),
    "`reference`": ("reference", "buyer", 600_000, {}),
    "The best play against one fixed price": (BEST_BUYER, "buyer", 100_000, FIXED_PRICE),
}
"""The policy, the role that responds, its steps of training, and the options."""

if __name__ == "__main__":
    print("| Frozen policy | Role | Steps | Its surplus | Gain | 95% interval |")
    print("|---|---|--:|--:|--:|--:|")
    for name, (policy, role, steps, options) in CASES.items():
        gain, frozen, *_ = exploit("market-5x5", policy, steps, roles=[role], **options)[role]
        figures = f"{frozen.mean:.1f} | {gain.mean:+.2f} | {gain.low:+.2f} to {gain.high:+.2f}"
        print(f"| {name} | {role} | {steps:,} | {figures} |", flush=True)
