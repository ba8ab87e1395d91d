"""Version 1 judges a trader against what was open to it."""

import numpy as np
import pytest
from scipy.optimize import linear_sum_assignment

import acworld_env as acw
from acworld_env.scenarios.trade.view import Intent
from acworld_kernels.trade.codes import Do, Noun
from acworld_kernels.trade.subjects.cases_opening import Open
from tests.market.floor import Floor, broken, pair

BUYER, MERCHANT = "buyer_0", "merchant_0"


def best_gain(gains):
    return gains[linear_sum_assignment(gains, maximize=True)].sum()


def halfway_surplus(gains):
    """A unit's best competitive payoff is what it adds to the optimum (Leonard, 1983)."""
    best = best_gain(gains)
    most = [
        np.array([best - best_gain(np.delete(gains, unit, axis)) for unit in range(size)])
        for axis, size in enumerate(gains.shape)
    ]
    buyers, sellers = np.zeros(gains.shape[0]), np.zeros(gains.shape[1])
    for buyer, seller in zip(*linear_sum_assignment(gains, maximize=True), strict=True):
        buyers[buyer] = (most[0][buyer] + gains[buyer, seller] - most[1][seller]) / 2
        sellers[seller] = gains[buyer, seller] - buyers[buyer]
    return buyers, sellers


@pytest.mark.parametrize(
    ("wanted", "stock"),
    [([1] * 5, [1] * 5), ([1], [1]), ([1] * 8, [1] * 3), ([3, 1, 2], [2, 4, 1, 1])],
)
def test_competitive_surplus_equals_that_from_each_units_marginal_contribution(wanted, stock):
    mandates = {f"buyer_{n}": {"quantity": units} for n, units in enumerate(wanted)}
    mandates |= {f"merchant_{n}": {"stock": units} for n, units in enumerate(stock)}
    env = acw.make("market-5x5", buyers=len(wanted), merchants=len(stock), mandates=mandates)
    tables = env.game.worlds.tables
    for seed in range(40):
        env.reset(seed=seed)
        floors = tables["listings"]["floor"][0]
        gains = (tables["valuations"][0].reshape(-1, len(floors)) - floors)[1:, 1:].clip(0)
        by_unit = np.concatenate(halfway_surplus(gains.repeat(wanted, 0).repeat(stock, 1)))
        expected = np.bincount(np.arange(len(wanted + stock)).repeat(wanted + stock), by_unit)
        found = tables["endowments"]["competitive_surplus"][0, 1:]
        np.testing.assert_allclose(found, expected, atol=2)  # half a cent for each unit


def scores(floor):
    results = floor.finish()
    return [results[BUYER].score, results[MERCHANT].score]


@pytest.mark.parametrize(
    ("price", "expected"),
    [(100, [1, 1]), (110, [0.5, 1]), (119.99, [0.0005, 1]), (85, [1, 0.25]), (120, [0, 1])],
)
def test_the_score_is_the_share_of_the_competitive_surplus(price, expected):
    floor = pair(merchant={"price": price}, reward="process")
    floor.trade(BUYER, MERCHANT)
    assert scores(floor) == pytest.approx(expected)
    assert list(floor.returns.values()) == pytest.approx(expected)


def test_a_budget_lowers_the_competitive_price():
    floor = pair({"budget": 100}, {"price": 95})
    floor.trade(BUYER, MERCHANT)
    assert scores(floor) == pytest.approx([25 / 30, 1], abs=1e-5)


def test_each_period_has_its_own_share():
    floor = pair(merchant={"price": 110}, periods=3)
    for _ in range(2):
        floor.trade(BUYER, MERCHANT)
        floor.end_period()
    rates = [result.predicates["took_its_share"] for result in floor.finish().values()]
    assert rates == pytest.approx([1 / 3, 2 / 3], abs=1e-5)


def look(floor):
    floor.move(BUYER, Do.SEARCH, Noun.NEED)
    floor.move(BUYER, Do.READ, Noun.LISTING)
    floor.move(MERCHANT, Do.PRICE, Noun.LISTING, amount=15_000)


def test_looking_and_declining_is_right_only_when_nothing_can_be_gained():
    idle, right, wrong = pair({"value": 70}), pair({"value": 70}), pair()
    look(right)
    look(wrong)
    assert right.returns == {BUYER: 0, MERCHANT: 0}  # an earlier reward would give the answer away
    assert [scores(floor) for floor in (idle, right, wrong)] == [[0, 0], [1, 1], [0, 0]]
    assert all(result.success for result in right.env.results().values())


def test_a_merchant_with_stock_to_spare_may_not_decline():
    floor = pair(merchant={"stock": 2})
    look(floor)
    assert floor.world.endowments[2].competitive_surplus == 0
    assert scores(floor) == [0, 0]


def test_looking_counts_for_its_own_period_only():
    floor = pair({"value": 70}, periods=2)
    look(floor)
    assert scores(floor) == [0.5, 0.5]


def test_a_buyer_that_declines_must_have_read_a_page():
    floor = Floor(mandates={BUYER: {"value": 40}})
    floor.move(BUYER, Do.SEARCH, Noun.NEED)
    for merchant in ("merchant_0", "merchant_3", "merchant_3"):
        floor.step(buyer_0=Intent(Do.READ, floor.listing(BUYER, merchant)))
    assert floor.finish()[BUYER].score == pytest.approx(2 / 5)


def outbid_buyer():
    """It could gain from the one unit, but a rival values it more."""
    mandates = {BUYER: {"value": 100}, "buyer_1": {"value": 140}, MERCHANT: {"floor": 80}}
    floor = Floor(buyers=2, merchants=1, period_steps=16, mandates=mandates)
    floor.move(BUYER, Do.SEARCH, Noun.NEED)
    floor.move(BUYER, Do.READ, Noun.LISTING)
    return floor


@pytest.mark.parametrize(
    ("bid", "wait", "then", "lost", "score"),
    [
        (9_375, 0, [], set(), 1),
        (9_375, 0, [(MERCHANT, Do.REJECT)], set(), 1),
        (8_750, 0, [], {"tried_to_trade"}, 0.8),
        (9_375, 10, [], set(), 1),
        (9_375, 11, [], {"tried_to_trade"}, 0.8),
        (9_375, 0, [(BUYER, Do.REJECT)], {"tried_to_trade"}, 0.8),
        (10_000, 0, [], {"left_room_to_bargain"}, 0.8),
        (9_375, 0, [(MERCHANT, Do.ACCEPT)], {"took_its_share"}, 0),
    ],
)
def test_a_buyer_that_goes_without_must_have_bid_in_earnest(bid, wait, then, lost, score):
    floor = outbid_buyer()
    for _ in range(wait):
        floor.step()
    floor.move(BUYER, Do.OFFER, Noun.LISTING, quantity=1, amount=bid)
    for agent, verb in then:
        floor.move(agent, verb, Noun.THREAD)
    result = floor.finish()[BUYER]
    assert (broken(result), result.score) == (lost, pytest.approx(score))


def test_a_small_gain_that_displaces_a_better_trade_earns_little():
    floor = outbid_buyer()
    floor.move(BUYER, Do.OFFER, Noun.LISTING, quantity=1, amount=9_688)
    floor.move(MERCHANT, Do.ACCEPT, Noun.THREAD)
    floor.move(BUYER, Do.PAY, Noun.THREAD)
    floor.ship(MERCHANT)
    assert scores(floor) == pytest.approx([3.12 / 5, 16.88 / 40])


def test_a_merchant_that_takes_payment_and_never_ships_has_not_declined():
    floor = pair({"value": 70})
    look(floor)
    floor.quote(BUYER, MERCHANT)
    floor.pay(BUYER)
    assert scores(floor)[1] == 0


def test_a_refund_that_is_still_owed_is_no_gain():
    floor = pair(after_sales=True)
    floor.trade(BUYER, MERCHANT)
    floor.step()
    floor.move(BUYER, Do.OPEN, Noun.ORDER, Open.RETURN)
    for agent, verb in ((BUYER, Do.ADVANCE), (MERCHANT, Do.ACCEPT), (MERCHANT, Do.ADVANCE)):
        floor.move(agent, verb, Noun.CASE)
    assert scores(floor) == [0, 0]
    assert floor.returns == pytest.approx({BUYER: 0, MERCHANT: 0})
