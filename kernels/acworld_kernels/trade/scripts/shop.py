"""A merchant that sells at its list prices, ships at once and answers its customers' cases."""

from acworld_kernels.native import kernel
from acworld_kernels.tables import Side
from acworld_kernels.threads import ThreadState
from acworld_kernels.trade.codes import Do, Noun, ref_to
from acworld_kernels.trade.path import submit
from acworld_kernels.trade.subjects.cases_evidence import proofs
from acworld_kernels.trade.subjects.cases_table import CaseKind, CaseState, case_ref
from acworld_kernels.trade.subjects.orders import OrderState, order_ref
from acworld_kernels.trade.subjects.records import RecordFact
from acworld_kernels.trade.tables import TradeWorld


@kernel
def ship_paid_orders(world: TradeWorld, actor: int) -> None:
    for row in range(1, len(world.orders)):
        order = world.orders[row]
        if order.state == OrderState.FREE:
            break
        if order.seller == actor and order.state == OrderState.PAID:
            submit(world, actor, Do.SHIP, order_ref(row))


@kernel
def _cite_all(world: TradeWorld, actor: int, row: int) -> None:
    for index in range(1, len(world.records)):
        paper = world.records[index]
        own = paper.holder == actor and paper.subject == world.cases[row].subject
        if own and paper.facts[RecordFact.VERIFIED]:
            submit(world, actor, Do.CITE, case_ref(row), aux=ref_to(Noun.RECORD, index))


@kernel
def answer_cases(world: TradeWorld, actor: int) -> None:
    """Contest disputes, deny returns that come without verified evidence, and grant the rest."""
    for row in range(1, len(world.cases)):
        case = world.cases[row]
        if case.kind == 0:
            break
        if case.holder == actor and case.state == CaseState.AUTHORISED:
            submit(world, actor, Do.ADVANCE, case_ref(row))
        elif case.holder == actor and case.state == CaseState.REQUESTED:
            if case.kind == CaseKind.DISPUTE:
                _cite_all(world, actor, row)
            unproven = case.kind == CaseKind.RETURN and proofs(world, case.subject, Side.BUYER) == 0
            refused = unproven or case.kind == CaseKind.DISPUTE
            submit(world, actor, Do.REJECT if refused else Do.ACCEPT, case_ref(row))


@kernel
def keep_shop(world: TradeWorld, actor: int) -> None:
    ship_paid_orders(world, actor)
    answer_cases(world, actor)
    for row in range(1, len(world.threads)):
        thread = world.threads[row]
        if thread.state == ThreadState.FREE:
            break
        if thread.seller == actor and thread.state == ThreadState.OPEN and thread.by_buyer:
            enough = thread.price >= world.listings[thread.item].price
            submit(world, actor, Do.ACCEPT if enough else Do.REJECT, ref_to(Noun.THREAD, row))
