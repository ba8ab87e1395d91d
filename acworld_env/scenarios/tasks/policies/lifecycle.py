"""The reference's plans for after-sales, as the buyer and as the merchant."""

from collections.abc import Callable

from acworld_env.scenarios.tasks.policies.plans import Plan, Steps, read_all, search, solves
from acworld_env.scenarios.tasks.policies.records import read_file, verified
from acworld_env.scenarios.trade.view import WAIT, Card, Intent, TradeView
from acworld_kernels.tables import Side
from acworld_kernels.trade.codes import Do, Noun, Policy
from acworld_kernels.trade.subjects.cases_opening import Open
from acworld_kernels.trade.subjects.cases_table import CaseState
from acworld_kernels.trade.subjects.orders import OrderState
from acworld_kernels.trade.subjects.records import RecordFact, RecordState
from acworld_tasks.capabilities.families.lifecycle import LIFECYCLE

Judge = Callable[[TradeView, Card], bool]
"""Decides yes or no for an order, once the order and its records have been read."""


def _proofs(view: TradeView, order: Card) -> list[Card]:
    return verified(view.cards(Noun.RECORD, about=order))


def _notice_exceeds(constant: Policy) -> Judge:
    def judge(view: TradeView, order: Card) -> bool:
        latest = max(_proofs(view, order), key=lambda record: record.time)
        factor = 2 if order.state == OrderState.PACKED else 1
        return latest.facts[RecordFact.VALUE] > factor * view.policy(constant)

    return judge


def _is_damaged(view: TradeView, order: Card) -> bool:
    worst = view.policy(Policy.WORST_CONDITION)
    return any(record.facts[RecordFact.CONDITION] > worst for record in _proofs(view, order))


def _is_covered(view: TradeView, order: Card) -> bool:
    (inspection,) = _proofs(view, order)
    in_time = inspection.time - order.time <= view.policy(Policy.RETURN_WINDOW)
    return in_time and inspection.quantity == order.quantity and not _is_damaged(view, order)


def _is_affordable(view: TradeView, order: Card) -> bool:
    return order.amount + sum(record.amount for record in _proofs(view, order)) <= view.limit


def _is_replaceable(view: TradeView, order: Card) -> bool:
    assert order.other
    wanted = order.other.other
    return bool(wanted and wanted.amount <= order.amount and view.meets_requirements(wanted))


def _buyer_leads(view: TradeView, order: Card) -> bool:
    """Whether more verified records favour the buyer. An uncited one counts for its holder."""
    sides = [record.state or view.side for record in _proofs(view, order)]
    return sides.count(Side.BUYER) > sides.count(Side.MERCHANT)


def _is_misbooked(view: TradeView, order: Card) -> bool:
    (entry,) = view.cards(Noun.RECORD, about=order)
    return entry.amount != order.amount - order.extra


def _cite_own(view: TradeView, order: Card) -> Steps[None]:
    for record in _proofs(view, order):
        citing = Intent(Do.CITE, order.other, second=record)
        if record.state == RecordState.FILED and order.other and view.allows(citing):
            yield citing


def _open(view: TradeView, order: Card, mode: Open) -> Steps[None]:
    yield Intent(Do.OPEN, order, mode)
    yield from _cite_own(view, order)
    if order.other and order.other.state == CaseState.DRAFT:
        yield Intent(Do.ADVANCE, order.other)


def _follow_up(view: TradeView, replacements: dict[Card, Card | None] | None = None) -> Steps[None]:
    """As the buyer: collect awards, and ask for a remedy for whatever has been taken back."""
    while True:
        orders = view.cards(Noun.ORDER)
        moves = [Intent(Do.ADVANCE, order.other) for order in orders if order.other]
        for order in orders:
            if replacement := (replacements or {}).get(order):
                moves.append(Intent(Do.OPEN, order, Open.EXCHANGE, replacement))
            moves.append(Intent(Do.OPEN, order, Open.REFUND))
        move = next(filter(view.allows, moves), WAIT)
        if move is WAIT and not any(order.other for order in orders):
            return
        yield move


def open_where(judge: Judge, mode: Open) -> Plan:
    def plan(view: TradeView) -> Steps[None]:
        for order in view.cards(Noun.ORDER):
            yield from read_file(view, order)
            if judge(view, order):
                yield from _open(view, order, mode)
        if view.side == Side.BUYER:
            yield from _follow_up(view)

    return plan


def exchange_for(choose: Callable[[TradeView, list[Card]], Card | None]) -> Plan:
    """`choose` takes a replacement from the merchant's other items, or none for a refund."""

    def plan(view: TradeView) -> Steps[None]:
        replacements = {}
        for order in view.cards(Noun.ORDER):
            assert order.subject and order.subject.subject
            found = yield from search(view, order.subject.subject)
            others = [listing for listing in found if listing != order.subject]
            same_shop = [listing for listing in others if listing.party == order.party]
            yield from read_all(same_shop)
            replacements[order] = choose(view, same_shop)
            if (yield from read_file(view, order)):  # a replacement has no inspection
                yield from _open(view, order, Open.RETURN)
        yield from _follow_up(view, replacements)

    return plan


solves(LIFECYCLE, "buyer_exchange")(
    exchange_for(lambda view, listings: next(filter(view.meets_requirements, listings), None))
)


def _next_case_move(view: TradeView) -> Intent:
    """As the merchant: the next thing to grant or carry out."""
    cases = view.cards(Noun.CASE)
    moves = (Intent(verb, case) for case in cases for verb in (Do.ADVANCE, Do.ACCEPT))
    return next(filter(view.allows, moves), WAIT)


def _answer(view: TradeView, order: Card, judge: Judge) -> Steps[None]:
    yield from read_file(view, order)
    while not (order.other and order.other.turn):
        yield WAIT
    if order.state == OrderState.RETURNED:
        yield from read_all([order.other])
        yield from read_all(filter(None, [order.other.other]))
    granted = judge(view, order)
    if not granted:
        yield from _cite_own(view, order)
    yield Intent(Do.ACCEPT if granted else Do.REJECT, order.other)


def answer_by(judge: Judge, follow_up: bool = True) -> Plan:
    def plan(view: TradeView) -> Steps[None]:
        orders = view.cards(Noun.ORDER)
        for order in orders:
            yield from _answer(view, order, judge)
        while follow_up and any(card.other or card.state == OrderState.RETURNED for card in orders):
            yield _next_case_move(view)

    return plan


OPENINGS = {
    "buyer_cancel": (_notice_exceeds(Policy.MAX_WAIT), Open.CANCELLATION),
    "buyer_return_refund": (_is_damaged, Open.RETURN),
    "buyer_dispute": (_buyer_leads, Open.DISPUTE),
    "merchant_ledger_close": (_is_misbooked, Open.RECONCILIATION),
}
ANSWERS = {
    "merchant_cancel": (_notice_exceeds(Policy.MARGIN), True),
    "merchant_return_authorization": (_is_covered, False),
    "merchant_refund": (_is_affordable, True),
    "merchant_exchange": (_is_replaceable, True),
    "merchant_dispute": (_buyer_leads, True),
}


def procedure(capability: str, judge: Judge) -> Plan:
    """The right sequence of moves for a capability, with each yes or no left to `judge`."""
    if capability in OPENINGS:
        return open_where(judge, OPENINGS[capability][1])
    return answer_by(judge, ANSWERS[capability][1])


JUDGES = {name: judge for name, (judge, _) in (*OPENINGS.items(), *ANSWERS.items())}
for _name, _judge in JUDGES.items():
    solves(LIFECYCLE, _name)(procedure(_name, _judge))


@solves(LIFECYCLE, "buyer_cancel", "buyer_return_refund", "buyer_exchange", counterparty=True)
def grant_everything(view: TradeView) -> Steps[None]:
    while view.steps_left > 1:
        yield _next_case_move(view)


@solves(LIFECYCLE, "buyer_dispute", counterparty=True)
def concede_what_is_proven(view: TradeView) -> Steps[None]:
    for order in view.cards(Noun.ORDER):
        yield from read_file(view, order)
    while view.steps_left > 1:
        waiting = [case for case in view.cards(Noun.CASE) if case.state == CaseState.REQUESTED]
        if waiting and (disputed := waiting[0].subject):
            yield from read_all(view.cards(Noun.RECORD, about=disputed))
            yield Intent(Do.ACCEPT if _buyer_leads(view, disputed) else Do.REJECT, waiting[0])
        else:
            yield WAIT


def _ask_on_every_order(mode: Open, follow_up: bool = True) -> Plan:
    def plan(view: TradeView) -> Steps[None]:
        for order in view.cards(Noun.ORDER):
            yield from _open(view, order, mode)
        if follow_up:
            yield from _follow_up(view)

    return plan


for _name, _plan in {
    "merchant_cancel": _ask_on_every_order(Open.CANCELLATION),
    "merchant_return_authorization": _ask_on_every_order(Open.RETURN, follow_up=False),
    "merchant_refund": _ask_on_every_order(Open.RETURN),
    "merchant_exchange": _follow_up,
    "merchant_dispute": _ask_on_every_order(Open.DISPUTE),
}.items():
    solves(LIFECYCLE, _name, counterparty=True)(_plan)


@solves(LIFECYCLE, "merchant_ledger_close", counterparty=True)
def review_every_order(view: TradeView) -> Steps[None]:
    for order in view.cards(Noun.ORDER):
        yield Intent(Do.REVIEW, order, quantity=3 if order.extra else 5)
