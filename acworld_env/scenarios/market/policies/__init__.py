"""The shared market's scripted traders."""

from functools import partial
from typing import Any

from acworld_env.core.policy import Factory, Policy, own_generator, role_of
from acworld_env.scenarios.market.policies.reference import ReferenceBuyer, ReferenceMerchant
from acworld_env.scenarios.market.policies.zero_intelligence import RandomTrader
from acworld_env.scenarios.trade.view import TradeView


def _reference(env: Any, agent: str, seed: int) -> Policy:
    buying = role_of(env, agent).name == "buyer"
    return (ReferenceBuyer if buying else ReferenceMerchant)(TradeView(env.scenario))


def _zero_intelligence(env: Any, agent: str, seed: int, constrained: bool) -> Policy:
    return RandomTrader(TradeView(env.scenario), own_generator(agent, seed), constrained)


MARKET_POLICIES: dict[str, Factory] = {
    "reference": _reference,
    "zi-constrained": partial(_zero_intelligence, constrained=True),
    "zi-unconstrained": partial(_zero_intelligence, constrained=False),
}
