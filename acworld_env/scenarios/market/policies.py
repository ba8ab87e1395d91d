"""The market's named strategies, as settings of one trader. Money is in cents."""

from acworld_env.core.policy import Factory
from acworld_env.scenarios.market.trader import Settings, Trader
from acworld_kernels.trade.codes import MAX_PRICE
from acworld_tasks.market.options import MAX_PERIOD_STEPS
from acworld_tasks.market.scenario import SLOTS

AT_ONCE = MAX_PERIOD_STEPS
"""A deadline that has passed when any period begins."""

BUYER: Settings = {
    "deadline": AT_ONCE,
    "opening_margin": MAX_PRICE,
    "concession": 400,  # so that the auction ends within the period
    "least_margin": 1,
    "last_margin": 800,
    "reads": SLOTS,
    "discount": 3_000,
    "lowest_guess": 8_000,
    "jumps": True,
    "rating": 5,
}
MERCHANT: Settings = {
    "deadline": 8,  # which allows for one late deal
    "least_margin": 1,
    "last_margin": 800,
    "counters": True,
}
REFERENCE = Trader(BUYER, MERCHANT)


def _zero_intelligence(least_margin: int) -> Trader:
    """Gode and Sunder's traders (1993)."""
    settings = {"randomness": 1, "least_margin": least_margin, "opening_margin": least_margin}
    return Trader({**settings, "deadline": AT_ONCE, "reads": SLOTS}, settings)


MARKET_POLICIES: dict[str, Factory] = {
    "reference": REFERENCE,
    "zi-constrained": _zero_intelligence(0),
    "zi-unconstrained": _zero_intelligence(-MAX_PRICE),
}
