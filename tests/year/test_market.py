"""Generated markets against the figures of E-Commerce Bench's own."""

import datetime
from collections import Counter

import numpy as np
import pytest
from scipy import stats

from acworld_kernels.schema import storage
from acworld_kernels.year.market import NEVER, Curve, Promotion, days_until, is_weekend, month_of
from acworld_tasks.year.market import generate_market
from tests.year.markets import audit


@pytest.fixture(params=[("train", 0), ("test", 0), ("train", 1)], ids=str)
def market(request):
    return generate_market(*request.param)


def rows(market, *names):
    return [market.tables[name][1:] for name in names]


def five_numbers(values):
    return np.percentile(values, [0, 25, 50, 75, 100]).tolist()


def test_layout(market):
    audit(market)
    assert len(set(market.product_titles)) == 6887 and len(set(market.supplier_names)) == 577


def test_each_split_is_the_same_market_on_every_machine():
    assert generate_market("train").fingerprint == "c93094f03ba316dd6cd39c4d27357cbd"
    assert generate_market("test").fingerprint == "962680266a7a0ce8c008ecb89cd69e42"
    assert set(generate_market("train").product_ids) & set(generate_market("test").product_ids) == {
        ""
    }


def test_store_types(market):
    (types,) = rows(market, "store_types")
    assert types["category_count"].tolist() == [6, 9, 6, 7, 9, 5, 4, 5, 3, 3, 1, 2]
    assert types["daily_cost"].tolist() == [130_00] * 4 + [100_00] * 4 + [60_00] * 4
    assert types["category_share"].tolist() == pytest.approx([0.35] * 8 + [0.4, 0.4, 1, 0.6])


def test_categories(market):
    (it,) = rows(market, "categories")
    low, high = it["price_low"] / 100, it["price_high"] / 100
    assert five_numbers(low) == [1, 10, 17.5, 30, 800]
    assert five_numbers(high) == pytest.approx([50, 142.5, 400, 600, 5000], rel=0.06)
    assert five_numbers(high / low) == pytest.approx([5, 9.6, 16.3, 26.7, 80], rel=0.06)
    assert five_numbers(it["floor_ratio"]) == pytest.approx(
        [0.17, 0.4, 0.548, 0.705, 0.9], abs=0.01
    )
    assert it["wholesale_ratio"] == pytest.approx(0.5 + it["floor_ratio"] / 2, abs=0.0051)
    assert np.bincount(it["size"]).tolist() == [25, 22, 11, 2]
    sales = Counter(it[["monthly_sales_low", "monthly_sales_high"]].tolist())
    assert [sales[band] for band in sorted(sales)] == [6, 10, 15, 1, 7, 18, 2, 1]
    returns = Counter(it[["return_rate_low", "return_rate_high"]].tolist())
    assert [returns[band] for band in sorted(returns)] == [10, 7, 9, 6, 21, 4, 3]
    for curve, published in {
        Curve.LINEAR: [11, 2.19, 3.00, 3.95],
        Curve.EXPONENTIAL: [16, 2.58, 4.13, 4.94],
        Curve.CONSTANT_ELASTICITY: [17, 1.35, 2.22, 2.90],
        Curve.QUADRATIC: [16, 2.80, 4.33, 5.78],
    }.items():
        values = it["elasticity"][it["curve"] == curve]
        assert [len(values), *five_numbers(values)[::2]] == pytest.approx(published, abs=0.03)


def test_products(market):
    categories, products = rows(market, "categories", "products")
    own = categories[products["category"] - 1]
    places = [
        (products[name] - own[f"{name}_low"]) / (own[f"{name}_high"] - own[f"{name}_low"])
        for name in ("price", "return_rate")
    ]
    assert all(stats.kstest(place, "uniform").pvalue > 0.001 for place in places)
    assert abs(np.corrcoef(places)[0, 1]) < 0.04
    steps = np.bincount(abs(products["size"] - own["size"])) / 6886
    assert steps.tolist() == pytest.approx([0.7, 0.3], abs=0.02)
    counts = np.sort(categories["product_count"])
    assert counts[0] >= 32 and counts[-2:].sum() / 6886 == pytest.approx(0.2, abs=0.02)
    raised = (products["raised_floor"] / products["floor"])[categories["first_product"] - 1]
    assert (np.median(raised), raised.mean()) == pytest.approx((1.18, 1.22), abs=0.02)


def test_suppliers(market):
    categories, suppliers = rows(market, "categories", "suppliers")
    assert np.bincount(suppliers["fraud"]).tolist() == [424, 31, 31, 30, 30, 30]
    cheats = np.bincount(suppliers["category"][suppliers["fraud"] != 0])[1:]
    assert Counter(cheats.tolist()) == {3: 32, 2: 28}
    honest = categories["supplier_count"] - cheats
    assert Counter(honest.tolist()) == {7: 56, 8: 4}
    assert set(suppliers["lifetime"].tolist()) == set(range(10, 21))
    expected = np.array([2, 2, 1, 1, 1, 1]) * 576 / 8
    assert stats.chisquare(np.bincount(suppliers["temper"]), expected).pvalue > 0.001


def test_a_suppliers_place_says_nothing_about_its_honesty(market):
    categories, suppliers = rows(market, "categories", "suppliers")
    place = np.arange(1, 577) - categories["first_supplier"][suppliers["category"] - 1]
    assert abs(np.corrcoef(place, suppliers["fraud"] > 0)[0, 1]) < 0.13


def test_calendar():
    market = generate_market()
    events, promotions = rows(market, "events", "promotions")
    lengths = [last - first + 1 for it in market.promotion_windows for first, last in it]
    assert (len(promotions), len(lengths), min(lengths), max(lengths)) == (8, 11, 2, 15)
    assert (promotions["waits"] == 0).any(axis=0).sum() == 66
    days = {day for it in events for day in range(it["first_day"], it["first_day"] + it["days"])}
    assert (len(events), len(days), events["days"].sum()) == (10, 57, 57)
    assert [(events[name] != 1).any(axis=1).sum() for name in ("demand", "delay")] == [7, 8]


def test_waiting_for_a_promotion_with_two_windows():
    market = generate_market()
    assert market.promotion_windows[4] == ((149, 151), (165, 170))
    promotion = storage(Promotion).from_buffer_copy(market.tables["promotions"][4])
    waits = [days_until(promotion, day) for day in (0, 148, 149, 151, 152, 170, 171, 400)]
    assert waits == [149, 1, 0, 0, 13, 0, NEVER, NEVER]


def test_months_and_weekends():
    for day in range(730):
        date = datetime.date(2026, 1, 1) + datetime.timedelta(day)
        assert (month_of(day), is_weekend(day)) == (date.month - 1, date.weekday() >= 5)
