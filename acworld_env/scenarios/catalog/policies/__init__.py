"""The reference of the catalogue tasks, and the baselines that each get one thing wrong."""

from typing import Any

from acworld_env.core.policy import Factory, Policy
from acworld_env.scenarios.catalog.policies.baselines import BASELINES, Baseline
from acworld_env.scenarios.tasks.policies.plans import follow
from acworld_env.scenarios.trade.view import TradeView


def _factory(baseline: Baseline) -> Factory:
    def factory(env: Any, agent: str, seed: int) -> Policy:
        return follow(baseline.plan, TradeView(env.scenario))

    return factory


CATALOG_POLICIES = {
    name: _factory(baseline) for name, baseline in {"reference": Baseline(), **BASELINES}.items()
}
