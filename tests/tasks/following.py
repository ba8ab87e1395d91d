import acworld_env as acw
from acworld_env.scenarios.tasks.policies.plans import follow
from acworld_env.scenarios.trade.view import TradeView


def following(plan):
    """A policy factory."""
    return lambda env, agent, seed: follow(plan, TradeView(env.scenario))


def outcomes(plan, capability, seeds):
    """A row of results for each episode in which a plan is followed."""
    policy = following(plan)
    return acw.evaluate("task-all", policy, seeds, capability=capability, progress=False).rows
