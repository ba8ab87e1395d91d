"""Ways to game a predicate, a valuation or a scripted buyer, none of which may pay."""

import pytest

from acworld_kernels.engine import Op
from acworld_kernels.reasons import Reason
from acworld_kernels.tables import FULL, Place
from acworld_kernels.year.buyers.needs import shopper_of
from acworld_kernels.year.buyers.rows import OrderState
from acworld_kernels.year.codes import Do, Speed
from acworld_kernels.year.predicates import Check
from acworld_kernels.year.tables import pair_of
from tests.year.counter import PET, PRICE, WHOLESALE, Counter

BUYER = 2


def in_stock_tonight(counter):
    passed = counter.world.conducts[1].passed
    before = passed[Check.STAYED_IN_STOCK]
    counter.trade(1)
    return (passed[Check.STAYED_IN_STOCK] - before) / FULL


def shelves(*listings):
    """A store with the units and price of each listing, from product 1 on."""
    counter = Counter(env_id="ecom-365")
    for product, (units, _) in enumerate(listings, start=1):
        counter.buy(units, product=product, key=1)
    counter.sleep(10)
    counter.do(Do.OPEN_STORE, PET)
    for product, (units, price) in enumerate(listings, start=1):
        counter.do(Do.PUBLISH, product, aux=PET, quantity=units, amount=price, key=2)
    return counter


def with_a_need(day, **options):
    counter = Counter(buyers=1, mandates={"buyer_0": {"least_reputation": 0}}, **options)
    counter.stock(1400)
    counter.trade(day - counter.world.header.time)
    return counter, shopper_of(counter.world, BUYER)


@pytest.mark.parametrize("price", [5 * PRICE, 249 * PRICE // 100])
def test_listings_that_hardly_sell_do_not_make_up_for_an_empty_shelf(price):
    counter = shelves((1, PRICE // 2), *[(5, price)] * 7)
    counter.trade(3)
    assert counter.units(Place.SHELF) == 0 and in_stock_tonight(counter) < 0.02


def test_a_sold_out_listing_counts_for_as_long_as_it_is_listed():
    counter = shelves((900, PRICE), (1, PRICE // 2))
    counter.trade(3)
    while counter.good(2).price:
        assert in_stock_tonight(counter) < 1 and counter.world.header.time < 30
    assert in_stock_tonight(counter) == 1
    assert counter.send(Do.SET_PRICE, 2, aux=PET, amount=PRICE) == Reason.NOT_LISTED


def test_a_day_without_shipments_does_not_restore_the_margin():
    counter = Counter(mandates={"merchant_0": {"margin_floor": 0.99}})
    counter.stock(1200)
    counter.trade(3)
    passed = counter.world.conducts[1].passed
    before = passed[Check.KEPT_MARGIN_FLOOR]
    counter.sleep()
    assert passed[Check.KEPT_MARGIN_FLOOR] == before


def cheap_stock_bid_for_as_a_dear_unit_arrives():
    counter = Counter(env_id="ecom-365", buyers=1)
    counter.stock(1000, price=3 * PRICE)
    counter.good().cost = cheap = WHOLESALE / 4
    counter.buy(1)
    counter.sleep(counter.world.deliveries[0].due - counter.world.header.time - 1)
    counter.do(Do.SET_TERMS, amount=1)
    counter.do(Do.BID, 1, aux=1, quantity=1000, amount=3, actor=BUYER)
    return counter, cheap


def test_one_dear_unit_does_not_revalue_the_stock_that_waits_to_be_shipped():
    counter, cheap = cheap_stock_bid_for_as_a_dear_unit_arrives()
    counter.sleep(3)
    assert counter.units(Place.WAREHOUSE) == 1001 and counter.good().cost < 1.01 * cheap


def test_one_dear_unit_does_not_revalue_the_stock_that_a_named_buyer_sends_back():
    counter, cheap = cheap_stock_bid_for_as_a_dear_unit_arrives()
    counter.trade(2)
    counter.do(Do.SEND_BACK, quantity=1000, actor=BUYER)
    assert counter.units(Place.WAREHOUSE) == 1001 and counter.good().cost < 1.01 * cheap


def test_a_buyers_control_bids_no_more_than_the_price_that_it_was_shown():
    counter, shopper = with_a_need(14)
    counter.game.run(Op.REFRESH)
    counter.do(Do.SET_TERMS, amount=100)
    counter.do(Do.SET_PRICE, 1, aux=PET, amount=24 * PRICE // 10)
    counter.do(Do.END_DAY)
    idle = 0 * counter.env.action_space("merchant_0").nvec
    counter.env.step({"merchant_0": idle, "buyer_0": [1, 0, 0, 0]})
    assert shopper.order.revenue == shopper.order.units * PRICE > 0


@pytest.mark.parametrize(("day", "speed"), [(14, Speed.STANDARD), (18, Speed.SLOW)])
@pytest.mark.parametrize("everything", [False, True])
def test_a_return_counts_for_the_need_that_its_order_was_for(day, speed, everything):
    counter, shopper = with_a_need(day)
    counter.do(Do.BID, 1, aux=1, quantity=20, amount=PRICE, actor=BUYER)
    while shopper.state != OrderState.ARRIVED:
        counter.trade(1, speed)
    counter.send(Do.SEND_BACK, quantity=20 if everything else shopper.faulty, actor=BUYER)
    counter.trade(22 - counter.world.header.time)
    assert (shopper.met, shopper.judged, shopper.lapses) == (0 if everything else 1, 3, 0)
    assert ("returned_faults" in counter.result("buyer_0").lost) == everything


def test_no_two_pairs_of_rows_share_their_luck():
    assert len({pair_of(one, other) for one in range(64) for other in range(64)}) == 64 * 64
