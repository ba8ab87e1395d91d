"""Partial fills, backorders and parcels that go astray, with their money, stock and surplus."""

from types import SimpleNamespace

import pytest

from acworld_kernels.reasons import Reason
from acworld_kernels.tables import SYSTEM, Place, Side
from acworld_kernels.trade.codes import Do, Noun, ref_to
from acworld_kernels.trade.subjects.fulfilment_remedies import Remedy
from acworld_kernels.trade.subjects.needs import NeedState
from acworld_kernels.trade.subjects.orders import OrderState, Shipment
from acworld_tasks.capabilities.scenario import CAPACITY
from acworld_tasks.capabilities.task import CASH
from tests.trade.counter import ME, MY_CART, Counter

PRICE, FLOOR, VALUE = 1000, 600, 1500
FIRST, SECOND = ref_to(Noun.ORDER, 1), ref_to(Noun.ORDER, 2)


def orders(counter):
    rows = (counter.world.orders[row] for row in range(1, len(counter.world.orders)))
    return [(it.state, it.quantity, it.filled, it.total) for it in rows if it.state]


def units(counter, listing=1):
    held = counter.world.stocks[listing].units
    return {place: held[place] for place in Place if held[place] > 0}


def placed(stock=3, total=5 * PRICE, others=0):
    """A merchant who holds an order for five units."""

    def write(task):
        buyer, listing = task.customer(), task.listing(ME, 1, PRICE, stock=stock)
        task.hand(
            ME, listing, task.order(buyer, listing, OrderState.PLACED, quantity=5, total=total)
        )
        for _ in range(others):
            task.order(buyer, listing, OrderState.PLACED)
        return SimpleNamespace(buyer=buyer, listing=listing)

    return Counter(write, Side.MERCHANT)


def test_a_partial_fill_charges_for_its_units_and_the_backorder_for_the_rest():
    counter = placed(total=4999)
    assert counter.submit(Do.ALLOCATE, FIRST, quantity=3) == Reason.OK
    assert orders(counter) == [(OrderState.PAID, 3, 3, 2999), (OrderState.PLACED, 2, 0, 2000)]
    assert (counter.spent(counter.made.buyer), units(counter)) == (2999, {Place.RESERVED: 3})
    assert counter.submit(Do.ALLOCATE, FIRST, quantity=1) == Reason.WRONG_STATE
    assert counter.submit(Do.ALLOCATE, SECOND, quantity=2) == Reason.OUT_OF_STOCK

    counter.submit(Do.SUPPLY, counter.made.listing, actor=SYSTEM, quantity=2)
    assert counter.submit(Do.ALLOCATE, SECOND, quantity=2) == Reason.OK
    for order in (FIRST, SECOND):
        assert counter.submit(Do.SHIP, order) == Reason.OK
    assert (counter.spent(counter.made.buyer), counter.spent()) == (4999, -4999)
    assert units(counter) == {Place.OUTBOUND: 5}


def test_allocating_nothing_leaves_the_order_as_it_is():
    counter = placed()
    books = counter.books()
    assert counter.submit(Do.ALLOCATE, FIRST) == Reason.OK
    assert (orders(counter), counter.books()) == ([(OrderState.PLACED, 5, 0, 5 * PRICE)], books)


@pytest.mark.parametrize(
    ("scene", "quantity", "verdict"),
    [
        ({"stock": 9}, 6, Reason.BAD_QUANTITY),
        ({}, 4, Reason.OUT_OF_STOCK),
        ({"total": 2 * CASH}, 3, Reason.NO_FUNDS),
        ({"total": 2 * CASH}, 2, Reason.OK),
        ({"others": CAPACITY["orders"] - 1}, 3, Reason.BUSY),
        ({"others": CAPACITY["orders"] - 1, "stock": 5}, 5, Reason.OK),
    ],
)
def test_the_limits_of_an_allocation(scene, quantity, verdict):
    assert placed(**scene).submit(Do.ALLOCATE, FIRST, quantity=quantity) == verdict


def shopping(stock, quantity, restock_days=0):
    """A buyer whose cart holds all that it needs."""

    def write(task):
        it = SimpleNamespace(
            seller=task.shop(0), need=task.need(ME, 1, value=VALUE, quantity=quantity)
        )
        terms = {"floor": FLOOR, "restock_days": restock_days}
        it.listing = task.listing(it.seller, 1, PRICE, stock=stock, **terms)
        it.spare = task.listing(it.seller, 1, 2 * PRICE, stock=quantity, floor=FLOOR + 100)
        it.foreign = task.listing(task.shop(), 1, PRICE, stock=quantity)
        task.hand(ME, it.listing, it.spare, it.foreign)
        return it

    counter = Counter(write)
    counter.submit(Do.PICK, counter.made.listing, quantity=quantity)
    return counter


def test_a_buyer_backorders_what_a_restock_will_bring():
    counter = shopping(stock=3, quantity=5, restock_days=4)
    assert [counter.submit(verb, MY_CART) for verb in (Do.LOCK, Do.PAY)] == [Reason.OK] * 2
    assert orders(counter) == [(OrderState.PAID, 3, 3, 3000), (OrderState.PLACED, 2, 0, 2000)]
    assert (counter.spent(), counter.card(counter.made.need).state) == (3000, NeedState.ORDERED)
    assert counter.card(SECOND).quantity == 2


@pytest.mark.parametrize(("stock", "restock_days"), [(3, 0), (0, 4)])
def test_a_backorder_needs_some_stock_and_a_restock(stock, restock_days):
    assert shopping(stock, 5, restock_days).submit(Do.LOCK, MY_CART) == Reason.OUT_OF_STOCK


def shipped(*statuses):
    counter = shopping(stock=2, quantity=2)
    for verb in (Do.LOCK, Do.PAY):
        counter.submit(verb, MY_CART)
    assert counter.submit(Do.SHIP, FIRST, actor=counter.made.seller) == Reason.OK
    for status in statuses:
        assert counter.submit(Do.CARRY, FIRST, actor=SYSTEM, mode=status) == Reason.OK
    return counter


def surpluses(counter):
    return [counter.world.actors[actor].profit for actor in (ME, counter.made.seller)]


def test_a_delayed_parcel_arrives_only_once_it_moves_again():
    counter = shipped(Shipment.DELAYED)
    assert counter.submit(Do.REMEDY, FIRST, mode=Remedy.WAIT) == Reason.OK
    assert counter.submit(Do.REMEDY, FIRST, mode=Remedy.WAIT) == Reason.WRONG_STATE
    counter.wait(3)
    assert units(counter) == {Place.OUTBOUND: 2}
    counter.submit(Do.CARRY, FIRST, actor=SYSTEM, mode=Shipment.IN_TRANSIT)
    counter.wait(1)
    assert units(counter) == {Place.CUSTOMER: 2}
    assert counter.submit(Do.CARRY, FIRST, actor=SYSTEM, mode=Shipment.LOST) == Reason.WRONG_STATE


@pytest.mark.parametrize("mode", Remedy)
@pytest.mark.parametrize("status", list(Shipment)[: Shipment.AWAITED])
def test_any_trouble_allows_waiting_but_only_a_loss_allows_more(status, mode):
    counter = shipped(status)
    legal = status == Shipment.LOST or (mode == Remedy.WAIT and status != Shipment.IN_TRANSIT)
    verdict = counter.submit(Do.REMEDY, FIRST, mode=mode, aux=counter.made.spare)
    assert verdict == (Reason.OK if legal else Reason.WRONG_STATE)


def test_the_carrier_neither_finds_a_lost_parcel_nor_chooses_to_wait():
    counter = shipped(Shipment.MISSING_SCAN, Shipment.LOST)
    assert counter.submit(Do.CARRY, FIRST, actor=SYSTEM) == Reason.WRONG_STATE
    assert shipped().submit(Do.CARRY, FIRST, actor=SYSTEM, mode=Shipment.AWAITED) == Reason.BAD_MODE


def test_a_refund_leaves_the_loss_with_the_seller_who_cannot_wait_it_out():
    counter = shipped(Shipment.LOST)
    assert counter.submit(Do.REMEDY, FIRST, actor=counter.made.seller) == Reason.OK
    assert counter.submit(Do.REMEDY, FIRST, mode=Remedy.REFUND) == Reason.OK
    assert (counter.spent(), counter.spent(counter.made.seller)) == (0, 0)
    assert (units(counter), surpluses(counter)) == ({Place.SCRAP: 2}, [0, -2 * FLOOR])
    assert counter.card(counter.made.need).state == NeedState.OPEN
    assert counter.submit(Do.REMEDY, FIRST, mode=Remedy.REFUND) == Reason.WRONG_STATE


def test_a_replacement_moves_goods_and_no_money():
    counter = shipped(Shipment.LOST)
    counter.submit(Do.REMEDY, FIRST, mode=Remedy.REPLACE, aux=counter.made.spare)
    counter.wait(1)
    assert [order[0] for order in orders(counter)] == [OrderState.EXCHANGED, OrderState.DELIVERED]
    assert (units(counter, 1), units(counter, 2)) == ({Place.SCRAP: 2}, {Place.CUSTOMER: 2})
    assert counter.spent() == 2 * PRICE
    assert surpluses(counter) == [2 * (VALUE - PRICE), 2 * (PRICE - FLOOR - (FLOOR + 100))]
    assert counter.world.needs[1].ordered == 2


def test_a_remedy_needs_the_means():
    counter = shipped(Shipment.LOST)
    it = counter.made
    verdicts = [
        counter.submit(Do.REMEDY, FIRST, mode=Remedy.REPLACE, aux=listing)
        for listing in (0, it.foreign, it.listing)
    ]
    assert verdicts == [Reason.BAD_SECOND, Reason.BAD_SECOND, Reason.OUT_OF_STOCK]
    counter.world.accounts[it.seller].balance = 2 * PRICE - 1
    assert counter.submit(Do.REMEDY, FIRST, mode=Remedy.REFUND) == Reason.NO_FUNDS
