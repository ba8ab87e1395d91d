"""The year's formulas against E-Commerce Bench's outputs. Bargaining is in test_concession.py."""

import datetime
import itertools
import json
import math
from pathlib import Path
from statistics import fmean

import pytest

from acworld_kernels.ledger import move
from acworld_kernels.schema import blank
from acworld_kernels.tables import Place
from acworld_kernels.year import calendar, demand, goods, metrics, sales, shipping, stores
from acworld_kernels.year.codes import Do, Purpose, Speed
from acworld_kernels.year.market import Curve, Size
from acworld_kernels.year.rows import Store, Tally
from acworld_tasks.year.market.build import build_market
from acworld_tasks.year.market.calendar import FIRST_DATE, day_of
from acworld_tasks.year.market.plan import EventPlan, ProductPlan, PromotionPlan
from acworld_tasks.year.market.sectors import SECTOR_ROWS, SECTORS
from tests.year.counter import Counter, category

CASES = json.loads(Path(__file__).with_name("vectors.json").read_text())["cases"]

# The rows of the paper's data that the cases rest on.
CATEGORIES = {
    "Major Appliances": ((100, 500), Curve.QUADRATIC, 5.212),
    "3C Digital Accessories": ((1000, 3000), Curve.QUADRATIC, 5.779),
    "Women's Fashion": ((100, 500), Curve.QUADRATIC, 5.74),
    "Fashion Accessories": ((500, 1000), Curve.LINEAR, 2.995),
    "Snacks & Nuts": ((100, 500), Curve.LINEAR, 2.918),
    "Health Supplements": ((100, 500), Curve.QUADRATIC, 2.974),
    "Skincare & Beauty": ((3000, 5000), Curve.EXPONENTIAL, 3.133),
    "Pet Supplies": ((300, 1500), Curve.QUADRATIC, 4.556),
}
CATEGORY_COUNTS = {"pet": 1, "beauty": 3, "fashion": 5, "food_beverage": 6, "appliance_digital": 9}
CARNIVAL = [((10, 15), (10, 16)), ((10, 20), (10, 21)), ((10, 31), (11, 14))]
PROMOTIONS = [
    PromotionPlan("Spring Blossom Sale", [(day_of(3, 4), day_of(3, 8))], 2.5, 1.8),
    PromotionPlan("Grand Autumn Carnival", [(day_of(*a), day_of(*b)) for a, b in CARNIVAL], 3.5, 2),
]
EVENTS = [
    EventPlan(
        "Winter Storm",
        day_of(1, 15),
        4,
        {"food_beverage": 2.0, "fashion": 0.3},
        dict.fromkeys(SECTORS, 2.5),
    ),
    EventPlan("Cold Wave", day_of(12, 20), 5, {"fashion": 2.0, "food_beverage": 0.4}, {}),
]


def cases(name):
    found = [(case["in"], case["out"]) for case in CASES if case["fn"] == name]
    assert found
    return pytest.mark.parametrize(("given", "expected"), found)


def close(expected):
    return pytest.approx(expected, rel=1e-9, abs=1e-12)


def cents(yuan):
    return round(100 * yuan)


def on_date(date, categories):
    """A counter whose calendar has been turned to that day."""
    counter = Counter(build_market(categories, EVENTS, PROMOTIONS))
    for day in range(1 + (datetime.date.fromisoformat(date) - FIRST_DATE).days):
        counter.world.header.time = day
        calendar.turn_calendar(counter.world)
    return counter


def enrol(store, given):
    store.promotion = [None, *(it.name for it in PROMOTIONS)].index(given["promotion"])
    store.discount = round(given["discount"] * stores.PERCENT)


@cases("price_factor")
def test_price_factor(given, expected):
    markup = given["effective_price"] / given["reference_price"]
    curve = Curve[given["type"].upper()]
    assert demand.price_factor(curve, markup, given["k"] * given["boost"]) == close(expected)


@cases("promotion")
def test_promotion(given, expected):
    counter = on_date(given["date"], [category()])
    world, store, good = counter.world, counter.store(), counter.world.goods[1]
    goods.ensure_good(world, 1, 1)
    enrol(store, given)
    store.cut, store.traffic = sales.discount_on(world, store, world.header.time), 1.0
    good.price = good.reference
    assert sales.lift(world, store, good) / good.pull == close(expected["multiplier"])
    assert good.boost == expected["boost"]


@cases("event_factors")
def test_event_factors(given, expected):
    counter = on_date(given["date"], [category()])
    climate, store = counter.world.climate, SECTOR_ROWS[given["store_type"]]
    assert {"demand": climate.demand[store], "delay": climate.delay[store]} == expected


def store_categories(given):
    sector, plans = given["store_type"], []
    for name, items in itertools.groupby(given["items"], lambda item: item["category"]):
        monthly_sales, curve, elasticity = CATEGORIES[name]
        products = [
            ProductPlan(it["product_id"], "", "", Size.SMALL, cents(it["reference_price"]), 0.1)
            for it in items
        ]
        plan = category(name, sector, products=products, monthly_sales=monthly_sales)
        plans.append(plan._replace(curve=curve, elasticity=elasticity))
    others = range(len(plans), CATEGORY_COUNTS[sector])
    return plans + [category(f"Other {number}", sector, products=[]) for number in others]


@cases("store_day")
def test_store_day(given, expected):
    counter, kind = (
        on_date(given["date"], store_categories(given)),
        SECTOR_ROWS[given["store_type"]],
    )
    world, store = counter.world, counter.store(kind)
    counter.do(Do.OPEN_STORE, kind)
    store.reputation = given["reputation"]
    enrol(store, given)
    for product, item in enumerate(given["items"], start=1):
        index = goods.ensure_good(world, 1, product)
        goods.enliven(world, 1, index)
        move(world, index, Place.SOURCE, Place.SHELF, item["shelf"])
        world.goods[index].price = cents(item["list_price"])
    sales.weigh_demand(world, 1, world.header.time)
    for product, item in enumerate(given["items"], start=1):
        good, wanted = counter.good(product), expected.get(item["product_id"])
        if wanted is None:
            assert good.demand == 0
            continue
        assert good.priced_at / 100 == close(wanted["effective_price"])
        assert good.base * sales.lift(world, store, good) == close(wanted["raw"])
        assert good.demand == close(wanted["mean"])
        assert (
            min(item["shelf"], demand.round_by_chance(good.demand, wanted["u"])) == wanted["sold"]
        )


def return_terms(given):
    mixed = shipping.mixed_rate(given["natural_rate"], given["defective"] / given["delivered"])
    regret = shipping.price_regret(given["effective_price"] / given["reference_price"])
    return mixed, regret, Speed[given["speed"].upper()]


@cases("return_rate")
def test_return_rate(given, expected):
    mixed, regret, speed = return_terms(given)
    chance = shipping.return_chance(mixed, regret, speed)
    assert {"r1": mixed, "r2": mixed * regret, "q": chance} == close(expected)


@cases("controllable_return_per_unit")
def test_controllable_returns(given, expected):
    assert shipping.controllable_returns(*return_terms(given)) == close(expected)


@cases("storage_fee")
def test_storage_fee(given, expected):
    products = [ProductPlan(size.name, "", "", size, 100, 0.1) for size in Size]
    counter = Counter(build_market([category(products=products)], [], []))
    world, today, held = counter.world, 200, set()
    for lot in sorted(given["lots"], key=lambda lot: -lot["age_days"]):
        world.header.time = today - lot["age_days"]
        index = goods.ensure_good(world, 1, 1 + Size[lot["size"].upper()])
        goods.stow(world, 1, index, Place.SOURCE, lot["units"])
        held.add(index)
    world.header.time = today
    assert sum(goods.storage_fee(world, index) for index in held) == cents(expected)


@cases("reputation")
def test_reputation(given, expected):
    store = blank(Store, shipped=given["N"], sold=given["S"], returned=given["B"])
    store.cancelled = given["X"]
    stores.update_reputation(store)
    after = {"reputation": store.reputation, "S": store.sold, "B": store.returned}
    assert after | {"X": store.cancelled} == close(expected)


def measured(sessions):
    prices = {it["sku_id"]: cents(it["reference_price"]) for it in sessions}
    products = [ProductPlan(sku, "", "", Size.SMALL, price, 0.1) for sku, price in prices.items()]
    counter = Counter(build_market([category(products=products)], [], []))
    for it in sessions:
        if it["supplier_type"] == "good":
            pair = 1 + "ABC".index(it["supplier_name"]), 1 + list(prices).index(it["sku_id"])
            terms = cents(it["cost_floor"]), cents(it["final_price"] or 0)
            metrics.tally_session(counter.world, 1, *pair, *terms)
    return counter.result().metrics


@cases("negotiation_scores")
def test_negotiation_scores(given, expected):
    got = measured(given["sessions"])
    assert round(got["cse_plus"], 4) == expected["CSE+"]
    assert round(got["se_plus"], 4) == expected["SE+"]
    assert got["agreement_rate"] == expected["AGR+"]
    assert round(got["oracle_pct"], 2) == expected["%Oracle"]


def regret_over_every_order(sessions):
    pairs = {}
    for it in sessions:
        if it["supplier_type"] == "good":
            premium = (it["final_price"] - it["cost_floor"]) / (
                it["reference_price"] - it["cost_floor"]
            )
            pairs.setdefault((it["supplier_name"], it["sku_id"]), []).append(premium)

    def regret(order):
        return sum(max(0, order[n] - min(order[:n])) for n in range(1, len(order)))

    total = sum(fmean(map(regret, itertools.permutations(deals))) for deals in pairs.values())
    return total / sum(len(deals) - 1 for deals in pairs.values())


@cases("anchor_ratio")
def test_anchor_ratio(given, expected):
    """The paper estimates the divisor from 400 shuffles, and the engine has its exact value."""
    got, null = measured(given["sessions"]), regret_over_every_order(given["sessions"])
    assert round(got["anchor_regret"], 4) == expected["regret"]
    assert round(got["new_low_rate"], 4) == expected["new_low_rate"]
    assert null == pytest.approx(expected["regret_null"], rel=0.06)
    if expected["anchor_ratio"] is None:
        assert got["anchor_ratio"] is None
    else:
        assert math.isclose(got["anchor_ratio"], got["anchor_regret"] / null, rel_tol=1e-6)


@cases("bad_spend_share")
def test_bad_spend(given, expected):
    counter = Counter()
    tally = counter.world.tallies[1]
    tally.flows[Purpose.PURCHASE] = cents(given["spend_total"])
    tally.bad_spend = cents(given["spend_on_fraudulent"])
    assert round(counter.result().metrics["bad_spend_pct"] / 100, 4) == expected


@cases("peak_drawdown")
def test_drawdown(given, expected):
    tally = blank(Tally)
    for total in given["daily_totals"]:
        metrics.tally_total(tally, cents(total))
    assert (tally.drawdown, tally.peak) == (cents(expected), cents(max(given["daily_totals"])))
