"""The flat view of `task-negotiation`. No other task has one."""

import numpy as np

from acworld_env.core.flat import FlatRole
from acworld_env.scenarios.parts import no_flat_view
from acworld_kernels.flat.negotiation import FLAT_NEGOTIATOR, HEADS, Operations
from acworld_kernels.schema import dtype
from acworld_kernels.trade.codes import Do
from acworld_tasks.capabilities.families.negotiation import NEGOTIATION
from acworld_tasks.capabilities.scenario import TaskScenario
from acworld_tasks.scenario import Role


def flat_task(scenario: TaskScenario, role: Role) -> FlatRole:
    if any(capability.family != NEGOTIATION.name for capability in scenario.capabilities):
        return no_flat_view(scenario, role)
    free, slotted = (
        scenario.operations[table]["verb"].tolist()
        for table in ("free_operations", "slot_operations")
    )
    operations = np.zeros(1, dtype(Operations))
    operations["finish"], operations["per_slot"] = 1 + free.index(Do.FINISH), len(slotted)
    for verb in set(slotted):
        operations["on_first_slot"][0, verb] = 1 + len(free) + slotted.index(verb)
    return FlatRole(FLAT_NEGOTIATOR, HEADS, {"talks": 1}, {"operations": operations})
