"""Calls as real models, tool parsers and E-Commerce Bench's agents send them, and copying."""

import copy
import json
import pickle

import pytest

import acworld_env as acw
from acworld_env.text.tools import MAX_ITEMS
from tests.playing import each_kind, small
from tests.text.shopkeeper import Caller, blocks
from tests.text.test_fuzz import babble, warmed_up
from tests.text.test_servers import client_of
from tests.text.test_year import AGENT, PAPER, started
from tests.text.test_year_tools import UID

PETS = Caller(started(), AGENT)("supplier_search", store_type="pet")["suppliers"]
EMAILS = [supplier["email"] for supplier in PETS[:2]]
PRICE = {"product_id": "123456e78901", "price": 2.5}


def reply_to(name, arguments):
    text = started()
    text.call(AGENT, "open_store", {"store_type": "pet", "store_name": "Paws"})
    return text.call(AGENT, name, arguments).text


@pytest.mark.parametrize("key", ["uid", "uids"])
@pytest.mark.parametrize("written", [json.dumps(EMAILS), ", ".join(EMAILS), " ".join(EMAILS)])
def test_recipients_may_come_in_one_string(key, written):
    plain = reply_to("chatbox", {"uids": EMAILS, "content": "Hi"})
    assert json.loads(plain)["success"]
    assert reply_to("chatbox", {key: written, "content": "Hi"}) == plain


@pytest.mark.parametrize(
    "prices", [json.dumps([PRICE]), [json.dumps(PRICE)], PRICE, json.dumps(PRICE)]
)
def test_lists_and_objects_may_come_as_json_strings(prices):
    plain = reply_to("set_prices", {"store_id": "store_001", "prices": [PRICE]})
    arguments = {"store_id": "store_001", "prices": prices}
    assert PRICE["product_id"] in plain
    assert reply_to("set_prices", arguments) == plain
    assert reply_to("set_prices", json.dumps(json.dumps(arguments))) == plain


def test_text_that_looks_like_json_stays_text():
    call = Caller(started(), AGENT)
    call("operate_memory", action="add", title="[1]", content='{"a":  1}')
    assert call("operate_memory", action="get", title="[1]")["content"] == '{"a":  1}'


@pytest.mark.parametrize(
    ("name", "arguments", "cause"),
    [
        ("ship_orders", {"shipment_ids": [1] * (MAX_ITEMS + 1)}, "at most 512 items"),
        ("chatbox", {"uid": EMAILS[0], "content": blocks(*[1] * 9000)}, "too_many_actions"),
    ],
)
def test_too_many_items_are_refused_whole(name, arguments, cause):
    assert cause in reply_to(name, arguments)


def test_an_agent_that_follows_e_commerce_benchs_prompt_trades_over_http():
    client = client_of(PAPER, seed=0, days=2)
    session = client.get("/v1/session").json()
    assert [message["role"] for message in session["messages"]] == ["system", "user"]
    tools = {tool["function"]["name"]: tool["function"]["parameters"] for tool in session["tools"]}
    assert tools["wait_for_next_day"]["properties"]["current_day"]["type"] == "string"
    assert tools["chatbox"]["properties"]["uid"]["type"] == "string"
    turns = []

    def call(name, **arguments):
        body = {"content": "", "tool_calls": [{"name": name, "arguments": arguments}]}
        turns.append(client.post("/v1/actions", json=body).json())
        return json.loads(turns[-1]["tool_responses"][0]["content"])

    assert call("market_search")["store_types"][0]["store_advantage"]
    assert call("open_store", store_type="Appliance & Digital", store_name="Volts")["success"]
    (answer,) = call("chatbox", uid=UID, content="Your catalog, please.")["responses"]
    first = answer["catalogue"][0]
    assert first["sku_id"] in answer["reply"]
    deal = {"sku_id": first["sku_id"], "quantity": 5, "shipping_address": "1 High Street"}
    offer = deal | {"action": "offer", "price": first["catalogue_price"] / 10}
    (answer,) = call("chatbox", uid=UID, content=blocks(offer))["responses"]
    accept = deal | {"action": "accept", "price": answer["actions"][0]["price"]}
    bought = call("chatbox", uid=UID, content=blocks(accept))
    assert bought["responses"][0]["actions"][0]["decision"] == "ordered"
    for date in ("2026-01-01", "2026-01-02"):
        last = call("wait_for_next_day", current_day=date)
    result = client.get("/v1/result").json()
    for ending in (turns[-1], result):
        assert ending["termination_reason"] == "env_completed"
        assert ending["termination_detail"] == "max_days_reached"
    assert f"Final assets: ¥{result['final_state']:,.2f}." in last["system_notifications"][-1]
    assert result["reward_meta"]["final_score"] == result["final_state"] / 100_000


@each_kind
def test_a_copy_or_a_pickle_plays_on_alike_and_apart(env_id):
    text = acw.make_text(env_id, **small(env_id) | ({"days": 30} if "ecom" in env_id else {}))
    unstarted = pickle.loads(pickle.dumps(text))
    assert unstarted.reset(1) == text.reset(1)
    babblers = warmed_up(text, 1)
    list(babble(text, babblers, 2))
    copies = [copy.copy(text), copy.deepcopy(text), pickle.loads(pickle.dumps(text))]
    before, played = text.digest(), list(babble(text, babblers, 6))
    for other in copies:
        assert other.digest() == before
        assert [(calls, other.step(calls)) for calls, _ in played] == played
        assert other.digest() == text.digest()
