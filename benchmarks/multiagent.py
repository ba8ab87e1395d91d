"""The figures of docs/multi-agent.md."""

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
