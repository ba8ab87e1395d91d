"""The shared market's scripted traders."""

from typing import Any

from acworld_env.core.policy import Factory, Policy, own_generator, role_of
from acworld_env.scenarios.market.policies.reference import ReferenceBuyer, ReferenceMerchant
from acworld_env.scenarios.market.policies.zero_intelligence import RandomTrader
from acworld_env.scenarios.trade.view import TradeView


def _reference(env: Any, agent: str, seed: int) -> Policy:
    buying = role_of(env, agent).name == "buyer"
    return (ReferenceBuyer if buying else ReferenceMerchant)(TradeView(env.scenario))


def _zero_intelligence(constrained: bool) -> Factory:
    def factory(env: Any, agent: str, seed: int) -> Policy:
        return RandomTrader(TradeView(env.scenario), own_generator(agent, seed), constrained)

    return factory


MARKET_POLICIES: dict[str, Factory] = {
    "reference": _reference,
    "zi-constrained": _zero_intelligence(True),
    "zi-unconstrained": _zero_intelligence(False),
}
