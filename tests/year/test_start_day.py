"""Short episodes that begin in a running shop."""

import json
from itertools import islice

import numpy as np
import pytest

import acworld_env as acw
from acworld_env.core.columns import named
from acworld_env.evaluation import play
from acworld_kernels.year.views import StatusView, StoreView
from tests.playing import steps

AGENT = "merchant_0"
SHORT = {"start_day": 100, "days": 14}


def net_worth(observation):
    status = named(observation["status"], StatusView)
    return 1e5 * sum(float(status[name]) for name in ("bank", "wallet", "escrow", "stock"))


@pytest.mark.parametrize("env_id", ["ecom-365", "ecom-arena", "ecom-365-paper"])
def test_the_shop_is_handed_over_as_the_reference_has_it_on_that_day_of_a_whole_year(env_id):
    _, whole, *_ = next(islice(steps(acw.make(env_id), "reference", 4), 99, None))
    observations, infos = acw.make(env_id, **SHORT).reset(seed=4)
    for seen in (whole, observations):
        for agent in (agent for agent in seen if agent.startswith("merchant")):
            named(seen[agent]["status"], StatusView)["days_left"] = 0
    for agent in (agent for agent in whole if agent.startswith("merchant")):
        named(whole[agent]["status"], StatusView)["withdrawing"] = 0
        named(whole[agent]["stores"], StoreView)["shipping"] = 0
    np.testing.assert_equal(observations, whole)
    assert not any(infos[AGENT]["predicates"].values()) and not infos[AGENT]["slot_profit"].any()


@pytest.mark.parametrize(("days_per_step", "length"), [(1, 14), (7, 2), (6, 3)])
def test_rewards_the_score_and_the_metrics_count_from_the_handover(days_per_step, length):
    env = acw.make("ecom-365", days_per_step=days_per_step, reward="mixed", **SHORT)
    first = env.reset(seed=1)[0][AGENT]
    assert named(first["status"], StatusView)["day"] * 365 == pytest.approx(100)
    assert (env.results()[AGENT].score, env.results()[AGENT].metrics["revenue"]) == (0, 0)
    rewards = [rewards[AGENT] for _, _, rewards, *_ in steps(env, "reference", 1)]
    result = env.results()[AGENT]
    gain = result.metrics["final_assets"] - net_worth(first)
    assert len(rewards) == length and result.score > 0.75
    assert sum(rewards) == pytest.approx(result.score + gain / 1e6, abs=1e-6)


def test_idling_earns_no_score_from_the_shop_that_it_inherits():
    rows = acw.evaluate("ecom-365", "idle", range(3), progress=False, **SHORT).rows
    assert [row["score"] for row in rows] == [0, 0, 0]


def test_named_buyers_are_judged_on_the_needs_that_come_after_the_handover():
    options = {"start_day": 100, "days": 40, "opponents": {"merchant": "reference"}}
    played = acw.evaluate("ecom-arena", "reference", range(2), progress=False, **options)
    idle = acw.evaluate("ecom-arena", "idle", range(2), progress=False, **options)
    assert 0.4 < played.summary()["score"].mean <= 1 and idle.summary()["score"].mean == 0
    assert all(0 <= row["needs_met"] <= 1 and row["bids"] <= 40 for row in played.rows)


def test_a_users_predicate_that_always_passes_pays_one():
    always = acw.Predicate("always", lambda facts: facts["status"]["day"] > 0)
    env = acw.make("ecom-365", predicates=[always], reward={"always": 1}, **SHORT)
    assert play(env, "reference", 0)[AGENT] == pytest.approx(1)


def test_a_batch_hands_over_after_every_reset_as_a_single_environment_does():
    opponents = {"merchant": "population", "buyer": "reference", AGENT: None}
    options = {"start_day": 30, "days": 3, "opponents": opponents}
    batch, env = acw.make_batch("ecom-arena", 3, **options), acw.make("ecom-arena", **options)
    batch.reset(0)
    idle = {"merchant": 0 * batch.sample()["merchant"]}
    batch.step(idle)
    batch.reset(7, worlds=[1])
    for _ in range(3):
        observations, rewards, *_, info = batch.step(idle)
    days = named(observations["merchant"]["status"], StatusView)["day"][:, 0] * 365
    assert days == pytest.approx([30, 33, 30]) and not rewards["merchant"][[0, 2]].any()
    for world, steps_taken in enumerate((0, 3, 0)):
        env.reset(seed=int(info["seed"][world]))
        for _ in range(steps_taken):
            env.step({AGENT: idle["merchant"][0, 0]})
        assert env.digest() == batch.digests()[world]


def test_evaluation_gives_what_a_single_environment_does():
    rows = acw.evaluate("ecom-365", "no-pricing", [5, 6], progress=False, **SHORT).rows
    env = acw.make("ecom-365", **SHORT)
    alone = [play(env, "no-pricing", seed)[AGENT] for seed in (5, 6)]
    assert [row["return"] for row in rows] == pytest.approx(alone)


def test_a_short_episode_saves_and_replays(tmp_path):
    env = acw.make("ecom-arena", start_day=20, days=5)
    returns = play(env, "reference", 2)
    env.save(tmp_path / "short.acw")
    episode = acw.replay(tmp_path / "short.acw")
    assert episode.results() == env.results() and episode.rescore() == pytest.approx(returns)


def test_nobody_is_bankrupt_at_the_handover():
    env = acw.make("ecom-365", start_day=60, days=20, economy={"starting_cash": 600})
    env.reset(seed=0)
    assert env.agents == [AGENT]


def test_the_episode_runs_to_the_end_of_the_year_and_no_further():
    assert len(list(steps(acw.make("ecom-365", start_day=360), "idle", 0))) == 5
    with pytest.raises(ValueError, match="at most 5 days"):
        acw.make("ecom-365", start_day=360, days=6)


def test_a_model_is_briefed_and_can_work_the_shop_that_it_inherits(tmp_path):
    text = acw.make_text("ecom-365", **SHORT)
    brief = text.reset(seed=1)[AGENT]

    def call(tool, **arguments):
        reply = json.loads(text.call(AGENT, tool, arguments).text)
        assert reply["success"] or tool == "withdraw", reply
        return reply

    assert "2026-04-11 for 14 days" in brief
    assert f"¥{call('check_balance')['bank']:,.0f} in the bank" in brief
    for store in call("check_store_status")["stores"]:
        status = call("check_store_status", store_id=store["store_id"])
        assert store["store_id"] in brief and status["yesterday"]["revenue"] > 0
        assert all(listing["product_id"] in brief for listing in status["products"])
    assert call("trace_return_sources")["products"]
    waiting = [order["shipment_id"] for order in call("ship_orders", action="list")["pending"]]
    assert call("ship_orders", shipment_ids=waiting)["orders_shipped"] == len(waiting) > 10
    assert text.returns[AGENT] == 0
    earned = 0.0
    while text.agents:
        turn = [("ship_orders", {}), ("withdraw", {}), ("wait_for_next_day", {})]
        earned += sum(reply.reward for reply in text.step({AGENT: turn})[AGENT])
    assert earned == pytest.approx(text.returns[AGENT]) and text.results()[AGENT].score > 0
    text.save(tmp_path / "short.acw")
    assert acw.replay(tmp_path / "short.acw").digest() == text.digest()


def test_named_buyers_are_briefed_too():
    briefs = acw.make_text("ecom-arena", start_day=40, days=7).reset(seed=0)
    assert all("How things stand" in brief for brief in briefs.values())
