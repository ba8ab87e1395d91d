"""The one record through which a scenario offers its policies, tools, network and report."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from acworld_env.core.env import CommerceEnv
from acworld_env.core.policy import Factory
from acworld_env.core.spaces import Observation
from acworld_env.report.section import Reporter
from acworld_env.scenarios.network import Architecture
from acworld_env.scenarios.strategies import StrategyFamily
from acworld_env.text.dialect import Dialect, Voice
from acworld_tasks.scenario import Role


@dataclass(frozen=True)
class Parts:
    policies: Mapping[str, Factory]
    """Its built-in policies, by name."""
    dialect: Callable[[CommerceEnv, Voice | None], Dialect]
    """Its text tools."""
    network: Callable[[Any, Role, Observation, int], Architecture]
    """Takes the scenario, a role, one blank observation and a width."""
    report: Reporter
    strategies: StrategyFamily | None = None
    """What `acworld audit` searches among."""
