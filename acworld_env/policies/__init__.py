"""Scripted policies. Each sees nothing but its own observations."""

import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Any

from acworld_env.factories import Factory, Policy
from acworld_env.learning.saved import SavedPolicy, load_policy
from acworld_env.policies.basic import idle, random
from acworld_env.policies.catalog import CATALOG_POLICIES
from acworld_env.policies.market import MARKET_POLICIES
from acworld_env.policies.tasks import TASK_POLICIES
from acworld_env.policies.trained import trained
from acworld_env.policies.year import YEAR_POLICIES
from acworld_env.simulation import check_seed
from acworld_tasks.advice import suggestion
from acworld_tasks.capabilities.scenario import TaskScenario
from acworld_tasks.catalog.scenario import CatalogScenario
from acworld_tasks.market.scenario import MarketScenario
from acworld_tasks.scenario import Scenario
from acworld_tasks.year.scenario import YearScenario

__all__ = ["Factory", "Policy", "policy", "policy_factories", "saved_policy"]

_BY_SCENARIO: dict[type, dict[str, Factory]] = {
    MarketScenario: MARKET_POLICIES,
    CatalogScenario: CATALOG_POLICIES,
    TaskScenario: TASK_POLICIES,
    YearScenario: YEAR_POLICIES | {"trained": trained},
}


def policy_factories(scenario: Scenario[Any]) -> dict[str, Factory]:
    own = next(it for kind, it in _BY_SCENARIO.items() if isinstance(scenario, kind))
    return own | {"random": random, "idle": idle}


def saved_policy(name: str | Path) -> SavedPolicy | None:
    """What a checkpoint's path stands for. A built-in policy's name is never taken for a path."""
    built_in = {"random", "idle"}.union(*_BY_SCENARIO.values())
    if name in built_in or not (Path(name).exists() or len(Path(name).parts) > 1):
        return None
    return load_policy(Path(name))


def _from_factory(factory: Callable[..., Any], env: Any, agent: str, seed: int) -> Policy:
    named = f"the policy factory {getattr(factory, '__name__', type(factory).__name__)}"
    try:
        inspect.signature(factory).bind(env, agent, seed)
    except TypeError:
        advice = "wrap a plain policy as `lambda env, agent, seed: policy`"
        raise ValueError(f"{named} must take (env, agent, seed); {advice}") from None
    made: Policy = factory(env, agent, seed)
    if not callable(made):
        wanted = "a function from an observation to an action"
        raise ValueError(f"{named} must return {wanted}, not {type(made).__name__}")
    return made


def policy(name: str | Path | Callable[..., Any], env: Any, agent: str, seed: int = 0) -> Policy:
    """A function from one agent's observations to its actions. Make a new one for each episode.

    `name` is "reference", "random", "idle" or another that the id's page lists, a checkpoint's
    path, or a factory `(env, agent, seed) -> policy`.
    """
    seed = check_seed(seed)
    if callable(name):
        return _from_factory(name, env, agent, seed)
    env = env.unwrapped
    factories = policy_factories(env.scenario)
    factory = factories.get(str(name)) or saved_policy(name)
    if factory is None:
        raise ValueError(f"unknown policy {name!r}; {suggestion(name, factories)}")
    env.game.seat(agent)  # refuses an unknown agent
    return factory(env, agent, seed)
