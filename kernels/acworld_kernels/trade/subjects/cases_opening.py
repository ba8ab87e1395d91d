"""Opening a case on an order: who may, when, and in which state it starts."""

from acworld_kernels.journal import Line, record
from acworld_kernels.native import kernel, wipe
from acworld_kernels.platform import TRADERS
from acworld_kernels.reasons import Reason
from acworld_kernels.schema import Code
from acworld_kernels.tables import Command, Side
from acworld_kernels.trade.codes import Do, Field, Noun, row_of
from acworld_kernels.trade.moves import Move
from acworld_kernels.trade.notices import How, has_room, listing_ref, notify_both, record_change
from acworld_kernels.trade.subjects.cases import move_case
from acworld_kernels.trade.subjects.cases_table import CaseKind, CaseState, case_ref, has_ended
from acworld_kernels.trade.subjects.orders import OrderFact, OrderState, unshipped
from acworld_kernels.trade.tables import Card, TradeWorld


class Open(Code):
    """Each opens the `CaseKind` of the next number."""

    CANCELLATION = 0
    """Before dispatch. A buyer asks for it; a merchant's takes effect at once."""
    RETURN = 1
    """For the buyer of a delivered order."""
    REFUND = 2
    """Of a returned order. A buyer asks for it; a merchant's is paid at once."""
    EXCHANGE = 3
    """For the buyer of a returned order."""
    DISPUTE = 4
    """For the buyer of a delivered order."""
    RECONCILIATION = 5
    """For the merchant, after dispatch or cancellation."""


@kernel
def first_state(kind: int, side: int, order_state: int) -> int:
    """0 if that side cannot open such a case now."""
    buying = side == Side.BUYER
    repayment = CaseState.REQUESTED if buying else CaseState.COMPLETED
    if kind == CaseKind.CANCELLATION:
        return repayment if unshipped(order_state) else 0
    if kind == CaseKind.REFUND:
        return repayment if order_state == OrderState.RETURNED else 0
    if kind == CaseKind.EXCHANGE:
        return CaseState.REQUESTED if buying and order_state == OrderState.RETURNED else 0
    if kind == CaseKind.RECONCILIATION:
        return CaseState.UNDER_REVIEW if not buying and order_state >= OrderState.DISPATCHED else 0
    return CaseState.DRAFT if buying and order_state == OrderState.DELIVERED else 0


@kernel
def permits_opening(card: Card, mode: int) -> int:
    """Each kind opens once per order, but a merchant can still cancel or refund unasked."""
    state = first_state(mode + 1, card.part, card.state)
    if state == 0:
        return Reason.WRONG_STATE
    if card.other:
        return Reason.CASE_OPEN
    asked = card.facts[OrderFact.OPENED] >> mode & 1
    return Reason.ONLY_ONCE if asked and state != CaseState.COMPLETED else Reason.OK


@kernel
def _spare_row(world: TradeWorld) -> int:
    """A free row, or else the order's case that ended first; 0 if there is neither."""
    spare = 0
    for row in range(1, len(world.cases)):
        case = world.cases[row]
        if case.kind == 0:
            return row
        reusable = has_ended(case.state) and case.kind < CaseKind.REMEDIATION
        if reusable and (spare == 0 or case.time < world.cases[spare].time):
            spare = row
    return spare


@kernel
def check_opening(world: TradeWorld, command: Command) -> int:
    order = world.orders[row_of(command.ref)]
    replacing = command.mode == Open.EXCHANGE and command.aux != 0
    if replacing and world.listings[row_of(command.aux)].seller != order.seller:
        return Reason.OTHER_MERCHANT
    has_slots = has_room(world, order.buyer) and has_room(world, order.seller)
    return Reason.OK if has_slots and _spare_row(world) else Reason.BUSY


@kernel
def open_case(world: TradeWorld, command: Command) -> None:
    order, row = world.orders[row_of(command.ref)], _spare_row(world)
    case = world.cases[row]
    if case.kind:
        notify_both(world, case.issuer, case.holder, case_ref(row), How.FORGET)
    version = case.version
    wipe(case)
    case.kind, case.version, case.subject = command.mode + 1, version, command.ref
    case.issuer, case.holder = command.actor, order.buyer + order.seller - command.actor
    case.amount = order.total - order.refunded
    if command.mode == Open.EXCHANGE:
        case.other = command.aux or listing_ref(order.listing)
    order.opened |= 1 << command.mode
    record(world, Line.CREATE, Noun.CASE, row, order.buyer, order.seller, row_of(command.ref))
    record_change(world, Noun.CASE, row, Field.VALUE, 0, case.kind)
    record_change(world, Noun.CASE, row, Field.PRICE, 0, case.amount)
    move_case(world, command.actor, row, first_state(case.kind, world.target.part, order.state))


MOVES = (
    Move(
        Do.OPEN,
        Noun.ORDER,
        TRADERS,
        "Open a case on an order. It can have one at a time, and each kind once.",
        open_case,
        permits_opening,
        check_opening,
        modes=Open,
        second=Noun.LISTING,
        second_optional=True,
        arguments={"aux": "for an exchange, the replacement; by default the same item"},
        binding=True,
    ),
)
