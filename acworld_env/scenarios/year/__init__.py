"""The shop year, `ecom-*`."""

from acworld_env.scenarios.basic_policies import BASIC_POLICIES
from acworld_env.scenarios.parts import Parts
from acworld_env.scenarios.year.flat import FLAT_DEFAULTS, flat_year
from acworld_env.scenarios.year.network import year_network
from acworld_env.scenarios.year.payoffs import PAYOFFS
from acworld_env.scenarios.year.policies import YEAR_POLICIES
from acworld_env.scenarios.year.report import year_section
from acworld_env.scenarios.year.strategies import STRATEGIES
from acworld_env.scenarios.year.text.dialect import YearDialect

PARTS = Parts(
    YEAR_POLICIES | BASIC_POLICIES,
    YearDialect,
    year_network,
    year_section,
    STRATEGIES,
    flat=flat_year,
    flat_defaults=FLAT_DEFAULTS,
    payoffs=PAYOFFS,
)
