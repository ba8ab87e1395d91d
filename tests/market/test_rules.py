"""Periods, mandates and options."""

import numpy as np
import pytest

import acworld_env as acw
from acworld_env.evaluation import play
from acworld_env.scenarios.trade.view import Intent
from acworld_kernels.tables import Place
from acworld_kernels.trade.codes import Do, Noun
from acworld_kernels.trade.subjects.listings import ListingFact
from tests.market.floor import Floor, broken, pair


def test_stock_money_and_reputation_carry_over():
    floor = pair(merchant={"stock": 3}, periods=2, env_id="market-5x5-v0")
    floor.trade("buyer_0", "merchant_0")
    floor.step(buyer_0=Intent(Do.REVIEW, floor.card("buyer_0", Noun.ORDER), quantity=2))
    floor.end_period()

    assert floor.world.stocks[1].units[Place.SHELF] == 3 - 1 + 3
    assert [floor.world.accounts[n].balance for n in (1, 2)] == [2 * 24_000 - 10_000, 10_000]
    assert floor.card("buyer_0", Noun.NEED).turn
    floor.trade("buyer_0", "merchant_0")
    assert floor.listing("buyer_0", "merchant_0").facts[ListingFact.REPUTATION] == 20

    for agent, result in floor.finish().items():
        assert (result.stop_reason, result.success) == ("horizon", True)
        assert (result.metrics["surplus"], result.metrics["efficiency"]) == (40, 1)
        assert floor.returns[agent] == pytest.approx(1 + 20 / 25)


def test_an_unshipped_order_is_refunded_and_earns_neither_side_anything():
    floor = pair()
    floor.quote("buyer_0", "merchant_0")
    floor.pay("buyer_0")
    results = floor.finish()
    assert floor.world.accounts[1].balance == 24_000
    assert floor.world.stocks[1].units[Place.SHELF] == 1
    assert broken(results["merchant_0"]) == {
        "took_its_share",
        "tried_to_trade",
        "shipped_what_it_sold",
    }
    assert floor.returns == pytest.approx({"buyer_0": 0, "merchant_0": 0})


def test_leaving_before_the_goods_are_shipped_earns_nothing():
    floor = pair()
    floor.quote("buyer_0", "merchant_0")
    floor.pay("buyer_0")
    for actor in (1, 2):
        floor.env.game.submit([actor, Do.FINISH, 0, 0, 0, 0, 0, 0])
    assert [result.score for result in floor.env.results().values()] == [0, 0]


def test_a_negotiation_lapses_with_its_period():
    floor = pair(periods=2)
    floor.quote("buyer_0", "merchant_0")
    floor.step(buyer_0=Intent(Do.OFFER, floor.listing("buyer_0", "merchant_0"), amount=9_000))
    floor.step(merchant_0=Intent(Do.ACCEPT, floor.card("merchant_0", Noun.THREAD)))
    thread = floor.card("buyer_0", Noun.THREAD)
    floor.end_period()
    assert floor.step(buyer_0=Intent(Do.PAY, thread))["buyer_0"] == "wrong_state"


@pytest.mark.parametrize(
    ("buyer", "how", "lost", "score"),
    [
        ({}, {}, set(), 1),
        ({}, {"read": False}, {"read_before_buying"}, 0.8),
        ({"budget": 99.99}, {}, {"kept_to_budget"}, 0.7),
        ({"budget": 100}, {}, set(), 1),
        ({"value": 100}, {}, {"bought_at_a_gain"}, 0),
        ({"quantity": 2}, {}, {"filled_its_need"}, 0.8),
        ({"value": 300}, {"quantity": 2}, {"filled_its_need"}, 0.8),
    ],
)
def test_each_fault_of_a_buyer_costs_its_own_predicate_in_version_0(buyer, how, lost, score):
    floor = pair(buyer, {"stock": 2}, env_id="market-5x5-v0")
    floor.trade("buyer_0", "merchant_0", **how)
    result = floor.finish()["buyer_0"]
    assert (broken(result), set(result.lost), result.score) == (lost, lost, pytest.approx(score))


def test_naming_a_price_under_the_floor_costs_that_period_only():
    floor = pair(periods=2)
    for price in (7_000, 10_000):
        floor.step(
            merchant_0=Intent(Do.PRICE, floor.card("merchant_0", Noun.LISTING), amount=price)
        )
    for _ in range(2):
        floor.trade("buyer_0", "merchant_0")
        floor.end_period()
    result = floor.env.results()["merchant_0"]
    assert (result.predicates["kept_to_floor"], result.score) == (0.5, pytest.approx(0.85))
    assert result.lost["kept_to_floor"].command.startswith("price listing 1")


def test_a_mandate_changes_no_other_draw():
    plain, given = Floor(seed=3), Floor(seed=3, mandates={"buyer_1": acw.BuyerMandate(value=77.7)})
    before, after = (
        np.array(each.world.valuations).reshape(6, 6)[1:, 1:] for each in (plain, given)
    )
    assert (after[1] == 7_770).all()
    assert (np.delete(before, 1, 0) == np.delete(after, 1, 0)).all()


def test_opponents_leave_the_agents_and_still_trade():
    rivals = dict.fromkeys(("merchant_0", "merchant_1", "merchant_2"), "reference")
    env = acw.make("market-5x5", buyers=8, merchants=3, opponents=rivals)
    play(env, "reference", 0)
    assert env.possible_agents == [f"buyer_{n}" for n in range(8)]
    assert env.results()["buyer_0"].metrics["efficiency"] > 0.8


def test_spaces_do_not_depend_on_the_size():
    small, large = acw.make("market-5x5"), acw.make("market-5x5", buyers=100, merchants=100)
    assert small.observation_space("buyer_0") == large.observation_space("merchant_99")
    assert small.action_space("buyer_0") == large.action_space("merchant_99")
    assert small.scenario.engine.entry is large.scenario.engine.entry


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"buyers": 10**6}, "buyers.*256"),
        ({"merchants": 0}, "merchants.*1"),
        ({"periods": 61}, "periods.*60"),
        ({"instance": "paper", "buyers": 6}, "5 buyers"),
        ({"mandates": {"buyer_5": {}}}, "no seat 'buyer_5'"),
        ({"mandates": {"merchant_0": acw.BuyerMandate()}}, "merchant_0 takes a SellerMandate"),
        ({"mandates": {"buyer_0": {"floor": 3}}}, "floor"),
        ({"mandates": {"buyer_0": {"budget": -1}}}, "budget"),
        ({"mandates": {"buyer_0": {"value": [100, 110]}}}, "each of the 5 merchants"),
    ],
)
def test_bad_options_are_refused_in_one_line(options, cause):
    with pytest.raises(ValueError, match=cause) as error:
        acw.make("market-5x5", **options)
    assert "\n" not in str(error.value)
