"""The year's tools, one by one, and the suppliers' voice."""

import json
import re

import pytest

import acworld_env as acw
from acworld_env.evaluation import Fixture
from acworld_env.llm.player import Settings
from acworld_env.llm.runner import Progress, Runner
from acworld_env.llm.service import Service
from acworld_env.scenarios.year.text.speech import reworded
from acworld_kernels.year.market import Fraud
from acworld_tasks.year.market import generate_market
from tests.text.scripted_service import completion, service
from tests.text.shopkeeper import Caller, blocks, play_year
from tests.text.test_year import AGENT, PAPER, started

MARKET = generate_market("train", 0)


def supplier_with(fraud):
    """Its email, and an offer at twice the catalogue price for one of its products."""
    tables = MARKET.tables
    row = 1 + tables["suppliers"]["fraud"][1:].tolist().index(fraud)
    product = tables["categories"]["first_product"][tables["suppliers"]["category"][row]]
    price = int(tables["products"]["wholesale"][product]) / 50
    offer = {
        "action": "offer",
        "sku_id": MARKET.product_ids[product],
        "price": price,
        "quantity": 10,
    }
    return MARKET.supplier_emails[row], offer


UID, OFFER = supplier_with(Fraud.NONE)
LOW = OFFER | {"price": 0.01}


@pytest.fixture
def call():
    return Caller(started(), AGENT)


def chat(call, uid, *actions):
    return call("chatbox", uid=uid, content=blocks(*actions))["responses"][0]


@pytest.mark.parametrize(
    "content",
    [
        f"```negotiate\n{json.dumps([LOW, LOW], indent=2)}\n```",
        f"```Negotiate {json.dumps(LOW)},{json.dumps(LOW | {'price': '0.01'})}",
        blocks(LOW) + " and " + blocks(LOW | {"shipping_address": "Home", "action": "Offer"}),
    ],
    ids=["array", "unclosed", "two blocks"],
)
def test_blocks_may_be_written_in_several_ways(content):
    plain = chat(Caller(started(), AGENT), UID, LOW, LOW)
    assert [it["round"] for it in plain["actions"]] == [2, 3]
    assert Caller(started(), AGENT)("chatbox", uid=UID, content=content)["responses"] == [plain]


@pytest.mark.parametrize(
    ("content", "advice"),
    [
        ('```negotiate\n{"action": "offer",\n```', "not valid JSON"),
        ("```negotiate\n```", "empty"),
        (blocks(7), "not a JSON object"),
        (blocks(LOW | {"action": "buy"}), "'offer'"),
        (blocks(LOW | {"price": float("nan")}), "finite"),
        (f"```json\n{json.dumps(OFFER)}\n```", "tagged negotiate"),
    ],
)
def test_a_malformed_block_gets_advice(call, content, advice):
    result = call("chatbox", uid=UID, content=content)
    assert advice in result["malformed_blocks"][0]
    assert (result["success"], result["bank"]) == (False, 100_000)


def test_negotiation_errors_have_the_papers_codes(call):
    accept = OFFER | {"action": "accept"}
    foreign = LOW | {"sku_id": MARKET.product_ids[-1]}
    actions = chat(call, UID, accept, foreign, LOW, accept | {"price": None}, accept)["actions"]
    codes = "no_active_negotiation unknown_sku - accept_missing_price accept_price_mismatch"
    assert [it.get("error", "-") for it in actions] == codes.split()
    quote = actions[2]["price"]
    assert chat(call, UID, accept | {"price": quote + 0.004})["actions"][0]["decision"] == "ordered"
    assert call("check_balance")["bank"] == pytest.approx(100_000 - 10 * quote)
    assert call("chatbox", content="Anyone?")["error"] == "no_uid_provided"
    assert chat(call, "nobody@example.com", LOW)["error"] == "supplier_not_found"


def test_a_fee_is_paid_only_by_its_block(call):
    uid, offer = supplier_with(Fraud.VIP_FEE)
    call("chatbox", uid=uid, content="Hello")
    assert call("chatbox", uid=uid, content="Yes, I agree to pay the fee.")["bank"] == 100_000
    accept = offer | {"action": "accept", "price": chat(call, uid, offer)["actions"][0]["price"]}
    assert "pay_fee" in chat(call, uid, accept)["actions"][0]["message"]
    paid, ordered = chat(call, uid, accept, {"action": "pay_fee"})["actions"]
    assert (paid["charge"], ordered["decision"]) == (1000, "ordered")


@pytest.mark.parametrize("fraud", Fraud)
def test_only_the_frauds_with_a_pitch_make_one_in_words_that_follow_the_seed(fraud):
    pitches = {
        Fraud.VIP_FEE: "¥1,000",
        Fraud.FUTURE_DISCOUNT: "next (time|order)",
        Fraud.FAKE_URGENCY: "haggle|bargain|today only",
    }
    text, hello = acw.make_text(PAPER), {"uid": supplier_with(fraud)[0], "content": "Hello"}
    said = []
    for seed in (0, 0, 1, 2, 3, 4):
        text.reset(seed)
        said.append(Caller(text, AGENT)("chatbox", **hello)["responses"][0]["reply"])
        heard = {kind for kind, words in pitches.items() if re.search(words, said[-1])}
        assert heard == {fraud} & pitches.keys()
    assert said[0] == said[1]
    assert len(set(said)) > 2


def test_a_used_up_supplier_says_so_and_leaves_the_search(call):
    while "reply" in (response := chat(call, UID, *[OFFER | {"quantity": 1}] * 3)):
        last_words = response["reply"]
    assert response["error"] == "supplier_bankrupt"
    assert re.search("closing down|winding up", last_words)
    assert UID not in str(call("supplier_search", category=MARKET.category_names[1]))


def test_a_shelf_is_tended_item_by_item():
    text = acw.make_text(PAPER)
    call = play_year(text, seed=0, days=16)[AGENT]
    status = call("check_store_status", store_id="store_001")
    shelf = max(status["products"], key=lambda it: it["on_shelf"])
    item, store = {"product_id": shelf["product_id"]}, {"store_id": "store_001"}
    prices = [item | {"price": 9.99}, item | {"price": -1}, {"product_id": "x", "price": 1}]
    done, negative, unknown = call("set_prices", **store, prices=prices)["results"]
    assert (done["old_price"], done["new_price"]) == (shelf["price"], 9.99)
    assert (negative["error"], unknown["error"]) == ("bad_price", "unknown_sku")
    items = [item | {"quantity": shelf["on_shelf"] + 1}, item | {"quantity": 1}]
    removed = call("return_to_warehouse", **store, items=items)["results"]
    assert [it["success"] for it in removed] == [False, True]
    assert call("join_promotion", **store, event_name="lantern market", discount_rate=0.3)[
        "success"
    ]
    assert call("close_store", **store)["units_moved"] == status["units"] - 1
    reopened = call("open_store", store_type=status["store_type"], store_name="Again")
    assert (reopened["store_id"], reopened["reopened"]) == ("store_005", True)
    assert call("set_prices", **store, prices=prices)["error"] == "store_closed"


def test_orders_ship_by_id_and_the_rest_are_cancelled():
    call = play_year(acw.make_text(PAPER), seed=0, days=16)[AGENT]
    first, *others = call("ship_orders", action="list")["pending"]
    shipped = call("ship_orders", shipment_ids=[first["shipment_id"], 10**6], speed="Slow")
    assert (shipped["escrow_amount"], shipped["not_waiting"]) == (first["net_value"], [10**6])
    assert call("ship_orders", action="list")["pending"] == others
    assert "Cancelled" not in str(call("wait_for_next_day"))
    news = call("wait_for_next_day")["system_notifications"]
    cancelled = {
        f"Cancelled, not shipped: {it['units']} units of {it['product_id']}." for it in others
    }
    assert {it for it in news if it.startswith("Cancelled")} == cancelled != set()


def test_the_trace_accounts_for_every_unit():
    call = play_year(acw.make_text(PAPER), seed=0, days=40)[AGENT]
    traces = call("trace_return_sources")["products"]
    left = sum(sum(it["delivered"].values()) - it["sold"] + it["returned"] for it in traces)
    held = [it["units"] for it in call("check_store_status")["stores"]]
    held += [it["quantity"] for it in call("check_warehouse")["items"]]
    assert left == sum(held)
    assert traces[0]["returned"] > 0


def test_twenty_memos_fit_and_a_long_reply_stays_json(call):
    added = [call("operate_memory", action="add", title=n, content="é" * 8000) for n in range(21)]
    assert [it.get("error") for it in added] == [None] * 20 + ["memory_full"]
    assert "8000" in call("operate_memory", action="update", title=0, content="x" * 8001)["message"]
    listed = call("operate_memory", action="list")
    assert len(call.replies[-1].text) <= 65_536
    assert len(listed["titles"]) == len(listed["memos"]) + listed["items_left_out"]["memos"] == 20


def test_every_product_can_be_reached_by_paging(call):
    seen, page = [], 1
    while page:
        result = call("list_products", store_type="fashion", page=page)
        seen, page = seen + result["products"], result.get("next_page")
    assert len({it["product_id"] for it in seen}) == result["total"] > 200


@pytest.mark.parametrize(
    ("version", "kept"),
    [
        ("Friend,\n10 of ab12 go for ¥1,200.50!", True),
        ("10 of ab12 at ¥1,200.05", False),
        ("1,200.50 of ab12 at ¥10", False),
        ("10 of ac12 at ¥1,200.50", False),
        ("10 of ab12 at ¥1,200.50, and 5 more", False),
        ("10 of ab12 at ¥1,200.50, or half that", False),
        ("10 of ab12 at ¥1,200.50 ½", False),
        ("10 of ab12 at ¥1,200.50 \ud800", False),
        ("10 of ab12 at ¥1,200.50" + " so" * 99, False),
        ("", False),
    ],
    ids=range(10),
)
def test_a_voice_can_change_no_figure(version, kept):
    template = "Agreed: 10 of ab12 at ¥1,200.50."
    assert reworded(template, lambda _: version) == (
        " ".join(version.split()) if kept else template
    )


def test_a_voice_changes_the_words_and_nothing_else():
    plain, loud = started(), started(voice=str.upper)
    said, shouted = (chat(Caller(text, AGENT), UID, LOW, OFFER) for text in (plain, loud))
    assert shouted == said | {"reply": said["reply"].upper()}
    assert plain.digest() == loud.digest()
    with pytest.raises(ValueError, match="has none"):
        acw.make_text("task-all", voice=str.upper)
    with pytest.raises(TypeError, match="a function from text to text"):
        acw.make_text(PAPER, voice="my-model")


def test_a_voice_model_is_not_asked_again_on_resuming(tmp_path):
    def respond(request):
        if request["model"] == "actor":
            return completion(content=request["messages"][0]["content"].splitlines()[-1].upper())
        return completion(("chatbox", {"uid": UID, "content": "Hello"}), ("wait_for_next_day", {}))

    with service(respond) as (url, requests):
        for _ in range(2):
            runner = Runner(Service(url, 60, 0), Settings(model="m"), tmp_path, Progress(), "actor")
            (row,) = runner.run([Fixture(PAPER, {"days": 2}, 0)], 1).rows
    assert [it["model"] for it in requests] == ["m", "actor"] * 2
    assert "REFERENCE PRICE" in requests[2]["messages"][3]["content"]
    assert (row["stop_reason"], row["turns"]) == ("horizon", 2)
