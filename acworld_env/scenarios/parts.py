"""The one record through which a scenario offers its policies, tools, network and report."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, NoReturn

from acworld_env.core.env import CommerceEnv
from acworld_env.core.flat import Flattening
from acworld_env.core.policy import Factory
from acworld_env.core.spaces import Observation
from acworld_env.report.section import Reporter
from acworld_env.scenarios.network import Architecture
from acworld_env.scenarios.payoffs import SCORES, Payoffs
from acworld_env.scenarios.strategies import StrategyFamily
from acworld_env.text.dialect import Dialect, Voice
from acworld_tasks.scenario import Role


def no_flat_view(scenario: Any, role: Role) -> NoReturn:
    raise ValueError(
        "this id has no flat view: its tasks test which of many things an agent reads and acts "
        "on, and a view with a few fixed choices would have to decide that itself. flat=True "
        "works for the ecom-* ids, market-5x5 and task-negotiation"
    )


@dataclass(frozen=True)
class Parts:
    policies: Mapping[str, Factory]
    """Its built-in policies, by name."""
    dialect: Callable[[CommerceEnv, Voice | None], Dialect]
    """Its text tools."""
    network: Callable[[Any, Role, Observation, int], Architecture]
    """Takes the scenario, a role, one blank observation and a width."""
    report: Reporter
    strategies: StrategyFamily
    """What `acworld audit` searches among."""
    flat: Flattening = no_flat_view
    flat_defaults: Mapping[str, Any] = field(default_factory=dict)
    """The options whose defaults differ under `flat=True`."""
    payoffs: Payoffs = SCORES
    """What `acworld league` and `acworld exploit` compare."""
