"""The market's flat view, which is the same for buyers and merchants."""

from acworld_env.core.flat import FlatRole
from acworld_env.scenarios.market.trader import public_layout
from acworld_kernels.flat.market import FLAT_TRADER, HEADS
from acworld_tasks.market.scenario import MarketScenario
from acworld_tasks.scenario import Role


def flat_market(scenario: MarketScenario, role: Role) -> FlatRole:
    shops = 1 + scenario.seats if role.name == "buyer" else 1
    memory = {"memory": 1, "shops": shops, "tactics": 1, "ranking": 1}
    return FlatRole(FLAT_TRADER, HEADS, memory, {"layout": public_layout(scenario)})
