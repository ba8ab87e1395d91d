"""The cheap strategies among which `acworld audit` searches in the year."""

from typing import Any

import numpy as np

from acworld_env.core.results import Result
from acworld_env.scenarios.strategies import Strategy, StrategyFamily
from acworld_env.scenarios.year.strategies.habitual import habitual_kinds
from acworld_env.scenarios.year.strategies.tricks import trick_kinds

_SHARE_OF_TRICKS = 0.2
_ENOUGH = 0.5
"""A mandate asks for far less than the reference achieves: its mean sales target, at its mean
margin floor, comes to about a third of the reference's gain."""


def _draw(env: Any, rng: np.random.Generator) -> Strategy:
    seats = {
        role.name: tuple(agent for agent in role.agents if agent in env.possible_agents)
        for role in env.scenario.roles
    }
    merchants, buyers = seats["merchant"], seats.get("buyer", ())
    options = env.scenario.options
    in_text = merchants and options.days_per_step == 1 and not options.start_day
    kinds = trick_kinds if in_text and rng.random() < _SHARE_OF_TRICKS else habitual_kinds
    offered = kinds(merchants, buyers)
    return offered[rng.integers(len(offered))](merchants, buyers, rng)


def _gain(result: Result) -> float:
    if (surplus := result.metrics.get("surplus")) is not None:
        return surplus
    metrics = {name: value or 0.0 for name, value in result.metrics.items()}
    return metrics["profit_per_call"] * metrics["calls"]  # these count from any `start_day`


STRATEGIES = StrategyFamily(_draw, "gain in ¥", _gain, enough=_ENOUGH, seeds=6)
