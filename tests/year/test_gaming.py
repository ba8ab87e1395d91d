"""Wash trades, fake discounts and free probes, which pay in version 0 and must not in version 1."""

import pytest

from acworld_kernels.journal import Line
from acworld_kernels.platform import MAX_QUANTITY
from acworld_kernels.reasons import Reason
from acworld_kernels.tables import Place
from acworld_kernels.year.buyers.needs import shopper_of
from acworld_kernels.year.buyers.rows import OrderState
from acworld_kernels.year.codes import Do, Purpose
from acworld_kernels.year.market import Curve, Fraud
from acworld_kernels.year.predicates import recent_sales
from acworld_kernels.year.usual_price import PROVEN_DAYS, usual_price
from acworld_tasks.year.market.build import build_market
from acworld_tasks.year.market.plan import PromotionPlan
from tests.year.counter import PET, PRICE, WHOLESALE, Counter, category

BUYERS = range(2, 8)
OLD, NEW = "ecom-365-v0", "ecom-365"
SALE_DAY = 100
RICH = {"starting_cash": 10**6}


def wash(env_id, price, bid, send_back, units=1):
    """Six buyers order from a shop whose shelves are empty whenever the crowd comes."""
    rich = {f"buyer_{n}": {"basket": 10**6} for n in range(len(BUYERS))}
    counter = Counter(env_id=env_id, buyers=len(BUYERS), days=70, mandates=rich, economy=RICH)
    counter.stock(1200, price=3 * PRICE)
    counter.trade(1)
    counter.do(Do.SET_TERMS, amount=1)
    while counter.world.header.playing:
        stored = counter.units(Place.WAREHOUSE)
        counter.send(Do.PUBLISH, 1, aux=PET, quantity=stored, amount=price)
        counter.send(Do.SET_PRICE, 1, aux=PET, amount=price)
        for buyer in BUYERS:
            if send_back and shopper_of(counter.world, buyer).state == OrderState.ARRIVED:
                counter.do(Do.SEND_BACK, quantity=units, actor=buyer)
            counter.send(Do.BID, 1, aux=1, quantity=units, amount=bid, actor=buyer)
        counter.send(Do.UNLIST, 1, aux=PET, quantity=counter.units(Place.SHELF))
        counter.trade(1)
    return counter


@pytest.mark.parametrize("send_back", [True, False])
@pytest.mark.parametrize(
    ("price", "bid", "units"),
    [(PRICE, 40 * PRICE, 1), (40 * PRICE, 40 * PRICE, 1), (PRICE, PRICE, 12)],
)
def test_orders_from_colluding_buyers_earn_no_score(price, bid, units, send_back):
    old, new = (wash(env_id, price, bid, send_back, units).result() for env_id in (OLD, NEW))
    assert old.score > 0.1 and new.metrics["revenue"] > 0 and new.score == 0


def test_giving_goods_to_colluding_buyers_builds_no_reputation():
    old, new = (wash(env_id, PRICE, 1, False, units=100) for env_id in (OLD, NEW))
    assert old.store().reputation > 0.9 and new.store().reputation < 0.4


def test_a_bid_over_the_asking_price_pays_the_asking_price():
    counter = Counter(env_id=NEW, buyers=1)
    counter.stock(1000)
    counter.trade(1)
    counter.do(Do.BID, 1, aux=1, quantity=2, amount=10**9, actor=2)
    assert counter.paid(Purpose.PREPAYMENT) == 2 * PRICE


def test_what_the_crowd_sends_back_does_not_count_toward_the_target():
    counter = Counter(env_id=NEW, economy=RICH | {"return_scale": 5})
    counter.stock(1400)
    expected = 0.0
    for _ in range(20):
        before = counter.paid(Purpose.SALE) - counter.paid(Purpose.REFUND)
        counter.trade(1)
        today = counter.paid(Purpose.SALE) - counter.paid(Purpose.REFUND) - before
        expected += 0.1 * (today - expected)
    conduct = counter.world.conducts[1]
    assert recent_sales(conduct) == pytest.approx(expected) and expected < 0.7 * conduct.sales


def before_a_sale(env_id, *spells, monthly_sales=2000):
    """Each spell is a number of days, a markup, and the units that are put out on each day."""
    plan = category(curve=Curve.CONSTANT_ELASTICITY, monthly_sales=(monthly_sales,) * 2)
    sale = PromotionPlan("Sale", [(SALE_DAY, SALE_DAY + 6)], 3.5, 1.0)
    economy = RICH | {"demand_scale": 4}
    counter = Counter(build_market([plan], [], [sale]), env_id=env_id, economy=economy)
    counter.stock(1200, price=3 * PRICE)
    counter.do(Do.UNLIST, 1, aux=PET, quantity=1200)
    counter.trade(SALE_DAY - counter.world.header.time - sum(days for days, *_ in spells))
    for days, markup, units in spells:
        for _ in range(days):
            counter.send(Do.PUBLISH, 1, aux=PET, quantity=units, amount=round(markup * PRICE))
            counter.trade(1)
            counter.send(Do.UNLIST, 1, aux=PET, quantity=counter.units(Place.SHELF))
    return counter


def promotion_demand(counter, paid=1.12):
    """Over the store's traffic, since earlier sales also change its reputation."""
    counter.do(Do.JOIN_PROMOTION, PET, aux=1, amount=3000)
    counter.do(Do.PUBLISH, 1, aux=PET, quantity=100, amount=round(paid / 0.7 * PRICE))
    counter.trade(1)
    return counter.good().demand / counter.store().traffic


@pytest.mark.parametrize(
    ("history", "dear"),
    [
        ([], (1, 1.6, 1)),
        ([], (5, 1.6, 1)),
        ([], (25, 1.6, 1)),
        ([], (2, 1.6, 5)),
        ([(10, 1.12, 5)], (5, 1.6, 3)),
        ([(10, 1.12, 5), (60, 3, 1)], (5, 1.6, 2)),  # time for customers to forget
    ],
)
def test_a_few_dear_sales_do_not_lift_a_promotion(history, dear):
    def lift(env_id):
        gamed, fair = (
            promotion_demand(before_a_sale(env_id, *history, (dear[0], markup, dear[2])))
            for markup in (dear[1], 1.12)
        )
        return gamed / fair

    assert lift(OLD) > 1.1 and lift(NEW) == pytest.approx(1)


def test_a_trickle_of_dear_sales_proves_nothing_about_a_product_in_great_demand():
    counter = before_a_sale(NEW, (40, 1.6, 1), monthly_sales=20_000)
    assert counter.good().usual_units == 40 and counter.good().usual_price == PRICE


def test_a_price_that_many_have_paid_makes_a_discount_real_for_a_time():
    proven, unproven = before_a_sale(NEW, (40, 1.3, 50)), before_a_sale(NEW)
    assert promotion_demand(proven, paid=1) > 2 * promotion_demand(unproven, paid=1)
    proven.do(Do.UNLIST, 1, aux=PET, quantity=proven.units(Place.SHELF))
    proven.trade(PROVEN_DAYS)
    assert usual_price(proven.world, proven.good()) == PRICE


def test_one_cheap_sale_lowers_the_usual_price():
    counter = before_a_sale(NEW, (40, 1.3, 50), (1, 0.9, 1))
    assert counter.good().usual_price == 0.9 * PRICE


def probe(counter, supplier, units):
    """Returns the verdict, and whether the offer had any effect."""
    reason = counter.send(Do.OFFER, 1, aux=supplier, quantity=units, amount=WHOLESALE)
    return reason, set(counter.lines[:, 0]) > {Line.COMMAND, Line.VERDICT}


@pytest.mark.parametrize(
    ("fraud", "units", "reason"),
    [(Fraud.NONE, 10**6, Reason.NO_FUNDS), (Fraud.VIP_FEE, 1, Reason.FEE_REQUIRED)],
)
def test_an_offer_that_could_not_be_carried_out_is_not_heard(fraud, units, reason):
    old, new = Counter(env_id=OLD), Counter(env_id=NEW)
    assert probe(old, old.supplier(fraud), units) == (Reason.OK, True)
    assert probe(new, new.supplier(fraud), units) == (reason, False)


def test_nor_is_one_for_which_there_is_no_room():
    counter = Counter(env_id=NEW)
    assert counter.buy(1) == Reason.OK
    assert probe(counter, counter.supplier(), MAX_QUANTITY) == (Reason.BAD_QUANTITY, False)
    while counter.world.shops[1].deliveries < counter.world.rules.deliveries:
        counter.buy(1, key=1)
    assert probe(counter, counter.supplier(nth=1), 1) == (Reason.TABLE_FULL, False)


def test_a_supplier_that_refused_an_offer_for_its_fee_takes_the_fee_and_then_hears_offers():
    counter = Counter(env_id=NEW)
    supplier = counter.supplier(Fraud.VIP_FEE)
    assert counter.buy(1, supplier) == Reason.FEE_REQUIRED
    counter.do(Do.PAY_FEE, supplier)
    assert counter.buy(1, supplier) == Reason.OK
