"""The year's flat views. Merchants and named buyers have the same spaces."""

from acworld_env.core.flat import FlatRole, feature_count
from acworld_kernels.flat.year.buyer import FLAT_BUYER
from acworld_kernels.flat.year.merchant import FLAT_MERCHANT
from acworld_kernels.flat.year.tables import HEADS
from acworld_tasks.scenario import Role
from acworld_tasks.year.scenario import YearScenario
from acworld_tasks.year.shared import layout

FLAT_DEFAULTS = {"days_per_step": 7}


def flat_year(scenario: YearScenario, role: Role) -> FlatRole:
    if role.name == "buyer":
        return FlatRole(FLAT_BUYER, HEADS, size=feature_count(FLAT_MERCHANT))
    constants = {"layout": layout(scenario.options.slots)}
    return FlatRole(FLAT_MERCHANT, HEADS, {"openings": 1}, constants)
