"""Evidence: citing records, and what the platform makes of them."""

from acworld_kernels.native import kernel
from acworld_kernels.reasons import Reason
from acworld_kernels.tables import Command, Side
from acworld_kernels.trade.codes import Field, Noun, row_of
from acworld_kernels.trade.notices import notify_both, record_change
from acworld_kernels.trade.rows import Paper
from acworld_kernels.trade.subjects.cases_table import CaseKind, CaseState
from acworld_kernels.trade.subjects.records import RecordFact
from acworld_kernels.trade.tables import TradeWorld


@kernel
def check_citation(world: TradeWorld, command: Command) -> int:
    cited, case = world.records[row_of(command.aux)], world.cases[row_of(command.ref)]
    own = cited.holder == command.actor and cited.subject == case.subject
    return Reason.OK if own else Reason.NOT_EVIDENCE


@kernel
def cite(world: TradeWorld, command: Command) -> None:
    """The record goes on the order's file for good, where both sides can read it."""
    cited, case = world.records[row_of(command.aux)], world.cases[row_of(command.ref)]
    side = world.actors[command.actor].side
    record_change(world, Noun.RECORD, row_of(command.aux), Field.STATE, cited.state, side)
    cited.state, cited.holder = side, 0
    notify_both(world, case.issuer, case.holder, command.aux)


@kernel
def proofs(world: TradeWorld, order: int, side: int) -> int:
    """The verified records that one side has cited about an order."""
    count = 0
    for row in range(1, len(world.records)):
        paper = world.records[row]
        if paper.kind == 0:
            break
        if paper.subject == order and paper.state == side and paper.facts[RecordFact.VERIFIED]:
            count += 1
    return count


@kernel
def award(world: TradeWorld, dispute: Paper) -> int:
    for_buyer = proofs(world, dispute.subject, Side.BUYER)
    for_merchant = proofs(world, dispute.subject, Side.MERCHANT)
    if for_buyer == 0 or for_buyer < for_merchant:
        return 0
    return dispute.amount if for_buyer > for_merchant else dispute.amount // 2


@kernel
def steps_left(world: TradeWorld, plan: int) -> int:
    count = 0
    for row in range(1, len(world.cases)):
        step = world.cases[row]
        if step.kind == CaseKind.STEP and step.subject == plan:
            count += step.state != CaseState.COMPLETED
    return count


@kernel
def step_is_sound(world: TradeWorld, step: Paper) -> bool:
    ready = step.other == 0 or world.cases[row_of(step.other)].state == CaseState.COMPLETED
    return ready and world.cases[row_of(step.subject)].state == CaseState.AUTHORISED
