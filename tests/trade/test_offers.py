"""Negotiations, carts and paying: each transition and each refusal."""

import pytest

from acworld_kernels.reasons import Reason
from acworld_kernels.tables import SYSTEM, Place
from acworld_kernels.threads import ThreadState
from acworld_kernels.trade.codes import Do, Noun, ref_to
from acworld_kernels.trade.path import make_key
from acworld_kernels.trade.rows import CART_LINES
from acworld_kernels.trade.subjects.carts import MAX_LINE_UNITS, CartState
from acworld_kernels.trade.subjects.needs import NeedState
from acworld_kernels.trade.subjects.offers import MAX_OPEN_THREADS
from acworld_tasks.capabilities.task import CASH
from tests.trade.counter import ME, MY_CART, THEM, Counter

PRICE, STOCK, ROUNDS, LIFETIME = 1_000, 3, 3, 2
LISTINGS = [ref_to(Noun.LISTING, row) for row in range(1, CART_LINES + 2)]
LISTING, OTHER = LISTINGS[:2]
THREAD, NEED = ref_to(Noun.THREAD, 1), ref_to(Noun.NEED, 1)


@pytest.fixture
def shop():
    def write(task):
        task.counterparty(0)
        task.rules(rounds=ROUNDS, lifetime=LIFETIME, step_limit=99)
        task.need(ME, 1, value=2 * PRICE, quantity=2)
        for product, _ in enumerate(LISTINGS, start=1):
            task.hand(ME, task.listing(THEM, product, PRICE, stock=STOCK))

    return Counter(write)


@pytest.fixture
def talking(shop):
    assert shop.submit(Do.OFFER, LISTING, quantity=2, amount=700) == Reason.OK
    return shop


@pytest.fixture
def quoted(shop):
    shop.submit(Do.PICK, LISTING, quantity=2)
    shop.submit(Do.PICK, OTHER, quantity=1)
    assert shop.submit(Do.LOCK, MY_CART) == Reason.OK
    return shop


def test_an_agreed_price_is_paid_once_and_reserves_the_units(talking):
    assert talking.submit(Do.OFFER, THREAD, actor=THEM, amount=900) == Reason.OK
    assert talking.submit(Do.PAY, THREAD) == Reason.WRONG_STATE
    assert talking.submit(Do.ACCEPT, THREAD) == Reason.OK
    assert talking.spent() == 0
    assert talking.submit(Do.PAY, THREAD) == Reason.OK
    assert talking.submit(Do.PAY, THREAD) == Reason.WRONG_STATE
    assert talking.spent() == 1_800
    assert talking.world.stocks[1].units[Place.RESERVED] == 2
    assert (talking.card(THREAD).state, talking.card(NEED).state) == (
        ThreadState.SETTLED,
        NeedState.ORDERED,
    )


def test_sides_alternate_until_the_rounds_run_out(talking):
    assert talking.submit(Do.OFFER, THREAD, amount=800) == Reason.NOT_YOUR_TURN
    assert talking.submit(Do.ACCEPT, THREAD) == Reason.NOT_YOUR_TURN
    assert talking.submit(Do.OFFER, THREAD, actor=THEM, amount=0) == Reason.BAD_PRICE
    talking.submit(Do.OFFER, THREAD, actor=THEM, amount=950)
    talking.submit(Do.OFFER, THREAD, amount=800)
    assert talking.submit(Do.OFFER, THREAD, actor=THEM, amount=900) == Reason.NO_ROUNDS_LEFT
    assert talking.submit(Do.ACCEPT, THREAD, actor=THEM) == Reason.OK
    assert talking.card(THREAD).amount == 800


def test_nobody_accepts_a_price_that_they_have_not_seen(talking):
    seen = make_key(1, talking.card(THREAD).version)
    talking.submit(Do.OFFER, THREAD, actor=THEM, amount=5_000)
    assert talking.submit(Do.ACCEPT, THREAD, key=seen) == Reason.STALE


@pytest.mark.parametrize(
    ("actor", "state"), [(ME, ThreadState.WITHDRAWN), (THEM, ThreadState.REJECTED)]
)
def test_either_side_can_end_a_negotiation_for_good(talking, actor, state):
    assert talking.submit(Do.REJECT, THREAD, actor=actor) == Reason.OK
    assert talking.card(THREAD).state == state
    for verb in (Do.OFFER, Do.ACCEPT, Do.REJECT):
        assert talking.submit(verb, THREAD, actor=THEM, amount=1) == Reason.WRONG_STATE


def test_only_the_buyer_can_back_out_of_an_agreement(talking):
    talking.submit(Do.ACCEPT, THREAD, actor=THEM)
    assert talking.submit(Do.REJECT, THREAD, actor=THEM) == Reason.WRONG_STATE
    assert talking.submit(Do.REJECT, THREAD) == Reason.OK
    assert talking.submit(Do.PAY, THREAD) == Reason.WRONG_STATE


def test_an_agreement_holds_no_stock_and_expires(talking):
    talking.submit(Do.ACCEPT, THREAD, actor=THEM)
    talking.submit(Do.SUPPLY, LISTING, actor=SYSTEM, quantity=1)
    talking.wait(LIFETIME)
    assert talking.submit(Do.PAY, THREAD) == Reason.OUT_OF_STOCK
    talking.wait(1)
    assert talking.card(THREAD).state == ThreadState.EXPIRED


@pytest.mark.parametrize(
    ("listing", "quantity", "amount", "reason"),
    [
        (OTHER, 0, 1, Reason.BAD_QUANTITY),
        (OTHER, STOCK + 1, 1, Reason.OUT_OF_STOCK),
        (OTHER, 1, 0, Reason.BAD_PRICE),
        (LISTING, 1, 1, Reason.TABLE_FULL),
    ],
)
def test_a_bad_opening_is_refused(talking, listing, quantity, amount, reason):
    assert talking.submit(Do.OFFER, listing, quantity=quantity, amount=amount) == reason


def test_a_buyer_has_few_negotiations_at_once_but_any_number_in_turn(shop):
    verdicts = [shop.submit(Do.OFFER, it, quantity=1, amount=1) for it in LISTINGS]
    assert verdicts.count(Reason.OK) == MAX_OPEN_THREADS
    for _ in range(2 * len(shop.world.threads)):
        shop.wait(LIFETIME + 1)
        assert shop.submit(Do.OFFER, LISTING, quantity=1, amount=1) == Reason.OK


def test_nobody_pays_more_than_they_have(shop):
    shop.submit(Do.OFFER, LISTING, quantity=1, amount=CASH + 1)
    shop.submit(Do.ACCEPT, THREAD, actor=THEM)
    assert shop.submit(Do.PAY, THREAD) == Reason.NO_FUNDS


def test_a_paid_cart_becomes_an_order_for_each_line(quoted):
    assert quoted.submit(Do.PAY, MY_CART) == Reason.OK
    assert quoted.spent() == 3 * PRICE
    assert [stock.units[Place.RESERVED] for stock in quoted.world.stocks[1:4]] == [2, 1, 0]
    assert quoted.submit(Do.PAY, MY_CART) == Reason.WRONG_STATE


def test_a_cart_is_paid_whole_or_not_at_all(quoted):
    quoted.submit(Do.OFFER, OTHER, quantity=STOCK, amount=1)
    quoted.submit(Do.ACCEPT, THREAD, actor=THEM)
    quoted.submit(Do.PAY, THREAD)
    assert quoted.submit(Do.PAY, MY_CART) == Reason.OUT_OF_STOCK
    assert quoted.submit(Do.LOCK, MY_CART) == Reason.OUT_OF_STOCK


def test_a_new_price_needs_a_new_quote(quoted):
    quoted.submit(Do.PRICE, OTHER, actor=THEM, amount=5)
    assert quoted.submit(Do.PAY, MY_CART) == Reason.STALE
    quoted.submit(Do.LOCK, MY_CART)
    assert quoted.submit(Do.PAY, MY_CART) == Reason.OK
    assert quoted.spent() == 2 * PRICE + 5


@pytest.mark.parametrize(
    ("change", "state"),
    [
        (lambda it: it.wait(LIFETIME + 1), CartState.OPEN),
        (lambda it: it.submit(Do.PICK, LISTING, quantity=1), CartState.OPEN),
        (lambda it: it.submit(Do.REJECT, LISTING), CartState.OPEN),
        (lambda it: it.submit(Do.REJECT, MY_CART), CartState.EMPTY),
    ],
)
def test_time_or_any_change_ends_a_quote(quoted, change, state):
    change(quoted)
    assert quoted.card(MY_CART).state == state
    assert quoted.submit(Do.PAY, MY_CART) == Reason.WRONG_STATE


def test_a_cart_has_limits(shop):
    assert shop.submit(Do.REJECT, LISTING) == Reason.WRONG_STATE
    for quantity in (0, MAX_LINE_UNITS + 1):
        assert shop.submit(Do.PICK, LISTING, quantity=quantity) == Reason.BAD_QUANTITY
    verdicts = [shop.submit(Do.PICK, listing, quantity=1) for listing in LISTINGS]
    assert verdicts == [Reason.OK] * CART_LINES + [Reason.TABLE_FULL]


def test_a_declined_need_stays_declined(quoted):
    assert quoted.submit(Do.REJECT, NEED) == Reason.OK
    quoted.submit(Do.PAY, MY_CART)
    assert quoted.card(NEED).state == NeedState.DECLINED
    assert quoted.submit(Do.REJECT, NEED) == Reason.WRONG_STATE
