"""The factory of the market's compiled trader."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from acworld_env.core.batched import BatchedFactory, BatchedPolicy, CompiledPolicy
from acworld_env.core.policy import role_of
from acworld_kernels.agents.market.program import TRADER
from acworld_kernels.agents.market.tables import VERBS, Layout, Tactics
from acworld_kernels.schema import dtype
from acworld_tasks.market.scenario import MarketScenario

Settings = Mapping[str, float]
"""Columns of `Tactics`. Those left out are 0."""


def _row(row: type, values: Mapping[str, Any]) -> NDArray[Any]:
    table = np.zeros(1, dtype(row))
    for column, value in values.items():
        table[column] = value
    return table


def public_layout(scenario: MarketScenario) -> NDArray[Any]:
    verbs = scenario.operations["slot_operations"]["verb"].tolist()
    layout = {
        "period_steps": scenario.options.period_steps,
        "first_operation": 1 + len(scenario.operations["free_operations"]),
        "slot_operations": len(verbs),
        "places": [verbs.index(verb) if verb in verbs else -1 for verb in range(VERBS)],
    }
    return _row(Layout, layout)


@dataclass(frozen=True, eq=False)
class Trader(BatchedFactory):
    """One strategy for each role."""

    buyer: Settings
    merchant: Settings

    def batched(self, env: Any, agents: Sequence[str], worlds: int) -> BatchedPolicy:
        scenario, buying = env.scenario, role_of(env, agents[0]).name == "buyer"
        memory = {"memory": 1, "shops": 1 + scenario.seats if buying else 1}
        constants = {
            "tactics": _row(Tactics, self.buyer if buying else self.merchant),
            "layout": public_layout(scenario),
        }
        return CompiledPolicy(TRADER, env, agents, worlds, memory, constants)
