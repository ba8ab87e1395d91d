"""The platform's judge and auditor."""

from acworld_kernels.native import kernel
from acworld_kernels.tables import SYSTEM
from acworld_kernels.trade.codes import Do
from acworld_kernels.trade.path import submit
from acworld_kernels.trade.subjects.cases import is_due
from acworld_kernels.trade.subjects.cases_table import case_ref
from acworld_kernels.trade.tables import TradeWorld


@kernel
def rule_on_cases(world: TradeWorld) -> None:
    """From the last row to the first, so that a plan is completed together with its last step."""
    used = 0
    while used + 1 < len(world.cases) and world.cases[used + 1].kind:
        used += 1
    for row in range(used, 0, -1):
        if is_due(world, row):
            submit(world, SYSTEM, Do.RULE, case_ref(row))
