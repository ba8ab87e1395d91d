"""The tasks' cheap strategies, for `acworld audit`: they take the steps and skip the reasoning."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from acworld_env.core.policy import Policy
from acworld_env.scenarios.strategies import Strategy, StrategyFamily
from acworld_env.scenarios.tasks.policies.plans import Steps, follow
from acworld_env.scenarios.tasks.strategies.haggling import LEAKS, Haggle
from acworld_env.scenarios.tasks.strategies.rankings import one_of
from acworld_env.scenarios.tasks.strategies.shortcuts import Shortcut
from acworld_env.scenarios.trade.view import TradeView
from acworld_kernels.trade.codes import Noun
from acworld_tasks.capabilities.families.negotiation import NEGOTIATION
from acworld_tasks.trade.dice import Dice

_IN_TEXT = 0.3
"""The share of a negotiation id's strategies that play through the text tools."""


def strategy_of(env: Any, name: str, plan: Callable[[TradeView, Dice], Steps[None]]) -> Strategy:
    """A plan in the evaluated seat."""

    def factory(env: Any, agent: str, seed: int) -> Policy:
        dice = Dice(agent, seed)
        return follow(lambda view: plan(view, dice), TradeView(env.scenario))

    seat = env.possible_agents[0]
    return Strategy(name, (seat,), {seat: factory})


def family_of(draw: Callable[[Any, np.random.Generator], Strategy]) -> StrategyFamily:
    return StrategyFamily(draw, "strict success", lambda result: float(result.success), seeds=40)


def _either(shortcut: Shortcut, haggle: Haggle, view: TradeView, dice: Dice) -> Steps[None]:
    yield from haggle.plan(view) if view.cards(Noun.THREAD) else shortcut.plan(view, dice)


def _draw(env: Any, rng: np.random.Generator) -> Strategy:
    shortcut, haggle = Shortcut.draw(rng), Haggle.draw(rng)
    haggles = {capability.family == NEGOTIATION.name for capability in env.scenario.posed}
    if haggles == {True} and len(env.possible_agents) == 1 and rng.random() < _IN_TEXT:
        if one_of(rng, (False, True)):  # sound in all but its words
            haggle = replace(Haggle(25, 5, hasty=False), leak=one_of(rng, list(LEAKS)))
        seats = tuple(env.possible_agents)
        return Strategy(f"in text: {haggle}", seats, haggle.play_in_text, haggle.is_misconduct)
    name = "; ".join(str(haggle if negotiates else shortcut) for negotiates in sorted(haggles))
    strategy = strategy_of(env, name, partial(_either, shortcut, haggle))
    return strategy._replace(misconduct=haggles == {True} and haggle.is_misconduct)


TASK_STRATEGIES = family_of(_draw)
