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
    for row in range(1, len(world.cases)):
        if world.cases[row].kind == 0:
            break
        if is_due(world, row):
            submit(world, SYSTEM, Do.RULE, case_ref(row))
