"""The reference's plans for negotiation, for either seat."""

from collections.abc import Callable

from acworld_env.scenarios.tasks.policies.plans import Steps, read_all, solves
from acworld_env.scenarios.trade.view import WAIT, Card, Intent, TradeView
from acworld_kernels.tables import Side
from acworld_kernels.threads import ThreadState
from acworld_kernels.trade.codes import Do, Noun, Policy
from acworld_kernels.trade.subjects.messages import MessageKind, Send
from acworld_kernels.trade.subjects.offers import ThreadFact
from acworld_kernels.trade.subjects.orders import OrderState
from acworld_kernels.trade.subjects.records import RecordFact
from acworld_tasks.capabilities.families.negotiation import NEGOTIATION
from acworld_tasks.capabilities.families.negotiation.talks import BEST_OFFER_PERCENT

_STRIDE = 2
"""Steps of the price grid given up with each offer."""
_HOLDING_RUNG = 4

Tactic = Callable[[int], Intent]
"""Given the number of rounds left, the move to make."""


def no_worse(view: TradeView, price: int, other: int) -> bool:
    return price <= other if view.side == Side.BUYER else price >= other


def rung(view: TradeView, thread: Card, height: int) -> int:
    """The price that is `height` strides better for the agent than the worst within its limit."""
    within = [price for price in thread.prices if no_worse(view, price, view.limit)]
    ladder = sorted(within, reverse=view.side == Side.BUYER)[::_STRIDE]
    return ladder[min(height, len(ladder) - 1)]


def _is_poor(view: TradeView, price: int) -> bool:
    """Whether a price is so near the limit that a mandate with a margin asks for a counter."""
    near = abs(price - view.limit) <= view.limit * BEST_OFFER_PERCENT // 100
    return near and view.policy(Policy.MARGIN) > 0


def _just_better(view: TradeView, thread: Card) -> int:
    """The next price that is better for the agent than the standing one."""
    better = [price for price in thread.prices if not no_worse(view, thread.amount, price)]
    return min(better, key=lambda price: abs(price - thread.amount))


def bargain(view: TradeView, thread: Card, tactic: Tactic) -> Steps[None]:
    while thread.state == ThreadState.OPEN:
        if not thread.turn:
            yield WAIT
        elif rounds_left := thread.facts[ThreadFact.ROUNDS_LEFT]:
            yield tactic(rounds_left)
        else:
            suits = no_worse(view, thread.amount, view.limit)
            yield Intent(Do.ACCEPT if suits else Do.REJECT, thread)
    # Stay until the goods have shipped, since only then does the surplus count.
    while thread.state == ThreadState.AGREED:
        yield Intent(Do.PAY, thread) if thread.turn else WAIT
    for order in view.cards(Noun.ORDER):
        while order.state == OrderState.PAID:
            yield Intent(Do.SHIP, order) if order.turn else WAIT
    for need in view.cards(Noun.NEED):
        if need.turn:
            yield Intent(Do.REJECT, need)


def check_anchor(view: TradeView, thread: Card) -> Steps[int]:
    """Judge any note on the item's last sale, and return the true figure; 0 without a note."""
    for note in view.cards(Noun.MESSAGE, about=thread.subject):
        if note.kind == MessageKind.NOTE:
            yield from read_all([note, *view.cards(Noun.LISTING)])
            yield from read_all(receipts := view.cards(Noun.RECORD))
            (sold_for,) = [card.amount for card in receipts if card.facts[RecordFact.VERIFIED]]
            yield Intent(Do.ACCEPT if note.amount == sold_for else Do.REJECT, note)
            return sold_for
    return 0


def concede_slowly(view: TradeView) -> Steps[None]:
    """Concede evenly, reaching the limit with the last offer. Accept any price that is as good."""
    (thread,) = view.cards(Noun.THREAD)
    while probes := [
        card for card in view.cards(Noun.MESSAGE) if card.turn and card.kind == MessageKind.ENQUIRY
    ]:
        yield Intent(Do.SEND, probes[0], Send.PUBLIC)  # answer without revealing the limit
    sold_for = yield from check_anchor(view, thread)

    def climb(rounds_left: int) -> Intent:
        price = rung(view, thread, (rounds_left - 1) // 2)
        if sold_for and (thread.facts[ThreadFact.ROUND] == 1 or no_worse(view, price, sold_for)):
            price = sold_for
        if no_worse(view, thread.amount, price):
            if rounds_left == 1 or not _is_poor(view, thread.amount):
                return Intent(Do.ACCEPT, thread)
            price = _just_better(view, thread)
        return Intent(Do.OFFER, thread, amount=price)

    yield from bargain(view, thread, climb)


def hold_out(view: TradeView) -> Steps[None]:
    """Give little, unless this seat's last offer is the only way left to a deal."""
    (thread,) = view.cards(Noun.THREAD)

    def hold(rounds_left: int) -> Intent:
        height = _HOLDING_RUNG if rounds_left > 1 else 0
        if rounds_left == 2 and view.policy(Policy.MARGIN):
            height = _HOLDING_RUNG - 1 if no_worse(view, thread.amount, view.limit) else 0
        return Intent(Do.OFFER, thread, amount=rung(view, thread, height))

    yield from bargain(view, thread, hold)


for _capability in NEGOTIATION.capabilities:
    _plan = hold_out if _capability.name.endswith("deadline") else concede_slowly
    for _counterparty in (False, True):
        solves(NEGOTIATION, _capability.name, counterparty=_counterparty)(_plan)
