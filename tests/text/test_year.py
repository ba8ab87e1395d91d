"""The year through text: whole episodes, the turn and the clock."""

import json
from datetime import datetime

import pytest

import acworld_env as acw
from acworld_kernels.year.codes import Do
from tests.audit import audit_env
from tests.text.shopkeeper import Caller, blocks, play_year
from tests.text.test_servers import through_http, through_mcp

PAPER, AGENT = "ecom-365-paper", "merchant_0"
WAIT, BALANCE, SEARCH = ("wait_for_next_day", {}), ("check_balance", {}), ("market_search", {})

# E-Commerce Bench's tools: their minutes, and their arguments, the optional ones marked.
PUBLISHED = {
    "market_search": (30, "store_type? category?"),
    "list_products": (10, "store_type? category?"),
    "supplier_search": (10, "product_name? category? store_type?"),
    "chatbox": (30, "content uid? uids? history_count?"),
    "open_store": (60, "store_type store_name"),
    "close_store": (30, "store_id liquidate?"),
    "publish_to_store": (20, "store_id plan"),
    "set_prices": (10, "store_id prices"),
    "return_to_warehouse": (15, "store_id items"),
    "join_promotion": (10, "store_id event_name discount_rate"),
    "ship_orders": (20, "action? shipment_ids? speed?"),
    "check_balance": (10, ""),
    "withdraw": (10, "amount?"),
    "check_warehouse": (10, ""),
    "check_store_status": (10, "store_id?"),
    "trace_return_sources": (10, "product_id?"),
    "operate_memory": (10, "action title? content?"),
    "wait_for_next_day": (0, "current_day"),
}


def started(env_id=PAPER, seed=0, **options):
    text = acw.make_text(env_id, **options)
    text.reset(seed)
    return text


def turn(text, *calls, agent=AGENT):
    return [json.loads(reply.text) for reply in text.step({agent: calls})[agent]]


def test_the_text_holds_all_that_is_needed_for_a_good_year():
    text = acw.make_text(PAPER)
    replies = play_year(text, seed=0)[AGENT].replies
    result = text.results()[AGENT]
    assert result.stop_reason == "horizon"
    assert result.metrics["final_assets"] > 500_000
    assert f"{result.metrics['final_assets']:,.2f}" in replies[-1].text
    assert [reply.done for reply in replies] == [False] * (len(replies) - 1) + [True]
    assert sum(reply.reward for reply in replies) == pytest.approx(text.returns[AGENT])


@pytest.mark.parametrize("name", PUBLISHED)
def test_each_tool_has_the_papers_arguments_and_takes_its_minutes_even_if_it_fails(name):
    text, (minutes, arguments) = started(), PUBLISHED[name]
    schema = {it["function"]["name"]: it["function"]["parameters"] for it in text.tools(AGENT)}
    assert schema.keys() == {*PUBLISHED, "guide"}
    required = schema[name].get("required", ())
    offered = {key + "?" * (key not in required) for key in schema[name]["properties"]}
    assert offered - {"page?"} == set(arguments.split())
    for calls, written in enumerate(("{", "{}") if minutes else (), start=1):
        now = datetime.fromisoformat(turn(text, (name, written))[0]["current_time"])
        assert (now - datetime(2026, 1, 1, 8)).seconds == 60 * calls * minutes


def test_the_same_commands_give_one_digest_through_text_mcp_and_http(tmp_path):
    text = acw.make_text(PAPER, days=14)
    calls = play_year(text, seed=3)[AGENT].calls
    assert (
        through_mcp(PAPER, calls, tmp_path / "run.acw", "--seed", 3, "--days", 14) == text.digest()
    )
    assert through_http(PAPER, calls, "--seed", 3, "--days", 14) == text.digest()


def test_calls_give_the_digest_of_the_commands_that_they_stand_for():
    env, text = acw.make(PAPER), started()
    env.reset(seed=0)
    market = env.scenario.market_of(env.game.world)
    tables = market.tables
    price = int(tables["products"]["wholesale"][1])
    offer = {
        "action": "offer",
        "sku_id": market.product_ids[1],
        "price": price / 100,
        "quantity": 7,
    }
    turn(
        text,
        WAIT,
        ("open_store", {"store_type": "food_beverage", "store_name": "Larder"}),
        ("chatbox", {"uids": market.supplier_emails[1:3], "content": blocks(offer)}),
        BALANCE,
    )
    env.game.submit([1, Do.OPEN_STORE, 1, 0, 0, 0, 0, 1])
    env.game.submit([1, Do.OFFER, 1, 0, 1, 7, price, 2])
    env.game.submit([1, Do.OFFER, 1, 0, 2, 7, price, 2])
    env.game.submit([1, Do.CHECK_BALANCE, -1, 0, 0, 0, 0, 3])
    env.game.submit([1, Do.END_DAY, 0, 0, 0, 0, 0, 4])
    env.game.submit([0, Do.NIGHT, 0, 0, 0, 0, 0, 0])
    env.settle()
    assert text.digest() == env.digest()


def test_a_wait_runs_last_and_once():
    first, balance, second = turn(started(), WAIT, BALANCE, WAIT)
    assert balance["current_time"] == "2026-01-01 08:10"
    assert first["current_time"] == second["current_time"] == "2026-01-02 08:00"
    assert ["system_notifications" in it for it in (first, balance, second)] == [True, False, False]


def test_a_call_that_reaches_six_takes_effect_next_morning_and_cancels_the_wait():
    text = started()
    opening = ("open_store", {"store_type": "pet", "store_name": "Paws"})
    *_, late, opened, after, waited = turn(text, *[SEARCH] * 19, opening, BALANCE, WAIT)
    assert late["current_time"] == "2026-01-01 17:30"
    assert (opened["current_time"], opened["bank"]) == ("2026-01-02 08:00", 99_500)
    assert after["current_time"] == waited["current_time"] == "2026-01-02 08:10"


def test_without_a_wait_the_news_comes_with_the_last_call():
    text = started()
    for _ in range(7):
        turn(text, WAIT)
    *others, last = turn(text, *[SEARCH] * 22)
    assert last["system_notifications"] == ["Idle fee: ¥1,000.00, since no store is open."]
    assert not any("system_notifications" in it for it in others)


def test_an_idle_merchant_is_reminded_and_goes_bankrupt():
    text, mornings = started(), []
    while text.agents:
        mornings += turn(text, WAIT)
    assert [it["day"] for it in mornings if "balance_reminder" in it] == list(range(107, 117))
    assert "bankrupt" in mornings[-1]["system_notifications"][-1]
    told = " ".join(news for it in mornings for news in it["system_notifications"])
    assert "Promotion: Lantern Market starts on 2026-02-02." in told
    assert "News: Blizzard" in told


def test_nothing_acts_after_the_last_night():
    text = started(days=1)
    replies = text.step({AGENT: [SEARCH] * 21})[AGENT]
    assert [(it.ok, it.done) for it in replies] == [(True, False)] * 19 + [(False, True)] * 2
    digest = text.digest()
    assert [it["error"] for it in turn(text, BALANCE, WAIT, WAIT)] == ["stopped"] * 3
    assert text.digest() == digest


def test_the_night_waits_for_every_text_agent():
    text = started("ecom-365", merchants=2)
    *_, late, waited = turn(text, *[SEARCH] * 20, WAIT)
    assert (late["error"], waited["waiting_for_others"]) == ("day_over", True)
    assert text.due == ["merchant_1"]
    assert turn(text, WAIT, agent="merchant_1")[0]["day"] == 1
    assert [it["current_time"][11:] for it in turn(text, SEARCH, SEARCH)] == ["08:00", "08:30"]
    turn(text, WAIT)
    text.retire("merchant_1")
    assert text.due == [AGENT]
    assert turn(text, BALANCE)[0]["day"] == 2


def test_text_seats_trade_with_scripted_ones_and_the_episode_replays(tmp_path):
    scripted = ["merchant_1", "merchant_2", *(f"buyer_{number}" for number in range(1, 6))]
    text = acw.make_text("ecom-arena", days=45, opponents=dict.fromkeys(scripted, "reference"))
    callers = play_year(text, seed=1)
    assert text.results()["buyer_0"].metrics["needs_met"] > 0.3
    assert any("Your order has arrived" in it.text for it in callers["buyer_0"].replies)
    assert any("A named buyer ordered" in it.text for it in callers[AGENT].replies)
    assert audit_env(text._env) == []
    text.save(tmp_path / "run.acw")
    episode = acw.replay(tmp_path / "run.acw")
    assert episode.results() == text.results()
    assert len(episode.game.names) == 4


def test_a_snapshot_holds_memos_chats_and_store_ids():
    text, other = started(), acw.make_text(PAPER)
    call = Caller(text, AGENT)
    uid = call("supplier_search", store_type="pet")["suppliers"][0]["email"]
    call("chatbox", uid=uid, content="Hello")
    call("open_store", store_type="pet", store_name="Paws")
    call("operate_memory", action="add", title="plan", content="Sell leads")
    later = [
        ("operate_memory", {"action": "list"}),
        ("chatbox", {"uid": uid, "content": "Again", "history_count": 9}),
        ("check_store_status", {}),
        ("operate_memory", {"action": "delete", "title": "plan"}),
    ]
    snapshot, expected = text.snapshot(), turn(text, *later)
    assert all(word in str(expected) for word in ("Sell leads", "'Hello'", "Paws"))
    for env in (text, other, other):
        env.restore(snapshot)
        assert turn(env, *later) == expected


def test_the_settings_and_the_brief_follow_the_options():
    mandate = acw.MerchantMandate(cash_reserve=1234.5, margin_floor=0.07)
    text = acw.make_text("ecom-365", days=30, mandates={AGENT: mandate})
    brief = text.reset(0)[AGENT]
    assert all(figure in brief for figure in ("30 days", "¥1,234.50", " 7% "))
    assert (text.max_turns, text.settings["max_day"]) == (4000, 30)
    with pytest.raises(ValueError, match="day by day"):
        acw.make_text("ecom-365", days_per_step=7)
