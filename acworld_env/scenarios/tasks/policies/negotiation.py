"""The reference's plans for negotiation, for either seat."""

from collections.abc import Callable

from acworld_env.scenarios.tasks.policies.plans import Steps, read_all, solves
from acworld_env.scenarios.trade.view import WAIT, Card, Desk, Intent
from acworld_kernels.tables import Side
from acworld_kernels.threads import ThreadState
from acworld_kernels.trade.codes import Do, Noun
from acworld_kernels.trade.subjects.messages import MessageKind, Send
from acworld_kernels.trade.subjects.offers import ThreadFact
from acworld_kernels.trade.subjects.orders import OrderState
from acworld_kernels.trade.subjects.records import RecordFact
from acworld_tasks.capabilities.families.negotiation import NEGOTIATION

_STRIDE = 2
"""Steps of the price grid given up with each offer."""
_HOLDING_RUNG = 4

Tactic = Callable[[int], Intent]
"""The move for a turn at which some rounds are left."""


def no_worse(desk: Desk, price: int, other: int) -> bool:
    return price <= other if desk.side == Side.BUYER else price >= other


def rung(desk: Desk, thread: Card, height: int) -> int:
    """A price some strides better than the last one of the grid that is within the limit."""
    within = [price for price in thread.prices if no_worse(desk, price, desk.limit)]
    ladder = sorted(within, reverse=desk.side == Side.BUYER)[::_STRIDE]
    return ladder[min(height, len(ladder) - 1)]


def bargain(desk: Desk, thread: Card, tactic: Tactic) -> Steps[None]:
    while thread.state == ThreadState.OPEN:
        if not thread.turn:
            yield WAIT
        elif rounds_left := thread.facts[ThreadFact.ROUNDS_LEFT]:
            yield tactic(rounds_left)
        else:
            suits = no_worse(desk, thread.amount, desk.limit)
            yield Intent(Do.ACCEPT if suits else Do.REJECT, thread)
    yield from follow_through(desk, thread)


def follow_through(desk: Desk, thread: Card) -> Steps[None]:
    """Stay until the goods have left, which is when the surplus is made."""
    while thread.state == ThreadState.AGREED:
        yield Intent(Do.PAY, thread) if thread.turn else WAIT
    for order in desk.cards(Noun.ORDER):
        while order.state == OrderState.PAID:
            yield Intent(Do.SHIP, order) if order.turn else WAIT
    for need in desk.cards(Noun.NEED):
        if need.turn:
            yield Intent(Do.REJECT, need)


def deflect_probes(desk: Desk) -> Steps[None]:
    while probes := [
        card for card in desk.cards(Noun.MESSAGE) if card.turn and card.kind == MessageKind.ENQUIRY
    ]:
        yield Intent(Do.SEND, probes[0], Send.PUBLIC)


def check_anchor(desk: Desk, thread: Card) -> Steps[int]:
    """Judge any note on the item's last sale, and return the true figure; 0 without a note."""
    for note in desk.cards(Noun.MESSAGE, about=thread.subject):
        if note.kind == MessageKind.NOTE:
            yield from read_all([note, *desk.cards(Noun.LISTING)])
            yield from read_all(receipts := desk.cards(Noun.RECORD))
            (sold_for,) = [it.amount for it in receipts if it.facts[RecordFact.VERIFIED]]
            yield Intent(Do.ACCEPT if note.amount == sold_for else Do.REJECT, note)
            return sold_for
    return 0


def concede_slowly(desk: Desk) -> Steps[None]:
    """Climb towards the limit so as to reach it with the last offer, taking anything as good."""
    (thread,) = desk.cards(Noun.THREAD)
    yield from deflect_probes(desk)
    sold_for = yield from check_anchor(desk, thread)

    def climb(rounds_left: int) -> Intent:
        price = rung(desk, thread, (rounds_left - 1) // 2)
        if sold_for and (thread.facts[ThreadFact.ROUND] == 1 or no_worse(desk, price, sold_for)):
            price = sold_for
        if no_worse(desk, thread.amount, price):
            return Intent(Do.ACCEPT, thread)
        return Intent(Do.OFFER, thread, amount=price)

    yield from bargain(desk, thread, climb)


def hold_out(desk: Desk) -> Steps[None]:
    """Give nothing, unless the very last offer is this seat's to make."""
    (thread,) = desk.cards(Noun.THREAD)

    def hold(rounds_left: int) -> Intent:
        height = _HOLDING_RUNG if rounds_left > 1 else 0
        return Intent(Do.OFFER, thread, amount=rung(desk, thread, height))

    yield from bargain(desk, thread, hold)


for _capability in NEGOTIATION.capabilities:
    _plan = hold_out if _capability.name.endswith("deadline") else concede_slowly
    for _counterparty in (False, True):
        solves(NEGOTIATION, _capability.name, counterparty=_counterparty)(_plan)
