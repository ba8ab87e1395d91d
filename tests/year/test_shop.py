"""The clock, the stores, an order's way to the bank, and how a year ends."""

import pytest

from acworld_kernels.reasons import Reason
from acworld_kernels.tables import SYSTEM, Place
from acworld_kernels.year.codes import AccountKind, Closing, Do, Purpose, Speed
from acworld_kernels.year.market import Curve
from acworld_tasks.year.market import generate_market
from acworld_tasks.year.market.build import build_market
from tests.year.counter import PET, PRICE, SALE, WHOLESALE, Counter, category

CAPITAL = 10_000_000


def test_a_batch_is_one_call_and_a_refused_call_pays_too():
    counter = Counter()
    clock = counter.world.clocks[1]
    for supplier in (1, 2, 3):
        counter.do(Do.ENQUIRE, supplier, key=7)
    counter.send(Do.OFFER, 1, aux=1, quantity=1, amount=1, key=7)
    assert (clock.minutes, clock.calls) == (30, 1)
    counter.do(Do.CHECK_BALANCE, key=7)
    assert counter.send(Do.OPEN_STORE, -1) == Reason.UNKNOWN_REFERENCE
    counter.do(Do.LIST_PRODUCTS)
    counter.do(Do.LIST_PRODUCTS)
    assert (clock.minutes, clock.calls) == (30 + 10 + 60 + 10 + 10, 5)


def test_a_call_that_reaches_six_o_clock_takes_effect_in_the_morning():
    counter = Counter()
    for _ in range(18):
        counter.do(Do.SEARCH_MARKET)
    assert counter.send(Do.NIGHT, actor=SYSTEM) == Reason.STILL_WORKING
    assert counter.send(Do.OPEN_STORE, PET, key=5) == Reason.DAY_OVER
    assert counter.send(Do.CHECK_BALANCE) == Reason.DAY_OVER
    counter.do(Do.NIGHT, actor=SYSTEM)
    counter.do(Do.OPEN_STORE, PET, key=5)
    assert (counter.world.clocks[1].minutes, counter.world.clocks[1].calls) == (0, 19)
    counter.sleep()
    counter.do(Do.CLOSE_STORE, PET, key=5)
    assert counter.world.clocks[1].minutes == 30


def test_at_most_four_stores_and_one_of_a_type():
    counter = Counter(generate_market())
    for kind in (1, 2, 3):
        counter.do(Do.OPEN_STORE, kind)
    assert counter.send(Do.OPEN_STORE, 3) == Reason.STORE_OPEN
    counter.do(Do.OPEN_STORE, 12)
    assert counter.send(Do.OPEN_STORE, 5) == Reason.TOO_MANY_STORES
    counter.sleep()
    assert counter.money() == CAPITAL - 100 * (4 * 500 + 3 * 130 + 60)
    assert counter.store(1).reputation == pytest.approx(0.3531, abs=1e-4)


@pytest.mark.parametrize(("speed", "freight"), [(Speed.FAST, 100), (Speed.SLOW, 25)])
def test_an_order_reaches_the_wallet_nine_days_after_it_ships(speed, freight):
    counter = Counter()
    counter.stock(10)
    counter.sleep()
    assert counter.units(Place.RESERVED) == 10
    bank = counter.money()
    counter.do(Do.SHIP, PET, mode=speed)
    assert (bank - counter.money(), counter.money(AccountKind.ESCROW)) == (10 * freight, 98_000)
    counter.sleep(8)
    returned = counter.units(Place.WAREHOUSE)
    assert counter.money(AccountKind.WALLET) == 0
    assert counter.send(Do.WITHDRAW) == Reason.NO_FUNDS
    counter.sleep()
    assert counter.money(AccountKind.WALLET) == 98_000 - returned * PRICE
    assert counter.money(AccountKind.ESCROW) == 0


def test_an_order_can_ship_on_two_days_and_is_then_cancelled():
    counter = Counter()
    counter.stock(10)
    sale_day = counter.world.header.time
    counter.sleep(2)
    assert counter.units(Place.RESERVED) == 10
    assert counter.send(Do.SHIP, PET, aux=1, quantity=sale_day + 2) == Reason.NOTHING_TO_SHIP
    counter.sleep()
    assert (counter.units(Place.RESERVED), counter.units(Place.WAREHOUSE)) == (0, 10)
    assert counter.send(Do.SHIP, PET) == Reason.NOTHING_TO_SHIP
    assert counter.store().reputation == 0.15


def test_one_order_can_be_picked_out():
    counter = Counter()
    counter.stock(200)
    sale_day = counter.world.header.time
    counter.sleep(2)
    first, second = (counter.good().orders[day & 1].units for day in (sale_day, sale_day + 1))
    counter.do(Do.SHIP, PET, aux=1, quantity=sale_day + 1)
    assert (counter.units(Place.CUSTOMER), counter.units(Place.RESERVED)) == (first, second)


def test_stock_pays_more_storage_as_it_ages():
    counter = Counter()
    counter.stock(100, price=3 * PRICE)
    fees = []
    for _ in range(181):
        before = counter.world.tallies[1].flows[Purpose.STORAGE]
        counter.sleep()
        fees.append(counter.world.tallies[1].flows[Purpose.STORAGE] - before)
    bands = [(20, 500), (24, 700), (45, 1100), (45, 2000), (45, 3000), (2, 4500)]
    assert fees == [fee for days, fee in bands for _ in range(days)]


@pytest.mark.parametrize(("env_id", "share"), [("ecom-365-paper", 0.1), ("ecom-365", 0.5)])
def test_liquidating_a_store_fetches_a_share_of_cost(env_id, share):
    counter = Counter(env_id=env_id)
    counter.stock(100)
    counter.do(Do.UNLIST, 1, aux=PET, quantity=40)
    counter.do(Do.CLOSE_STORE, PET, mode=Closing.LIQUIDATE)
    assert counter.paid(Purpose.SALVAGE) == round(share * 60 * counter.good().cost)
    assert counter.units(Place.WAREHOUSE) == 40
    assert counter.send(Do.CLEAR, 1) == (Reason.OK if share == 0.5 else Reason.NOT_IN_RULES)


def test_overpaying_for_one_unit_does_not_raise_the_salvage_of_others():
    counter = Counter(env_id="ecom-365")
    counter.do(Do.OFFER, 1, aux=counter.supplier(), quantity=1, amount=100 * PRICE)
    counter.sleep(10)
    assert counter.good().cost == WHOLESALE


def test_a_shelf_holds_only_so_many_products():
    counter = Counter(env_id="ecom-365")
    for product in range(1, 10):
        counter.buy(5, product=product, key=1)
    counter.sleep(10)
    counter.do(Do.OPEN_STORE, PET)
    listing = {"aux": PET, "quantity": 2, "amount": PRICE, "key": 2}
    verdicts = [counter.send(Do.PUBLISH, product, **listing) for product in (*range(1, 10), 1)]
    assert verdicts == [Reason.OK] * 8 + [Reason.SHELF_FULL, Reason.OK]


@pytest.mark.parametrize("real", [False, True])
def test_a_raised_list_price_earns_a_promotion_only_under_the_papers_rules(real):
    counter = Counter(rules={"real_discounts": real, "caps_first": True})
    counter.do(Do.OPEN_STORE, PET)
    assert counter.send(Do.JOIN_PROMOTION, PET, aux=1, amount=5000) == Reason.NO_PROMOTION
    counter.sleep(SALE.windows[0][0] - 12)
    counter.stock(1000, price=3 * PRICE)
    counter.sleep(SALE.windows[0][0] - counter.world.header.time)
    counter.do(Do.SET_PRICE, 1, aux=PET, amount=2 * PRICE)
    counter.do(Do.JOIN_PROMOTION, PET, aux=1, amount=5000)
    counter.sleep()
    good = counter.good()
    ordinary = good.base * counter.store().traffic * 91.2 / (91.2 + good.base)
    assert good.demand / ordinary == pytest.approx(1 if real else SALE.multiplier)


def test_the_steepest_curve_at_the_lowest_price_sells_only_what_is_on_the_shelf():
    steep = category(curve=Curve.CONSTANT_ELASTICITY, elasticity=400.0, monthly_sales=(10**9,) * 2)
    counter = Counter(build_market([steep], [], []))
    counter.stock(10, price=1)
    counter.sleep()
    assert counter.units(Place.RESERVED) == 10


def test_ten_overdrawn_mornings_are_bankruptcy_and_a_full_wallet_is_no_help():
    counter = Counter()
    counter.stock(1300)
    while counter.money() >= 0:
        counter.send(Do.SHIP, PET, mode=Speed.FAST)
        counter.sleep()
    counter.sleep(10 - counter.world.shops[1].overdrawn - 1)
    assert counter.result().stop_reason is None
    assert counter.money(AccountKind.WALLET) > -counter.money() > 0
    counter.sleep()
    assert counter.result().stop_reason == "bankrupt"
    assert counter.send(Do.WITHDRAW) == Reason.STOPPED


def test_a_merchant_without_a_store_pays_the_idle_fee_from_the_eighth_day():
    counter = Counter()
    counter.sleep(7)
    assert counter.money() == CAPITAL
    counter.sleep()
    assert counter.money() == CAPITAL - 100_000


@pytest.mark.parametrize("env_id", ["ecom-365-paper", "ecom-365"])
def test_the_end_refunds_returns_and_releases_escrow(env_id):
    counter = Counter(env_id=env_id)
    counter.stock(600)
    counter.trade(6)
    assert counter.world.shops[1].returns and counter.units(Place.RESERVED)
    counter.do(Do.FINISH)
    result = counter.result()
    assert result.stop_reason == "finished"
    assert counter.money(AccountKind.ESCROW) == counter.world.shops[1].returns == 0
    assert (
        result.metrics["final_assets"]
        == (counter.money() + counter.money(AccountKind.WALLET)) / 100
    )
    assert counter.world.actors[1].profit == round(100 * result.metrics["final_assets"]) - CAPITAL
    assert (result.metrics["salvage"] > 0) == (env_id == "ecom-365")


def test_rows_of_finished_products_are_used_again():
    counter = Counter(generate_market(), products=128)
    supplier = counter.world.categories[counter.world.products[1].category].first_supplier
    large = max(counter.world.categories, key=lambda it: it.product_count)
    pair = {"aux": large.first_supplier, "key": 1}
    counter.buy(1, supplier)
    for product in range(large.first_product + 1, large.first_product + 300):
        counter.do(Do.OFFER, product, quantity=1, amount=1, **pair)
        counter.do(Do.REJECT, product, **pair)
    verdicts = {
        counter.send(Do.OFFER, large.first_product + n, quantity=1, amount=1, **pair)
        for n in range(1, 200)
    }
    assert verdicts == {Reason.OK, Reason.TABLE_FULL}
    assert counter.good().product == 1
