"""The reference of the catalogue tasks, and the baselines that each get one thing wrong."""

from acworld_env.core.policy import Factory
from acworld_env.scenarios.catalog.policies.baselines import BASELINES, Baseline
from acworld_env.scenarios.tasks.policies.plans import follow
from acworld_env.scenarios.tasks.policies.resuming import Resuming
from acworld_env.scenarios.trade.view import TradeView


def _factory(baseline: Baseline) -> Factory:
    return lambda env, agent, seed: follow(baseline.plan, TradeView(env.scenario))


CATALOG_POLICIES: dict[str, Factory] = {
    "reference": lambda env, agent, seed: Resuming(Baseline().plan, TradeView(env.scenario)),
    **{name: _factory(baseline) for name, baseline in BASELINES.items()},
}
