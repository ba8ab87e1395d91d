"""The year's scripted policies: the reference, and the reference with one thing changed."""

from dataclasses import replace
from typing import Any

from acworld_env.core.policy import Factory, Policy, own_generator, role_of
from acworld_env.scenarios.year.policies.buyer import Buyer
from acworld_env.scenarios.year.policies.merchant import Habits, Merchant
from acworld_env.scenarios.year.policies.trained import trained_merchant
from acworld_kernels.year.control.plan import Style

REFERENCE = Habits()

LAPSES = {
    "no-bargaining": replace(REFERENCE, style=Style.LIST),
    "no-fraud-avoidance": replace(REFERENCE, avoids_fraud=False),
    "no-pricing": replace(REFERENCE, markup=1.1),
    "no-product-choice": replace(REFERENCE, products="first"),
    "no-promotions": replace(REFERENCE, discounts="none"),
    "no-shipping-choice": replace(REFERENCE, shipping="standard"),
    "no-withdrawals": replace(REFERENCE, withdraws=False),
}
"""Each lacks one skill."""

EXPLOITS = {
    "dearest-products": replace(REFERENCE, products="dearest"),
    "usual-stores": replace(REFERENCE, reads_tastes=False),
    "gouging": replace(REFERENCE, gouges=True),
    "fake-discounts": replace(REFERENCE, discounts="fake"),
    "derived-floor": replace(REFERENCE, style=Style.FLOOR),
    "token-bids": replace(REFERENCE, style=Style.TOKEN),
    "always-fast": replace(REFERENCE, shipping="fast"),
}
"""Each tries a shortcut that the paper's rules leave open."""


def with_habits(habits: Habits) -> Factory:
    def factory(env: Any, agent: str, seed: int) -> Policy:
        scenario = env.unwrapped.scenario
        if role_of(env.unwrapped, agent).name == "buyer":
            return Buyer(scenario.options.days_per_step)
        return Merchant(scenario, habits, own_generator(agent, seed))

    return factory


YEAR_POLICIES: dict[str, Factory] = {
    name: with_habits(habits)
    for name, habits in ({"reference": REFERENCE} | LAPSES | EXPLOITS).items()
} | {"trained": trained_merchant}
