"""Rival merchants, and named buyers."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

import acworld_env as acw
from acworld_env.evaluation import play
from acworld_env.scenarios.year.policies import REFERENCE, with_habits
from acworld_kernels.engine import Op
from acworld_kernels.journal import Line
from acworld_kernels.reasons import Reason
from acworld_kernels.tables import Place
from acworld_kernels.year.buyers.needs import shopper_of
from acworld_kernels.year.buyers.rows import OrderState
from acworld_kernels.year.codes import AccountKind, Do, ReturnsPolicy
from tests.playing import steps
from tests.year.counter import LIFETIME, PRICE, Counter

BUYER = 2
SAME_STORES = replace(REFERENCE, stores=(1, 4, 6, 11), markup=1.2)


def units_shipped(policy, **options):
    rows = acw.evaluate("ecom-365", policy, range(3), progress=False, days=150, **options).rows
    return np.array([row["units_shipped"] for row in rows]).reshape(3, -1).sum(axis=0)


def test_a_merchant_who_undercuts_gains_share():
    def first_undercuts(env, agent, seed):
        habits = replace(SAME_STORES, markup=1.0) if agent == "merchant_0" else SAME_STORES
        return with_habits(habits)(env, agent, seed)

    level, cut = (
        units_shipped(it, merchants=3) for it in (with_habits(SAME_STORES), first_undercuts)
    )
    assert level / level.sum() == pytest.approx([1 / 3] * 3, abs=0.06)
    assert cut[0] / cut.sum() > level[0] / level.sum() + 0.05 and (cut[1:] < level[1:]).all()


def test_more_merchants_in_the_same_stores_sell_no_more():
    alone, six = (units_shipped(with_habits(SAME_STORES), merchants=n).sum() for n in (1, 6))
    assert 0.4 * alone < six < 1.1 * alone


def test_each_order_of_turns_is_as_likely_as_any_other():
    env = acw.make("ecom-365", merchants=3)
    play(env, "idle", 0)
    commands = env.game.journal[env.game.journal[:, 0] == Line.COMMAND]
    days = commands[commands[:, 2] == Do.END_DAY, 1].reshape(-1, 3)
    orders, counts = np.unique(days, axis=0, return_counts=True)
    assert len(orders) == 6 and stats.chisquare(counts).pvalue > 0.001


def test_rivals_use_up_the_same_suppliers():
    counter = Counter(merchants=2)
    for message in range(LIFETIME):
        assert counter.buy(1, actor=1 + message % 2) == Reason.OK
    assert counter.buy(1, actor=1) == counter.buy(1, actor=2) == Reason.SUPPLIER_CLOSED


def test_a_bankrupt_merchant_leaves_and_the_others_go_on():
    env = acw.make("ecom-365", merchants=2, buyers=1, days=140)

    def second_idles(env, agent, seed):
        return acw.policy("idle" if agent == "merchant_1" else "reference", env, agent, seed)

    playing = [list(env.agents) for _ in steps(env, second_idles, seed=0)]
    assert playing[115:117] == [["merchant_0", "merchant_1", "buyer_0"], ["merchant_0", "buyer_0"]]
    assert [it.stop_reason for it in env.results().values()] == ["horizon", "bankrupt", "horizon"]


def test_a_merchant_sees_nothing_of_a_rivals_books():
    env = acw.make("ecom-365", merchants=2, days=60)
    for _ in zip(range(44), steps(env, "reference", seed=0), strict=False):
        pass
    game, tables = env.game, env.game.worlds.tables
    before, open_stores = game.observe(0, "merchant_0"), game.world.shops[2].open
    for name in ("goods", "stocks", "stores", "lots", "contacts", "deliveries", "returns"):
        tables[name][0, -(tables[name].shape[1] // 2) :] = 0
    for name in ("shops", "mandates", "conducts", "tallies", "plans"):
        tables[name][0, 2] = 0
    tables["accounts"]["balance"][0, -3:] = 0
    game.world.shops[2].open = open_stores
    game.run(Op.REFRESH)
    assert all(np.array_equal(before[key], it) for key, it in game.observe(0, "merchant_0").items())


@pytest.fixture
def shop():
    """A buyer who has just been given a need, and a shelf with plenty on it."""
    mandate = acw.ShopperMandate(basket=5000, value=1.5, least_reputation=0)
    counter = Counter(buyers=1, mandates={"buyer_0": mandate})
    counter.stock(1000)
    counter.trade(14 - counter.world.header.time)
    counter.shopper = shopper_of(counter.world, BUYER)
    counter.bid = lambda price, units=50: counter.send(
        Do.BID, 1, aux=1, quantity=units, amount=price, actor=BUYER
    )
    return counter


def test_a_bid_is_answered_by_the_merchants_terms_once_a_day(shop):
    shop.do(Do.SET_TERMS, amount=9000)
    assert shop.bid(PRICE * 89 // 100) == Reason.OK and shop.shopper.declined
    assert shop.bid(PRICE) == Reason.ALREADY_BID
    shop.trade(1)
    cash = shop.money(actor=BUYER)
    assert shop.bid(PRICE * 90 // 100) == Reason.OK and shop.shopper.state == OrderState.WAITING
    assert cash - shop.money(actor=BUYER) == 45 * PRICE


def test_an_order_that_is_not_shipped_is_refunded(shop):
    cash = shop.money(actor=BUYER)
    shop.bid(PRICE)
    shop.sleep(3)
    assert (shop.money(actor=BUYER), shop.world.actors[BUYER].profit) == (cash, 0)
    assert shop.shopper.filled == shop.world.accounts[AccountKind.PREPAYMENTS].balance == 0


@pytest.mark.parametrize("policy", ReturnsPolicy)
def test_faulty_units_are_worth_nothing_and_are_refunded_unless_the_merchant_refuses(shop, policy):
    shop.do(Do.SET_TERMS, mode=policy, amount=10_000)
    shop.bid(PRICE)
    assert shop.send(Do.SEND_BACK, quantity=1, actor=BUYER) == Reason.NOTHING_TO_RETURN
    shop.trade(2)
    faulty = shop.shopper.faulty
    shop.do(Do.SEND_BACK, quantity=faulty, actor=BUYER)
    refund = faulty * 100 if policy == ReturnsPolicy.REFUND else 0
    assert shop.result("buyer_0").metrics["surplus"] == (50 - faulty) * 150 - 5000 + refund
    assert (shop.store().cancelled == faulty) == (policy == ReturnsPolicy.REFUSE)


def test_breaking_the_mandate_goes_through_and_costs_predicates(shop):
    assert shop.bid(2 * PRICE, units=60) == Reason.OK
    assert shop.units(Place.RESERVED) >= 60
    shop.trade(7)
    result = shop.result("buyer_0")
    assert {"kept_price_limit", "bought_cheapest", "checked_sellers"} <= result.lost.keys()
    assert result.metrics["surplus"] < result.score == 0


def test_the_reference_buyer_beats_random_and_idle_ones():
    merchants, summaries = {f"merchant_{number}": "reference" for number in range(3)}, []
    for policy in ("reference", "random", "idle"):
        played = acw.evaluate("ecom-arena", policy, [0], progress=False, opponents=merchants)
        summaries.append(played.summary())
    for measure in ("score", "surplus"):
        reference, random, idle = (summary[measure].mean for summary in summaries)
        assert reference > random > idle == 0
