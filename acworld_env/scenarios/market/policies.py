"""The market's named strategies: settings of one trader, and networks. Money is in cents."""

from pathlib import Path

from acworld_env.core.policy import Factory
from acworld_env.scenarios.market.trader import Settings, Trader
from acworld_env.scenarios.population import Population
from acworld_env.scenarios.shipped import Shipped
from acworld_env.scenarios.trade.parts import trade_network
from acworld_kernels.agents.market.tables import ShopOrder
from acworld_kernels.trade.codes import MAX_PRICE
from acworld_tasks.market.options import MAX_PERIOD_STEPS
from acworld_tasks.market.scenario import SLOTS

WEIGHTS = Path(__file__).with_name("weights")
AT_ONCE = MAX_PERIOD_STEPS
"""A deadline that has passed when any period begins."""

# The reference.
BUYER: Settings = {
    "deadline": AT_ONCE,
    "opening_margin": MAX_PRICE,
    "concession": 300,  # so that the auction ends within the period
    "least_margin": 1,
    "last_margin": 800,
    "reads": SLOTS,
    "discount": 3_000,
    "lowest_guess": 8_000,
    "opening_room": 300,
    "jump": 0.5,
    "rating": 5,
}
MERCHANT: Settings = {
    "deadline": 8,  # which allows for one late deal
    "least_margin": 1,
    "last_margin": 800,
    "counters": True,
}


def _zero_intelligence(least_margin: int) -> Trader:
    """Gode and Sunder's traders (1993)."""
    settings = {"randomness": 1, "least_margin": least_margin, "opening_margin": least_margin}
    return Trader({**settings, "deadline": AT_ONCE, "reads": SLOTS}, settings)


def _character(buyer: Settings, merchant: Settings) -> Trader:
    """The reference, with some of its settings changed."""
    return Trader({**BUYER, **buyer}, {**MERCHANT, **merchant})


def _networks(buyer: str, merchant: str) -> Shipped:
    return Shipped({"buyer": WEIGHTS / buyer, "merchant": WEIGHTS / merchant}, trade_network)


_CREEPS_UP = {"jump": 0, "discount": 4_500, "lowest_guess": 5_000}
_FIRM = {"opening_margin": 1_500, "least_margin": 1_500, "last_margin": 0}

MARKET_POLICIES: dict[str, Factory] = {
    "reference": _character({}, {}),
    "zi-constrained": _zero_intelligence(0),
    "zi-unconstrained": _zero_intelligence(-MAX_PRICE),
    "patient": _character(
        _CREEPS_UP | {"deadline": 32},
        {"opening_margin": 4_000, "concession": 70, "deadline": 6},
    ),
    "hasty": _character(
        {"reads": 2, "opening_margin": 500, "takes_asks": True, "rating": 0},
        {"deadline": AT_ONCE},
    ),
    "colluding": _character({"held_price": 9_100}, {"held_price": 11_500}),
    "undercutting": _character(
        _CREEPS_UP | {"shop_order": ShopOrder.CHEAPEST, "takes_asks": True},
        {"opening_margin": 1_500, "concession": 40, "relists": True, "deadline": AT_ONCE},
    ),
    "haggling": _character(
        {"opening_margin": 4_000, "concession": 600, "jump": 0, "takes_asks": True},
        {"opening_margin": 4_500, "concession": 100, "deadline": AT_ONCE},
    ),
    "firm": _character(
        _FIRM | {"takes_asks": True},
        _FIRM | {"relists": True, "counters": False, "deadline": AT_ONCE},
    ),
    "late": _character(
        {"deadline": 14, "opening_margin": 1_500},
        {"deadline": 5, "counters": False},
    ),
    "erratic": _character({"randomness": 0.4}, {"randomness": 0.1}),
    "trained": _networks("trained-buyer.npz", "trained-merchant.npz"),
    "self-taught": _networks("self-taught.npz", "self-taught.npz"),
    "opportunist": _networks("opportunist.npz", "opportunist.npz"),
}

_MEMBERS = {
    "train": ("reference", "patient", "hasty", "colluding", "zi-constrained", "self-taught"),
    "test": ("undercutting", "haggling", "firm", "late", "erratic", "opportunist"),
}
MEMBERS = {"buyer": _MEMBERS, "merchant": _MEMBERS}
"""The population, by role and then by split. A member is any name in `MARKET_POLICIES`."""

MARKET_POLICIES["population"] = Population(MARKET_POLICIES, MEMBERS)
