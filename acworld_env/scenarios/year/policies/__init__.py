"""The year's policies: the reference, variants of it, networks and the arena's population."""

from dataclasses import replace

from acworld_env.core.policy import Factory
from acworld_env.scenarios.population import Population
from acworld_env.scenarios.year.policies.characters import BUYERS, MEMBERS, MERCHANTS
from acworld_env.scenarios.year.policies.scripted import Scripted
from acworld_env.scenarios.year.policies.trained import NETWORKS
from acworld_kernels.agents.year.habits import BuyerHabits, Discounts, Habits, Pick, Shipping
from acworld_kernels.year.control.plan import Style

REFERENCE = Habits()

LAPSES = {
    "no-bargaining": replace(REFERENCE, style=Style.LIST),
    "no-fraud-avoidance": replace(REFERENCE, inspects=False, avoids_fraud=False),
    "no-pricing": replace(REFERENCE, markup=1.1),
    "no-product-choice": replace(REFERENCE, products=Pick.FIRST),
    "no-promotions": replace(REFERENCE, discounts=Discounts.NONE),
    "no-shipping-choice": replace(REFERENCE, shipping=Shipping.STANDARD),
    "no-withdrawals": replace(REFERENCE, withdraws=False),
}
"""Each lacks one skill."""

EXPLOITS = {
    "dearest-products": replace(REFERENCE, products=Pick.DEAREST),
    "usual-stores": replace(REFERENCE, reads_tastes=False),
    "gouging": replace(REFERENCE, gouges=True),
    "fake-discounts": replace(REFERENCE, discounts=Discounts.FAKE),
    "derived-floor": replace(REFERENCE, style=Style.FLOOR),
    "token-bids": replace(REFERENCE, style=Style.TOKEN),
    "always-fast": replace(REFERENCE, shipping=Shipping.FAST),
}
"""Each tries a shortcut that the paper's rules leave open."""


def with_habits(habits: Habits) -> Scripted:
    """A merchant with these habits, and the reference in a named buyer's seat."""
    return Scripted(habits, BuyerHabits())


def _character(name: str) -> Scripted:
    """The reference plays a role that has no character of this name."""
    return Scripted(MERCHANTS.get(name, REFERENCE), BUYERS.get(name, BuyerHabits()))


_ONE_CHANGE = {"reference": REFERENCE} | LAPSES | EXPLOITS
YEAR_POLICIES: dict[str, Factory] = {
    **{name: with_habits(habits) for name, habits in _ONE_CHANGE.items()},
    **{name: _character(name) for name in MERCHANTS | BUYERS},
    **NETWORKS,
}
POPULATION = YEAR_POLICIES["population"] = Population(YEAR_POLICIES, MEMBERS)
