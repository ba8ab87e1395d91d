"""The record of a scenario on the trade engine."""

from collections.abc import Mapping
from typing import Any

from acworld_env.core.policy import Factory
from acworld_env.core.spaces import Observation
from acworld_env.scenarios.basic_policies import BASIC_POLICIES
from acworld_env.scenarios.parts import Parts
from acworld_env.scenarios.strategies import StrategyFamily
from acworld_env.scenarios.trade.report import trade_section
from acworld_env.scenarios.trade.text.dialect import TradeDialect
from acworld_tasks.scenario import Role
from acworld_tasks.trade.scenario import TradeScenario


def trade_network(scenario: TradeScenario, role: Role, blank: Observation, width: int) -> Any:
    from acworld_env.scenarios.trade.network import TradeNetwork

    return TradeNetwork(scenario, blank, width)


def trade_parts(
    policies: Mapping[str, Factory], dialect: type[TradeDialect], strategies: StrategyFamily
) -> Parts:
    return Parts({**policies, **BASIC_POLICIES}, dialect, trade_network, trade_section, strategies)
