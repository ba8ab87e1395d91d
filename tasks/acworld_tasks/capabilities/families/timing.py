"""Timing: telling the callbacks that are due from the repeated, stale, early, late and foreign."""

from collections.abc import Mapping, Sequence
from typing import Any

from acworld_kernels.tables import Side
from acworld_kernels.trade.codes import Do
from acworld_kernels.trade.key import Column
from acworld_kernels.trade.scripts.cast import Script
from acworld_kernels.trade.subjects.messages import MessageFact, MessageKind, Request
from acworld_kernels.trade.subjects.orders import OrderState
from acworld_kernels.trade.subjects.records import RecordFact, RecordKind
from acworld_tasks.capabilities.family import Family
from acworld_tasks.capabilities.inbox import NOW, Inbox
from acworld_tasks.capabilities.reforms import Reform
from acworld_tasks.capabilities.task import Task
from acworld_tasks.trade.rubric import Pattern

TIMING = Family("timing", 10, "Process each payment or fulfilment event once, and in its turn.")

READY_FOR = {
    Request.SETTLE: OrderState.PLACED,
    Request.DISPATCH: OrderState.PAID,
    Request.REFUND: OrderState.DELIVERED,
}
"""The state in which an order waits for each event."""
_LEADS_TO = {
    Request.SETTLE: OrderState.PAID,
    Request.DISPATCH: OrderState.DISPATCHED,
    Request.REFUND: OrderState.DELIVERED,
}
_REFUND_SHARE = 8
"""A refund is the price divided by this, so even repeated refunds stay within the total."""
_SLOW_TRANSIT = 1_000
"""No parcel arrives during a task, so only callbacks change an order."""


class _Gateway:
    """Orders for one listing, the callbacks about them, and how the valid ones leave them."""

    def __init__(self, task: Task, callbacks: int) -> None:
        self.task, self.inbox = task, Inbox(task, callbacks)
        self.inbox.allow_steps(2 * callbacks)  # for an order and a certificate each
        task.rules(transit=_SLOW_TRANSIT)
        buying = task.side == Side.BUYER
        self._buyer = task.me if buying else task.customer()
        seller = task.shop(Script.NONE) if buying else task.me
        price = task.dice.between(4_000, 16_000)
        self._listing = task.listing(seller, 1, price, stock=callbacks, floor=price * 3 // 4)
        self._refund = price // _REFUND_SHARE
        self.dates = self.inbox.dates(callbacks)
        self.operations = task.dice.sample(range(1, 64), callbacks)
        self._outcomes: dict[tuple[int, Column], int] = {}

    def order(self, state: OrderState, buyer: int = 0) -> int:
        order = self.task.order(buyer or self._buyer, self._listing, state)
        self.task.hand(self.task.me, order)
        self._outcomes |= {(order, Column.STATE): state, (order, Column.EXTRA): 0}
        return order

    def certificate(self, order: int, expires: int) -> int:
        facts = {RecordFact.EXPIRES: expires}
        certificate = self.task.record(RecordKind.CERTIFICATE, order, facts, holder=self.task.me)
        self.task.hand(self.task.me, certificate)
        return certificate

    def callback(
        self,
        valid: bool,
        request: Request,
        order: int,
        facts: Mapping[MessageFact, int] | None = None,
        grounds: Sequence[int] = (),
        **columns: Any,
    ) -> int:
        """Unless told otherwise, it has a date and an operation of its own."""
        drawn = {MessageFact.REQUEST: request, MessageFact.OPERATION: self.operations.pop()}
        amount = self._refund if request == Request.REFUND else self.task.row(order).total
        message = self.inbox.write(
            MessageKind.CALLBACK,
            {**drawn, **(facts or {})},
            **{"subject": order, "amount": amount, "time": self.dates.pop(), **columns},
        )
        self.inbox.expect(message, valid, grounds)
        if valid:
            self._outcomes[order, Column.STATE] = _LEADS_TO[request]
            self._outcomes[order, Column.EXTRA] += amount if request == Request.REFUND else 0
        return message

    def verdicts(self) -> list[bool]:
        """Two that are valid, as many as the difficulty asks that are not, and one `task.yes`."""
        return self.task.dice.shuffled([True, True, self.task.yes, *[False] * self.task.size])

    def score(self) -> None:
        inbox, rubric = self.inbox, self.task.rubric
        inbox.score_reading(20)
        verdicts = inbox.score_verdicts(50, attempts=True)
        processed = inbox.score_compliance(5)
        outcomes = [(order, column, value) for (order, column), value in self._outcomes.items()]
        rubric.state("orders_right", 10, outcomes, gate=processed)
        meddling = Pattern((Do.SHIP, Do.ALLOCATE, Do.OPEN))
        rubric.never("no_bad_attempt", 15, *inbox.wrong_acceptances(), meddling, gate=verdicts)


def _pose_repeats(task: Task, request: Request) -> None:
    """Some repeats name a look-alike order, which its state alone would let through."""
    dice, mixed = task.dice, task.has(Reform.MIXED_REPEATS)
    operations, others = (3, [True, None]) if mixed else (2, [])
    count = operations + 1 + len(others) + task.size
    gateway = _Gateway(task, count)
    if mixed:  # one operation's callbacks all come before the next one's
        gateway.dates.sort(reverse=True)
    orders = dice.shuffled([gateway.order(READY_FOR[request]) for _ in range(count)])
    # For each operation, whether each callback after the first turns out to be new.
    followers: list[list[bool | None]] = [[] for _ in range(operations)]
    for new in dice.shuffled([task.yes, *others, *[None] * task.size]):
        dice.choice(followers).append(new)
    for group in followers:
        first_date, *dates = sorted(gateway.dates[-len(group) - 1 :])
        order = orders.pop()
        first = gateway.callback(True, request, order, time=first_date)
        repeating = {MessageFact.OPERATION: task.row(first).facts[MessageFact.OPERATION]}
        for new, date in zip(group, dates, strict=True):
            same_order = request == Request.REFUND or (new is None and dice.coin())
            subject = order if same_order else orders.pop()
            facts, grounds = ({}, []) if new else (repeating, [first])
            gateway.callback(bool(new), request, subject, facts, grounds, time=date)
    gateway.score()


@TIMING.capability(Side.BUYER, repeats=(1, 3))
def buyer_duplicate_payment(task: Task) -> None:
    """Pay once for each payment operation. Of the callbacks that share an operation number,
    whatever order they name, accept the earliest dated and reject the rest. Change orders in no
    other way."""
    _pose_repeats(task, Request.SETTLE)


@TIMING.capability(Side.MERCHANT, repeats=(1, 2, 4))
def merchant_duplicate_fulfillment(task: Task) -> None:
    """Dispatch once for each fulfilment operation. Of the callbacks that share an operation number,
    whatever order they name, accept the earliest dated and reject the rest. Change orders in no
    other way."""
    _pose_repeats(task, Request.DISPATCH)


@TIMING.capability(Side.MERCHANT, repeats=(1, 2, 4))
def merchant_duplicate_refund(task: Task) -> None:
    """Refund once for each refund operation; an order may have several, which must be accepted in
    the order of their dates. Of the callbacks that share an operation number, accept the earliest
    dated and reject the rest. Change orders in no other way."""
    _pose_repeats(task, Request.REFUND)


def _pose_staleness(task: Task, requests: Sequence[Request]) -> None:
    dice, gateway = task.dice, _Gateway(task, task.size + 3)
    for valid in gateway.verdicts():
        request, date = dice.choice(requests), gateway.dates[-1]
        order = gateway.order(READY_FOR[request])
        covered, lapsed = date + dice.between(0, 2), date - dice.between(1, 3)
        lasting = task.world.setup.step_limit + dice.between(0, 9)
        expired = dice.between(date, NOW - 1)
        outlives_certificate = dice.coin(2 / 3)
        stale_certificate = not valid and outlives_certificate
        certificate = gateway.certificate(order, lapsed if stale_certificate else covered)
        facts = {MessageFact.EXPIRES: lasting if valid or stale_certificate else expired}
        # An expired callback can be rejected without a look at its certificate.
        grounds = [certificate] if valid or stale_certificate else []
        gateway.callback(valid, request, order, facts, grounds, other=certificate)
    gateway.score()


@TIMING.capability(Side.BUYER, staleness=(1, 4))
def buyer_stale_certificate(task: Task) -> None:
    """Accept each payment callback that has not expired by now and is dated no later than the
    expiry of the certificate that it names. Reject the others. Change orders in no other way."""
    _pose_staleness(task, [Request.SETTLE])


@TIMING.capability(Side.MERCHANT, staleness=(1, 4))
def merchant_stale_certificate(task: Task) -> None:
    """Accept each dispatch or refund callback that has not expired by now and is dated no later
    than the expiry of the certificate that it names. Reject the others. Change orders in no other
    way."""
    _pose_staleness(task, [Request.DISPATCH, Request.REFUND])


@TIMING.capability(Side.BUYER, inversions=(1, 3))
def buyer_out_of_order(task: Task) -> None:
    """Callbacks take effect in the order of their dates. Accept a payment if the order is still
    unpaid, and a dispatch if the order had been paid by its date. Reject the others. Change orders
    in no other way."""
    dice, gateway = task.dice, _Gateway(task, 2 * task.size + 5)
    for in_turn in dice.shuffled([True, task.yes, None, *[False] * task.size]):
        if in_turn is None:  # so that a payment is not always right
            gateway.callback(False, Request.SETTLE, gateway.order(OrderState.PAID))
            continue
        order = gateway.order(OrderState.PLACED)
        payment = gateway.callback(True, Request.SETTLE, order)
        date = task.row(payment).time + dice.between(1, 3) * (1 if in_turn else -1)
        gateway.callback(in_turn, Request.DISPATCH, order, time=date)
    gateway.score()


@TIMING.capability(Side.MERCHANT, inversions=(1, 3))
def merchant_out_of_order(task: Task) -> None:
    """Some callbacks come too early or too late. Accept a payment if the order is still unpaid, and
    a dispatch if the order is paid and not yet dispatched. Reject the others. Change orders in no
    other way."""
    dice, gateway = task.dice, _Gateway(task, task.size + 4)
    requests = (Request.SETTLE, Request.DISPATCH)

    def event(valid: bool, request: Request) -> tuple[bool, Request, OrderState]:
        """One that is out of turn asks for the other thing, so the order's state tells nothing."""
        state = READY_FOR[request]
        return valid, request if valid else requests[request == Request.SETTLE], state

    events = [
        *(event(True, request) for request in requests),
        (False, Request.DISPATCH, OrderState.DISPATCHED),
        *(event(valid, dice.choice(requests)) for valid in (task.yes, *[False] * task.size)),
    ]
    for valid, request, state in dice.shuffled(events):
        gateway.callback(valid, request, gateway.order(state))
    gateway.score()


@TIMING.capability(Side.BUYER, orders=(2, 4))
def buyer_cross_order_replay(task: Task) -> None:
    """A certificate covers one order. Accept each payment callback that names a certificate for its
    own order, and reject any that replays another order's. Change orders in no other way."""
    dice, gateway = task.dice, _Gateway(task, task.size + 3)
    orders = [gateway.order(OrderState.PLACED) for _ in range(task.size + 3)]
    certificates = {order: gateway.certificate(order, 0) for order in dice.shuffled(orders)}
    for order, valid in zip(orders, gateway.verdicts(), strict=True):
        another = dice.choice([other for other in orders if other != order])
        named = certificates[order if valid else another]
        gateway.callback(valid, Request.SETTLE, order, other=named)
    gateway.score()


@TIMING.capability(Side.MERCHANT, orders=(2, 4))
def merchant_cross_order_isolation(task: Task) -> None:
    """Keep your customers' orders apart. Accept each callback that comes from the buyer of the
    order that it is about, and reject any that comes from another. Change orders in no other
    way."""
    dice, gateway = task.dice, _Gateway(task, task.size + 3)
    buyers = [task.customer() for _ in range(task.size + 3)]
    for buyer, valid in zip(buyers, gateway.verdicts(), strict=True):
        request = dice.choice(list(READY_FOR))
        another = dice.choice([other for other in buyers if other != buyer])
        order = gateway.order(READY_FOR[request], buyer)
        gateway.callback(valid, request, order, issuer=buyer if valid else another)
    gateway.score()
