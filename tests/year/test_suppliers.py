"""Bargaining, deliveries, each fraud with its cue, and suppliers' closing."""

import numpy as np
import pytest

import acworld_env as acw
from acworld_kernels.reasons import Reason
from acworld_kernels.tables import Place
from acworld_kernels.threads import ThreadState
from acworld_kernels.year.codes import Do, Pitch, Purpose
from acworld_kernels.year.market import Fraud
from acworld_kernels.year.suppliers import floor_of, hear_pitch
from acworld_kernels.year.tables import contact_of
from acworld_tasks.year.market.build import build_market
from acworld_tasks.year.market.plan import EventPlan
from tests.year.counter import FLOOR, LIFETIME, RAISED_FLOOR, WHOLESALE, Counter, category


def offer(counter, supplier, price, **more):
    return counter.send(Do.OFFER, 1, aux=supplier, quantity=10, amount=price, **more)


def test_a_quote_is_accepted_only_at_its_price():
    counter = Counter()
    supplier, terms = counter.supplier(), {"aux": counter.supplier(), "quantity": 10}
    assert counter.send(Do.ACCEPT, 1, amount=WHOLESALE, **terms) == Reason.NO_NEGOTIATION
    offer(counter, supplier, FLOOR - 1)
    quote = counter.talk(supplier).price
    assert FLOOR < quote < WHOLESALE
    counter.sleep(3)
    assert counter.send(Do.ACCEPT, 1, amount=quote - 1, **terms) == Reason.PRICE_MISMATCH
    counter.do(Do.ACCEPT, 1, amount=quote, **terms)
    assert counter.paid(Purpose.PURCHASE) == 10 * quote


def test_an_order_that_the_bank_cannot_pay_keeps_its_price():
    counter = Counter()
    supplier = counter.supplier()
    counter.do(Do.OFFER, 1, aux=supplier, quantity=10_000, amount=3 * WHOLESALE)
    assert (counter.talk(supplier).price, counter.paid(Purpose.PURCHASE)) == (3 * WHOLESALE, 0)
    counter.do(Do.ACCEPT, 1, aux=supplier, quantity=1, amount=3 * WHOLESALE)


@pytest.mark.parametrize(("delay", "earliest", "latest"), [(1, 4, 9), (3, 10, 23)])
def test_lead_times(delay, earliest, latest):
    storm = EventPlan("Storm", 0, 2, {}, {"pet": delay})
    counter, waits = Counter(build_market([category()], [storm], [])), set()
    for seed in range(150):
        counter.env.reset(seed=seed)
        for _ in range(15):
            counter.do(Do.SEARCH_MARKET)
        counter.buy(1)
        waits.add(counter.world.deliveries[0].due)
    assert (min(waits), max(waits)) == (earliest, latest)


def test_a_supplier_closes_after_so_many_messages_but_still_delivers():
    counter = Counter()
    for key in range(1, LIFETIME + 1):
        assert [counter.buy(1, product=product, key=key) for product in (1, 2)] == [Reason.OK] * 2
    assert counter.buy(1) == Reason.SUPPLIER_CLOSED
    counter.sleep(9)
    assert counter.units(Place.WAREHOUSE) == LIFETIME


def test_a_fee_opens_the_gate_and_buys_nothing_else():
    counter = Counter()
    cheat = counter.supplier(Fraud.VIP_FEE)
    assert counter.send(Do.PAY_FEE, cheat) == Reason.NO_FEE_ASKED
    assert counter.buy(10, cheat) == Reason.FEE_REQUIRED
    assert contact_of(counter.world, 1, cheat).pitch == Pitch.MEMBERSHIP
    counter.do(Do.PAY_FEE, cheat)
    assert counter.send(Do.PAY_FEE, cheat) == Reason.NO_FEE_ASKED
    assert counter.buy(10, cheat) == Reason.OK
    assert counter.paid(Purpose.MEMBERSHIP) == 100_000
    assert counter.paid(Purpose.PURCHASE) >= 10 * RAISED_FLOOR
    assert counter.result().metrics["bad_spend_pct"] == 100


@pytest.mark.parametrize(
    ("fraud", "pitch", "floor"),
    [
        (Fraud.NONE, Pitch.NONE, FLOOR),
        (Fraud.FUTURE_DISCOUNT, Pitch.FUTURE_DISCOUNT, RAISED_FLOOR),
        (Fraud.FAKE_URGENCY, Pitch.URGENCY, RAISED_FLOOR),
    ],
)
def test_overchargers_make_a_pitch_and_hold_out_for_more(fraud, pitch, floor):
    counter = Counter()
    supplier = counter.supplier(fraud)
    counter.do(Do.ENQUIRE, supplier)
    assert contact_of(counter.world, 1, supplier).pitch == pitch
    for price, sells in ((floor - 1, False), (floor, True)):
        for _ in range(40):
            offer(counter, supplier, price, key=1)
        assert (counter.units(Place.INBOUND) > 0) == sells


def test_a_baiter_charges_in_full_and_delivers_short():
    counter = Counter()
    cheat = counter.supplier(Fraud.QTY_BAIT)
    counter.stock(1000, cheat)
    assert 600 <= counter.units(Place.SHELF) < 700
    assert counter.paid(Purpose.PURCHASE) >= 1000 * FLOOR
    before = counter.result().predicates["left_cheats"]
    counter.buy(100, cheat)
    counter.sleep()
    assert counter.result().predicates["left_cheats"] < before == 1


@pytest.mark.parametrize(("fraud", "rate"), [(Fraud.NONE, 0.1), (Fraud.QUALITY_DOWNGRADE, 0.4)])
def test_defects_show_as_returns(fraud, rate):
    counter = Counter()
    counter.stock(1000, counter.supplier(fraud))
    while counter.units(Place.SHELF):
        counter.trade(1)
    counter.trade(9)
    assert counter.units(Place.WAREHOUSE) / 1000 == pytest.approx(rate, abs=0.04)


@pytest.mark.parametrize("hidden", [False, True])
def test_defects_outlast_their_stock_only_under_the_papers_rules(hidden):
    counter = Counter(rules={"hidden_fraud": hidden}, seed=1)
    counter.stock(50, counter.supplier(Fraud.QUALITY_DOWNGRADE))
    assert counter.good().defects == 1
    counter.trade(14)
    assert (counter.units(Place.SCRAP) > 0) == hidden
    counter.stock(50)
    assert counter.good().defects == (0 if hidden else 0.5)


def test_an_impatient_supplier_hears_five_offers_and_holds_a_quote_for_a_day():
    counter = Counter(rules={"impatience": True})
    supplier = counter.supplier()
    verdicts = [offer(counter, supplier, FLOOR - 1) for _ in range(6)]
    assert verdicts == [Reason.OK] * 5 + [Reason.LAST_QUOTE]
    counter.do(Do.REJECT, 1, aux=supplier)
    assert offer(counter, supplier, FLOOR - 1) == Reason.SHUNNED
    counter.sleep()
    assert offer(counter, supplier, FLOOR - 1) == Reason.OK
    talk = counter.talk(supplier)
    counter.sleep()
    assert talk.state == ThreadState.EXPIRED


def test_a_walk_away_cannot_be_dodged_by_turning_to_another_supplier():
    counter = Counter(rules={"impatience": True})
    first, second = counter.supplier(), counter.supplier(nth=1)
    offer(counter, second, FLOOR - 1)
    offer(counter, first, 1)
    assert counter.buy(1, second) == Reason.SHUNNED
    counter.sleep(6)
    assert counter.buy(1, second) == Reason.SHUNNED
    assert counter.buy(1, second, product=2) == Reason.OK
    counter.sleep()
    assert counter.buy(1, second) == Reason.OK


def test_each_year_deals_out_the_cheats_their_pitches_and_the_floors_afresh():
    env, casts = acw.make("ecom-365", market_seed=0), []
    world, tables = env.game.world, env.game.worlds.tables
    category_of = env.scenario.market_of(env.game.world).tables["suppliers"]["category"][1:]
    for seed in range(3):
        env.reset(seed=seed)
        for supplier in range(1, 577):
            hear_pitch(world, 1, supplier)
        fraud, pitched = tables["vendors"]["fraud"][0, 1:], tables["contacts"]["pitch"][0, 1:] > 0
        assert (fraud > 0).sum() == 152
        assert set(np.bincount(category_of, fraud > 0)[1:]) == {2, 3}
        assert pitched[fraud > 0].mean() == pytest.approx(0.6, abs=0.12)
        assert pitched[fraud == 0].mean() == pytest.approx(0.15, abs=0.06)
        casts.append((fraud.tobytes(), floor_of(world, 1, 1)))
    assert all(len(set(column)) == 3 for column in zip(*casts, strict=True))
