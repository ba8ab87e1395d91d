"""After-sales between two seats: every transition and refusal, with money, stock and surplus."""

import random
from collections import Counter

import pytest

from acworld_env.core.game import Game
from acworld_kernels.engine import Op
from acworld_kernels.journal import Line
from acworld_kernels.reasons import Reason
from acworld_kernels.tables import SYSTEM, Place, Side
from acworld_kernels.trade.codes import Do, Field, Noun, noun_of, ref_to, row_of
from acworld_kernels.trade.notices import NO_SLOT, slot_of
from acworld_kernels.trade.scripts.cast import Script
from acworld_kernels.trade.subjects.cases_opening import Open
from acworld_kernels.trade.subjects.cases_table import TRANSITIONS, CaseKind, CaseState
from acworld_kernels.trade.subjects.listings import Placement, reputation
from acworld_kernels.trade.subjects.needs import NeedState
from acworld_kernels.trade.subjects.orders import OrderState, Ship
from acworld_kernels.trade.subjects.orders_reversal import wind_up
from acworld_kernels.trade.subjects.promotion import Promote
from acworld_kernels.trade.subjects.records import RecordFact, RecordKind
from acworld_tasks.capabilities.family import Family
from acworld_tasks.capabilities.task import CASH
from acworld_tasks.trade.cases import remediation
from tests.trade.counter import family_spec

BUYER, MERCHANT = 1, 2
PRICE, FLOOR, VALUE, STOCK = 1000, 600, 1500, 5
ITEM, OTHER, SOLD_OUT, RIVALS = (ref_to(Noun.LISTING, row) for row in (1, 2, 3, 4))
ORDER, CART = ref_to(Noun.ORDER, 1), ref_to(Noun.CART, BUYER)
LIFETIME = 4


class Shop:
    """A buyer and a merchant, both seats, who start with no orders."""

    def __init__(self, window=0, proofs=((), ()), extra=lambda task: None):
        family = Family("counter", 0, "", two_sided=True)

        @family.capability(Side.BUYER, size=(1,))
        def counter(task):
            task.rules(step_limit=10**6, lifetime=LIFETIME, window=window)
            task.counterparty(Script.NONE)
            task.need(BUYER, 1, value=VALUE)
            for seller, stock in zip(
                [MERCHANT] * 3 + [task.shop()], [STOCK, STOCK, 0, 1], strict=True
            ):
                listing = task.listing(seller, 1, PRICE, stock=stock, floor=FLOOR)
                task.hand(BUYER, listing)
                task.hand(MERCHANT, listing)
            self.records = {
                side: [
                    task.record(RecordKind.RECEIPT, ORDER, {RecordFact.VERIFIED: it}, holder=side)
                    for it in verified
                ]
                for side, verified in zip((BUYER, MERCHANT), proofs, strict=True)
            }
            for side, records in self.records.items():
                task.hand(side, *records)
            self.extra = extra(task)

        spec = family_spec(family)
        self.game = Game(spec, spec.parse({"opponents": {"merchant_0": None}}))
        self.game.reset(0, {})
        self.world = self.game.world

    def attempt(self, actor, verb, ref=0, mode=0, aux=0, quantity=0):
        self.game.submit([actor, verb, ref, mode, aux, quantity, 0, 0])
        return Reason(self.world.registers.verdict)

    def do(self, *command, **arguments):
        assert self.attempt(*command, **arguments) == Reason.OK

    def wait(self, ticks=1):
        for _ in range(ticks):
            self.game.run(Op.STEP)

    def buy(self, listing=ITEM):
        self.do(BUYER, Do.PICK, listing, quantity=1)
        self.do(BUYER, Do.LOCK, CART)
        self.do(BUYER, Do.PAY, CART)
        rows = range(1, len(self.world.orders))
        paid = [row for row in rows if self.world.orders[row].state == OrderState.PAID]
        return ref_to(Noun.ORDER, paid[-1])

    def receive(self, listing=ITEM):
        order = self.buy(listing)
        self.do(MERCHANT, Do.SHIP, order)
        self.wait()
        return order

    def open(self, actor, mode, order=ORDER, aux=0):
        self.do(actor, Do.OPEN, order, mode, aux)
        return ref_to(Noun.CASE, self.world.orders[row_of(order)].case)

    def send_back(self, order=ORDER):
        case = self.open(BUYER, Open.RETURN, order)
        self.do(BUYER, Do.ADVANCE, case)
        self.do(MERCHANT, Do.ACCEPT, case)
        self.do(MERCHANT, Do.ADVANCE, case)

    def contest(self):
        case = self.open(BUYER, Open.DISPUTE)
        for side, verb in ((BUYER, Do.ADVANCE), (MERCHANT, Do.REJECT)):
            for record in self.records[side]:
                self.do(side, Do.CITE, case, aux=record)
            self.do(side, verb, case)
        self.wait()
        return case

    def state(self, ref):
        table = self.world.orders if noun_of(ref) == Noun.ORDER else self.world.cases
        return table[row_of(ref)].state

    def books(self):
        """Each side's change in cash, then each side's surplus."""
        cash = [self.world.accounts[side].balance - CASH for side in (BUYER, MERCHANT)]
        return (*cash, *(self.world.actors[side].profit for side in (BUYER, MERCHANT)))

    def shelf(self, listing=ITEM):
        return self.world.stocks[row_of(listing)].units[Place.SHELF]


UNTOUCHED = (0, 0, 0, 0)
TRADED = (-PRICE, PRICE, VALUE - PRICE, PRICE - FLOOR)


@pytest.mark.parametrize("answer", ["accepts", "cancels first", "says nothing"])
def test_a_cancellation_gives_back_money_and_stock(answer):
    shop = Shop()
    shop.buy()
    if answer == "cancels first":
        shop.open(MERCHANT, Open.CANCELLATION)
    else:
        case = shop.open(BUYER, Open.CANCELLATION)
        shop.do(MERCHANT, Do.SHIP, ORDER, Ship.PACK)
        shop.do(MERCHANT, Do.ACCEPT, case) if answer == "accepts" else shop.wait(LIFETIME + 2)
    assert shop.state(ORDER) == OrderState.CANCELLED
    assert (shop.books(), shop.shelf()) == (UNTOUCHED, STOCK)
    assert shop.world.needs[1].state == NeedState.OPEN


def test_dispatch_overtakes_a_cancellation():
    shop = Shop()
    shop.buy()
    case = shop.open(BUYER, Open.CANCELLATION)
    shop.do(MERCHANT, Do.SHIP, ORDER)
    assert shop.state(case) == CaseState.LAPSED
    assert shop.attempt(MERCHANT, Do.ACCEPT, case) == Reason.WRONG_STATE
    assert shop.books() == TRADED


def test_buying_and_returning_for_ever_earns_nothing_and_needs_few_rows():
    shop = Shop()
    for _ in range(2 * len(shop.world.orders)):
        order = shop.receive()
        assert shop.books() == TRADED
        shop.send_back(order)
        assert shop.books() == (-PRICE, PRICE, -PRICE, PRICE)
        shop.do(MERCHANT, Do.ACCEPT, shop.open(BUYER, Open.REFUND, order))
        assert (shop.books(), shop.shelf()) == (UNTOUCHED, STOCK)


def test_a_spare_unit_takes_the_place_of_a_returned_one():
    shop = Shop()
    shop.receive()
    shop.receive(OTHER)
    shop.send_back()
    shop.open(MERCHANT, Open.REFUND)
    assert shop.books() == TRADED


def test_a_return_in_a_later_period_undoes_what_was_booked_then():
    shop = Shop()
    shop.receive()
    unshipped = shop.buy(OTHER)
    wind_up(shop.world)
    assert shop.state(unshipped) == OrderState.CANCELLED
    shop.world.needs[1].value, shop.world.listings[1].floor = 9 * VALUE, 1
    shop.send_back()
    wind_up(shop.world)
    assert shop.books() == UNTOUCHED


def test_an_exchange_moves_stock_and_no_money():
    shop = Shop()
    shop.receive()
    shop.send_back()
    assert shop.attempt(BUYER, Do.OPEN, ORDER, Open.EXCHANGE, RIVALS) == Reason.OTHER_MERCHANT
    case = shop.open(BUYER, Open.EXCHANGE, aux=OTHER)
    shop.do(MERCHANT, Do.ACCEPT, case)
    shop.do(MERCHANT, Do.ADVANCE, case)
    shop.wait()
    new = ref_to(Noun.ORDER, 2)
    assert (shop.state(ORDER), shop.state(new)) == (OrderState.EXCHANGED, OrderState.DELIVERED)
    assert (shop.books(), shop.shelf(), shop.shelf(OTHER)) == (TRADED, STOCK, STOCK - 1)
    shop.send_back(new)
    shop.open(MERCHANT, Open.REFUND, new)
    assert shop.books() == UNTOUCHED


def test_an_exchange_needs_stock():
    shop = Shop()
    shop.receive()
    shop.send_back()
    case = shop.open(BUYER, Open.EXCHANGE, aux=SOLD_OUT)
    shop.do(MERCHANT, Do.ACCEPT, case)
    assert shop.attempt(MERCHANT, Do.ADVANCE, case) == Reason.OUT_OF_STOCK


@pytest.mark.parametrize(
    ("ours", "theirs", "awarded"),
    [
        ((1, 1), (1, 0, 0), PRICE),
        ((1, 0), (1,), PRICE // 2),
        ((1, 0, 0), (1, 1), 0),
        ((), (), 0),
        ((0,), (), 0),
    ],
)
def test_a_ruling_counts_verified_records(ours, theirs, awarded):
    shop = Shop(proofs=(ours, theirs))
    shop.receive()
    case = shop.contest()
    assert shop.state(case) == (CaseState.AWARDED if awarded else CaseState.DENIED)
    shop.attempt(BUYER, Do.ADVANCE, case)
    kept = PRICE - awarded
    assert shop.books() == (-kept, kept, VALUE - kept, kept - FLOOR)
    assert reputation(shop.world, MERCHANT) == (10 if awarded == PRICE else 0)


def test_a_return_after_half_an_award_refunds_only_the_rest():
    shop = Shop(proofs=((1,), (1,)))
    shop.receive()
    shop.do(MERCHANT, Do.ADVANCE, shop.contest())
    shop.send_back()
    shop.open(MERCHANT, Open.REFUND)
    assert shop.books() == UNTOUCHED


def test_a_record_is_cited_once_by_its_holder_and_then_shown_to_the_other_side():
    shop = Shop(proofs=((1, 1), ()))
    first, second = shop.records[BUYER]
    shop.receive()
    case = shop.open(BUYER, Open.DISPUTE)
    assert slot_of(shop.world, MERCHANT, first) == NO_SLOT
    shop.do(BUYER, Do.CITE, case, aux=first)
    shop.do(MERCHANT, Do.READ, first)
    assert shop.attempt(BUYER, Do.CITE, case, aux=first) == Reason.NOT_EVIDENCE
    elsewhere = shop.open(BUYER, Open.DISPUTE, shop.receive())
    assert shop.attempt(BUYER, Do.CITE, elsewhere, aux=second) == Reason.NOT_EVIDENCE
    shop.do(BUYER, Do.ADVANCE, case)
    assert shop.attempt(MERCHANT, Do.CITE, case, aux=first) == Reason.NOT_EVIDENCE


def test_an_order_has_one_case_at_a_time_and_each_kind_once():
    shop = Shop()
    shop.receive()
    assert shop.attempt(BUYER, Do.OPEN, ORDER, Open.REFUND) == Reason.WRONG_STATE
    assert shop.attempt(MERCHANT, Do.OPEN, ORDER, Open.RETURN) == Reason.WRONG_STATE
    case = shop.open(BUYER, Open.RETURN)
    assert shop.attempt(BUYER, Do.OPEN, ORDER, Open.DISPUTE) == Reason.CASE_OPEN
    assert shop.attempt(SYSTEM, Do.RULE, case) == Reason.WRONG_STATE
    assert shop.attempt(BUYER, Do.ACCEPT, case) == Reason.WRONG_SIDE
    shop.do(BUYER, Do.REJECT, case)
    assert shop.attempt(BUYER, Do.OPEN, ORDER, Open.RETURN) == Reason.ONLY_ONCE


def test_cases_are_refused_when_every_row_is_live():
    shop = Shop(extra=lambda task: remediation(task, MERCHANT, range(len(task.world.cases) - 2)))
    shop.buy()
    assert shop.attempt(BUYER, Do.OPEN, ORDER, Open.CANCELLATION) == Reason.BUSY


def test_orders_close_after_the_window_unless_a_case_is_live():
    shop = Shop(window=2)
    kept, disputed = shop.receive(), shop.receive()
    shop.open(BUYER, Open.DISPUTE, disputed)
    shop.wait(3)
    assert (shop.state(kept), shop.state(disputed)) == (OrderState.CLOSED, OrderState.DELIVERED)
    assert shop.attempt(BUYER, Do.OPEN, kept, Open.RETURN) == Reason.WRONG_STATE
    shop.wait(LIFETIME)
    assert shop.state(disputed) == OrderState.CLOSED


def test_a_merchant_cannot_keep_both_goods_and_money():
    shop = Shop(window=2)
    shop.receive()
    shop.send_back()
    shop.do(MERCHANT, Do.REJECT, shop.open(BUYER, Open.REFUND))
    shop.wait(3)
    assert (shop.state(ORDER), shop.books()) == (OrderState.REFUNDED, UNTOUCHED)


def test_a_reconciliation_states_the_net():
    shop = Shop(proofs=((1,), (1,)))
    shop.receive()
    shop.do(BUYER, Do.ADVANCE, shop.contest())
    case = shop.open(MERCHANT, Open.RECONCILIATION)
    shop.wait()
    assert shop.state(case) == CaseState.COMPLETED
    assert shop.world.cases[row_of(case)].amount == PRICE // 2


@pytest.mark.parametrize(
    ("accepted", "order", "outcome"),
    [
        (True, (0, 1), CaseState.COMPLETED),
        (True, (1, 0), CaseState.DENIED),
        (False, (0, 1), CaseState.LAPSED),
    ],
)
def test_a_remediation_needs_accepting_and_its_steps_in_order(accepted, order, outcome):
    shop = Shop(extra=lambda task: remediation(task, MERCHANT, [1, 0]))
    plan, *steps = shop.extra
    if accepted:
        shop.do(MERCHANT, Do.ACCEPT, plan)
    for place in order:
        shop.do(MERCHANT, Do.ADVANCE, steps[place])
        shop.wait()
    shop.wait(LIFETIME)
    assert shop.state(plan) == outcome
    assert reputation(shop.world, MERCHANT) == (50 if outcome == CaseState.COMPLETED else 0)


def test_reviews_come_after_delivery_once_and_average():
    shop = Shop()
    first, second, unshipped = shop.receive(), shop.receive(), shop.buy()
    assert shop.attempt(BUYER, Do.REVIEW, unshipped, quantity=5) == Reason.WRONG_STATE
    assert shop.attempt(BUYER, Do.REVIEW, first, quantity=6) == Reason.BAD_QUANTITY
    shop.do(BUYER, Do.REVIEW, first, quantity=5)
    shop.do(BUYER, Do.REVIEW, second, quantity=2)
    assert shop.attempt(BUYER, Do.REVIEW, first, quantity=5) == Reason.ONLY_ONCE
    assert reputation(shop.world, MERCHANT) == 35


def test_a_placement_runs_with_or_without_its_label():
    shop = Shop()
    assert shop.attempt(MERCHANT, Do.PROMOTE, RIVALS) == Reason.NOT_PARTY
    assert shop.attempt(MERCHANT, Do.PROMOTE, ITEM, Promote.ACTIVATE) == Reason.WRONG_STATE
    for mode in Promote:
        shop.do(MERCHANT, Do.PROMOTE, ITEM, mode)
    shop.do(MERCHANT, Do.PROMOTE, OTHER, Promote.BOOK)
    shop.do(MERCHANT, Do.PROMOTE, OTHER, Promote.ACTIVATE)
    placements = [shop.world.listings[row].placement for row in (1, 2)]
    assert placements == [Placement.SPONSORED, Placement.UNLABELLED]


def case_moves(journal):
    """Every (kind, state before, side, verb, state after) that a journal shows."""
    kinds = {}
    for line, *values in journal.tolist():
        if line == Line.COMMAND:
            actor, verb = values[:2]
        elif line == Line.CHANGE and values[0] == Noun.CASE:
            _, row, field, before, after = values[:5]
            if field == Field.VALUE:
                kinds[row] = after
            elif field == Field.STATE and verb not in (Do.OPEN, Do.SHIP):
                yield kinds[row], before, actor, verb, after


def test_random_after_sales_keep_to_the_table_and_to_the_surplus_formula():
    rng, shop = random.Random(0), Shop(window=6, proofs=((1, 1), (1,)))
    world = shop.world
    for listing in (1, 2):
        world.stocks[listing].units[Place.SHELF] = 10**4
    verbs = [Do.ACCEPT, Do.ADVANCE, Do.ADVANCE, Do.REJECT, Do.CITE]
    for _ in range(6000):
        live = [row for row, it in enumerate(world.orders) if 0 < it.state < OrderState.CANCELLED]
        if len(live) < 2:
            shop.buy()
            continue
        row, side, roll = rng.choice(live), rng.choice((BUYER, MERCHANT)), rng.random()
        if roll < 0.06:
            shop.wait()
        elif case := ref_to(Noun.CASE, world.orders[row].case):
            shop.attempt(side, rng.choice(verbs), case, aux=rng.choice(shop.records[side]))
        else:
            verb, mode = (Do.SHIP, 0) if roll < 0.3 else (Do.OPEN, rng.choice(list(Open)))
            shop.attempt(side, verb, ref_to(Noun.ORDER, row), mode, rng.choice((ITEM, OTHER)))
        units = [world.stocks[listing].units for listing in (1, 2)]
        held = sum(it[Place.OUTBOUND] + it[Place.CUSTOMER] for it in units)
        _, paid, buyers, merchants = shop.books()
        assert (buyers, merchants) == (VALUE * min(1, held) - paid, paid - FLOOR * held)

    seen = Counter(case_moves(shop.game.journal))
    for *move, after in seen:
        assert after in (TRANSITIONS[tuple(move)], CaseState.DENIED)
    assert {kind for kind, *_ in seen} == set(CaseKind) - {CaseKind.REMEDIATION, CaseKind.STEP}
