"""The shop year, `ecom-*`."""

from typing import Any

from acworld_env.core.spaces import Observation
from acworld_env.scenarios.basic_policies import BASIC_POLICIES
from acworld_env.scenarios.parts import Parts
from acworld_env.scenarios.year.flat import FLAT_DEFAULTS, flat_year
from acworld_env.scenarios.year.payoffs import PAYOFFS
from acworld_env.scenarios.year.policies import YEAR_POLICIES
from acworld_env.scenarios.year.report import year_section
from acworld_env.scenarios.year.strategies import STRATEGIES
from acworld_env.scenarios.year.text.dialect import YearDialect
from acworld_tasks.scenario import Role
from acworld_tasks.year.scenario import YearScenario


def _network(scenario: YearScenario, role: Role, blank: Observation, width: int) -> Any:
    from acworld_env.scenarios.network import FlatNetwork
    from acworld_env.scenarios.year.network import YearNetwork

    if role.name == "merchant":
        return YearNetwork(scenario, blank, width)
    return FlatNetwork(role.heads, blank, width)


PARTS = Parts(
    YEAR_POLICIES | BASIC_POLICIES,
    YearDialect,
    _network,
    year_section,
    STRATEGIES,
    flat=flat_year,
    flat_defaults=FLAT_DEFAULTS,
    payoffs=PAYOFFS,
)
