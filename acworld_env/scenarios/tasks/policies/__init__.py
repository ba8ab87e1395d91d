"""The tasks' scripted policies: the reference, and baselines that follow a fixed rule."""

from functools import partial
from typing import Any

from acworld_env.core.policy import Factory, Policy
from acworld_env.scenarios.tasks.policies.blind import HABITS, Habit
from acworld_env.scenarios.tasks.policies.plans import REFERENCE_PLANS, Steps, follow
from acworld_env.scenarios.tasks.policies.resuming import Resuming
from acworld_env.scenarios.trade.view import TradeView
from acworld_kernels.plugins import modules_in
from acworld_tasks.trade.dice import Dice

modules_in(__name__)  # each declares its plans


def reference_plan(view: TradeView) -> Steps[None]:
    """The plan for the goal that the agent's mandate names."""
    yield from REFERENCE_PLANS[view.goal, view.side](view)


def _reference(env: Any, agent: str, seed: int) -> Policy:
    known = {goal for goal, _ in REFERENCE_PLANS}
    if any(capability.goal not in known for capability in env.scenario.posed):
        raise ValueError("a registered task has no reference policy; pass a factory of your own")
    return Resuming(reference_plan, TradeView(env.scenario))


def _blind(env: Any, agent: str, seed: int, habit: Habit) -> Policy:
    return follow(partial(habit.plan, dice=Dice(agent, seed)), TradeView(env.scenario))


TASK_POLICIES: dict[str, Factory] = {
    "reference": _reference,
    **{name: partial(_blind, habit=habit) for name, habit in HABITS.items()},
}
