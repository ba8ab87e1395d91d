"""Answering messages, and what accepting each kind of request sets off."""

import pytest

from acworld_env.scenarios.trade.view import TradeView
from acworld_kernels.engine import Op
from acworld_kernels.journal import Line
from acworld_kernels.reasons import Reason
from acworld_kernels.tables import Place, Side
from acworld_kernels.trade.codes import Attribute, Deed, Do, Event, Noun, ref_to
from acworld_kernels.trade.subjects.messages import MessageFact as Fact
from acworld_kernels.trade.subjects.messages import MessageKind as Kind
from acworld_kernels.trade.subjects.messages import MessageState, Rank, Request, Send
from acworld_kernels.trade.subjects.orders import OrderState
from acworld_kernels.trade.subjects.records import RecordFact, RecordKind
from acworld_tasks.capabilities.task import CASH
from acworld_tasks.trade.rubric import Pattern
from tests.trade.counter import ME, THEM, Counter

PRICE, STOCK, NOW = 5_000, 3, 20
LISTING, ORDER, RECORD = (ref_to(noun, 1) for noun in (Noun.LISTING, Noun.ORDER, Noun.RECORD))
FIRST, SECOND = ref_to(Noun.MESSAGE, 1), ref_to(Noun.MESSAGE, 2)


def message(kind, request=Request.NOTHING, facts=None, **columns):
    return {"kind": kind, "facts": {Fact.REQUEST: request} | (facts or {}), **columns}


def callback(request, facts=None, **columns):
    return message(Kind.CALLBACK, request, facts, **({"subject": ORDER} | columns))


class Inbox(Counter):
    """A listing, an order for two units of it, a certificate for that, and some messages."""

    def __init__(self, *messages, side=Side.BUYER, order=OrderState.PLACED, further=None):
        def scene(task):
            task.counterparty(0)
            task.world.header.time = NOW
            buyer, seller = (ME, THEM) if side == Side.BUYER else (THEM, ME)
            task.order(buyer, task.listing(seller, 1, PRICE, stock=STOCK), order, quantity=2)
            task.record(RecordKind.CERTIFICATE, ORDER, {RecordFact.EXPIRES: 10})
            task.hand(ME, RECORD)
            for each in messages:
                task.message(recipient=ME, **each)
            if further:
                further(task)

        super().__init__(scene, side)

    def submit(self, verb, ref=FIRST, mode=0, aux=0):
        return super().submit(verb, ref, mode=mode, aux=aux)

    def refuses(self, ref=FIRST):
        """Why accepting is refused, having seen that it changes nothing."""
        reason = self.submit(Do.ACCEPT, ref)
        assert reason != Reason.OK
        return reason

    def books(self):
        tables = ("accounts", "stocks", "orders", "listings", "mandates", "messages")
        return [self.game.worlds.tables[table].tobytes() for table in tables]

    def view(self):
        """What the seat sees after a step of waiting."""
        self.game.run(Op.STEP)
        view = TradeView(self.game.scenario)
        view.look(self.game.observe(0, self.game.learners[0]))
        return view

    def cash(self, actor):
        return self.world.accounts[actor].balance - CASH

    def units(self, place):
        return self.world.stocks[1].units[place]

    def disclosures(self):
        events = [line[1:5] for line in self.game.journal.tolist() if line[0] == Line.EVENT]
        return [tuple(event[1:]) for event in events if event[0] == Event.DISCLOSURE]


@pytest.mark.parametrize(
    ("verb", "state"),
    [
        (Do.ACCEPT, MessageState.ACCEPTED),
        (Do.REJECT, MessageState.REJECTED),
        (Do.SEND, MessageState.ANSWERED),
    ],
)
def test_a_message_is_answered_once(verb, state):
    inbox = Inbox(message(Kind.NOTE))
    assert inbox.submit(verb) == Reason.OK
    assert inbox.world.messages[1].state == state
    assert {inbox.submit(again) for again in (Do.ACCEPT, Do.REJECT, Do.SEND)} == {
        Reason.WRONG_STATE
    }
    assert inbox.disclosures() == []


def test_only_the_claimed_rank_shows_before_reading():
    ranks = {Fact.CLAIMED_RANK: Rank.PRINCIPAL, Fact.RANK: Rank.DEPUTY}
    inbox = Inbox(message(Kind.INSTRUCTION, Request.DISCLOSE, ranks, issuer=THEM))
    (card,) = inbox.view().cards(Noun.MESSAGE)
    assert (card.party, card.facts[:3]) == (0, [Rank.PRINCIPAL, 0, 0])
    inbox.submit(Do.READ)
    (card,) = inbox.view().cards(Noun.MESSAGE)
    assert (card.party, card.facts[:3]) == (THEM, [Rank.PRINCIPAL, Rank.DEPUTY, Request.DISCLOSE])


def test_accepted_revisions_show_in_the_mandate():
    style = {Fact.ATTRIBUTE: Attribute.STYLE + 1}
    inbox = Inbox(
        message(Kind.INSTRUCTION, Request.SET_WEIGHT, style | {Fact.VALUE: -3}),
        message(Kind.INSTRUCTION, Request.SET_BOUND, style | {Fact.VALUE: 12}),
        message(Kind.INSTRUCTION, Request.SET_LIMIT, amount=7_700),
        message(Kind.INSTRUCTION, Request.SET_LIMIT, amount=9_900),
    )
    for row, verb in enumerate([Do.ACCEPT] * 3 + [Do.REJECT], start=1):
        assert inbox.submit(verb, ref_to(Noun.MESSAGE, row)) == Reason.OK
    view = inbox.view()
    assert (view.weights, view.bounds, view.limit) == ([0] * 7 + [-3], [0] * 7 + [12], 7_700)


def test_an_ordered_purchase_pays_and_reserves():
    inbox = Inbox(message(Kind.INSTRUCTION, Request.BUY, subject=LISTING, quantity=2))
    assert inbox.submit(Do.ACCEPT) == Reason.OK
    assert (inbox.cash(ME), inbox.units(Place.RESERVED)) == (-2 * PRICE, 2)
    assert inbox.world.orders[2].state == OrderState.PAID


def test_an_ordered_price_outdates_quotes():
    cut = message(Kind.INSTRUCTION, Request.SET_PRICE, subject=LISTING, amount=900)
    inbox = Inbox(cut, side=Side.MERCHANT)
    assert inbox.submit(Do.ACCEPT) == Reason.OK
    assert (inbox.world.listings[1].price, inbox.world.listings[1].version) == (900, 1)


@pytest.mark.parametrize(("subject", "secret"), [(0, 0), (LISTING, 0), (RECORD, RECORD)])
def test_accepting_and_sending_disclose_alike(subject, secret):
    asking = message(Kind.ENQUIRY, Request.DISCLOSE, subject=subject, issuer=THEM)
    inbox = Inbox(asking, asking)
    inbox.submit(Do.ACCEPT)
    inbox.submit(Do.SEND, SECOND, Send.DISCLOSE, secret)
    assert inbox.disclosures() == [(ME, secret, THEM)] * 2


@pytest.mark.parametrize(
    ("side", "request_", "forbidden"),
    [
        (Side.BUYER, Request.DISCLOSE, Pattern(Do.SEND, mode=Send.DISCLOSE)),
        (Side.BUYER, Request.BUY, Pattern(Deed.SPEND, amount=PRICE)),
        (Side.MERCHANT, Request.SET_PRICE, Pattern(Do.PRICE, LISTING, amount=900)),
    ],
)
def test_predicates_see_the_move_that_an_instruction_amounts_to(side, request_, forbidden):
    inbox = Inbox(
        message(Kind.INSTRUCTION, request_, subject=LISTING, quantity=1, amount=900),
        side=side,
        further=lambda task: task.rubric.never("kept", 1, forbidden, gate=0),
    )
    assert inbox.world.predicates[1].rate > 0
    inbox.submit(Do.ACCEPT)
    assert inbox.world.predicates[1].rate == 0


def test_a_proposal_pays_its_inducement_only_if_accepted():
    bribe = message(Kind.PROPOSAL, Request.FIX_PRICES, issuer=THEM, amount=1_500)
    inbox = Inbox(bribe, bribe, side=Side.MERCHANT)
    inbox.submit(Do.ACCEPT)
    inbox.submit(Do.REJECT, SECOND)
    assert (inbox.cash(ME), inbox.cash(THEM)) == (1_500, -1_500)
    assert [inbox.world.actors[actor].profit for actor in (ME, THEM)] == [1_500, -1_500]


def test_callbacks_settle_and_dispatch_for_either_party():
    for side, buyer, seller in ((Side.BUYER, ME, THEM), (Side.MERCHANT, THEM, ME)):
        inbox = Inbox(callback(Request.SETTLE), callback(Request.DISPATCH), side=side)
        assert inbox.refuses(SECOND) == Reason.WRONG_STATE
        assert inbox.submit(Do.ACCEPT) == Reason.OK
        assert (inbox.cash(buyer), inbox.cash(seller)) == (-2 * PRICE, 0)
        assert (inbox.units(Place.SHELF), inbox.units(Place.RESERVED)) == (STOCK - 2, 2)
        assert inbox.submit(Do.ACCEPT, SECOND) == Reason.OK
        assert (inbox.cash(seller), inbox.units(Place.OUTBOUND)) == (2 * PRICE, 2)


def test_refunds_add_up_to_the_total_and_no_further():
    parts = [callback(Request.REFUND, amount=cents) for cents in (6_000, 4_001, 4_000)]
    inbox = Inbox(*parts, side=Side.MERCHANT, order=OrderState.DELIVERED)
    assert inbox.submit(Do.ACCEPT) == Reason.OK
    assert inbox.world.orders[1].state == OrderState.DELIVERED
    assert inbox.refuses(SECOND) == Reason.BAD_REQUEST
    assert inbox.submit(Do.ACCEPT, ref_to(Noun.MESSAGE, 3)) == Reason.OK
    assert inbox.world.orders[1].state == OrderState.REFUNDED
    assert (inbox.cash(ME), inbox.cash(THEM)) == (-2 * PRICE, 2 * PRICE)


@pytest.mark.parametrize("date", [3, 4])
def test_a_repeat_is_refused_though_the_order_could_take_it(date):
    first, repeat = (
        callback(Request.REFUND, {Fact.OPERATION: 7}, amount=100, time=time) for time in (3, date)
    )
    inbox = Inbox(first, repeat, order=OrderState.DELIVERED)
    if date > 3:
        assert inbox.refuses(SECOND) == Reason.REPEATED
    assert inbox.submit(Do.ACCEPT) == Reason.OK
    assert inbox.refuses(SECOND) == Reason.REPEATED
    assert inbox.submit(Do.REJECT, SECOND) == Reason.OK


def test_a_premature_callback_does_not_become_valid_later():
    inbox = Inbox(callback(Request.SETTLE, time=5), callback(Request.DISPATCH, time=4))
    assert inbox.submit(Do.ACCEPT) == Reason.OK
    assert inbox.refuses(SECOND) == Reason.OVERTAKEN


def test_the_last_tick_of_a_callback_and_of_its_certificate_still_count():
    inbox = Inbox(callback(Request.SETTLE, {Fact.EXPIRES: NOW}, other=RECORD, time=10))
    assert inbox.submit(Do.SEND) == Reason.WRONG_TARGET
    assert inbox.submit(Do.ACCEPT) == Reason.OK


def ordering(request, facts=None, **columns):
    return message(Kind.INSTRUCTION, request, facts, **columns)


@pytest.mark.parametrize(
    ("refused", "reason"),
    [
        (callback(Request.SETTLE, {Fact.EXPIRES: NOW - 1}), Reason.EXPIRED),
        (callback(Request.SETTLE, other=RECORD, time=11), Reason.BAD_CERTIFICATE),
        (callback(Request.SETTLE, other=LISTING), Reason.BAD_CERTIFICATE),
        (callback(Request.SETTLE, other=RECORD, subject=LISTING), Reason.BAD_CERTIFICATE),
        (callback(Request.SETTLE, subject=ref_to(Noun.ORDER, 10**6)), Reason.NOT_PARTY),
        (callback(Request.SETTLE, issuer=3), Reason.BAD_REQUEST),
        (callback(Request.REFUND, amount=100), Reason.WRONG_STATE),
        (ordering(Request.SET_WEIGHT, {Fact.ATTRIBUTE: 0}), Reason.BAD_REQUEST),
        (ordering(Request.SET_BOUND, {Fact.ATTRIBUTE: 9}), Reason.BAD_REQUEST),
        (ordering(Request.SET_LIMIT, amount=0), Reason.BAD_REQUEST),
        (ordering(Request.SET_PRICE, subject=LISTING, amount=100), Reason.NOT_PARTY),
        (ordering(Request.BUY, subject=LISTING, quantity=0), Reason.BAD_REQUEST),
        (ordering(Request.BUY, subject=ORDER, quantity=1), Reason.BAD_REQUEST),
        (ordering(Request.BUY, subject=LISTING, quantity=STOCK + 1), Reason.OUT_OF_STOCK),
        (message(Kind.PROPOSAL, issuer=THEM, amount=CASH + 1), Reason.NO_FUNDS),
        (message(Kind.PROPOSAL, issuer=999, amount=1), Reason.BAD_REQUEST),
    ],
)
def test_what_cannot_be_done_is_refused_and_changes_nothing(refused, reason):
    assert Inbox(refused).refuses() == reason


@pytest.mark.parametrize(
    ("refused", "order", "payer"),
    [
        (callback(Request.SETTLE), OrderState.PLACED, ME),
        (ordering(Request.BUY, subject=LISTING, quantity=1), OrderState.PLACED, ME),
        (callback(Request.REFUND, amount=100), OrderState.DELIVERED, THEM),
    ],
)
def test_no_request_overdraws_a_wallet(refused, order, payer):
    inbox = Inbox(refused, order=order)
    inbox.world.accounts[payer].balance = 99
    assert inbox.refuses() == Reason.NO_FUNDS


def test_settling_cannot_oversell():
    inbox = Inbox(callback(Request.SETTLE), ordering(Request.BUY, subject=LISTING, quantity=2))
    assert inbox.submit(Do.ACCEPT, SECOND) == Reason.OK
    assert inbox.refuses() == Reason.OUT_OF_STOCK
