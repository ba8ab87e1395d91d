"""A seeded fuzz of tool calls at the size limit, which looks for a slow one.

Each call is timed in CPU seconds, in a world under way, and counts with the best of three tries.
"""

import json
import random
import sys
import time
from collections.abc import Iterator, Mapping
from typing import Any

import acworld_env as acw
from acworld_env.scenarios.tasks.policies import reference_plan
from acworld_env.scenarios.trade.text.tools import MAX_MESSAGE
from acworld_env.scenarios.year.text.blocks import MAX_ACTIONS
from acworld_env.scenarios.year.text.chat import KEPT_CHARACTERS, KEPT_MESSAGES
from acworld_env.text.env import TextEnv
from acworld_env.text.tools import MAX_CHARACTERS, MAX_ITEMS
from tests.text.babbler import Babbler
from tests.text.shopkeeper import Caller, blocks
from tests.text.test_fuzz import OPTIONS, warmed_up
from tests.text.trader import TextView, tool_call

Written = tuple[str, str]

LIMIT_MS = 50
HAGGLE = "task-negotiation"
CALLS_A_TOOL = 60
ROOM = MAX_CHARACTERS - 300
"""For the one large argument."""

PIECES = (
    *"-_a109,.'`[{]}\\\"éßﷺ½¥%@;",
    *(" ", "\n", "\t", "1,", "1 ", "a ", "a1", "1.", '{"', '{"a":', "[1],", "{},", "```"),
    *("```negotiate", "```negotiate 1```", "```negotiate x", '"action"', "listing ", "a@b.c,"),
)


def _size(value: object) -> int:
    return len(json.dumps(value, ensure_ascii=False))


def _long_text(dice: random.Random, room: int) -> str:
    """Runs of one or two pieces, which a pattern that backtracks is slowest to refuse."""
    head, tail = dice.choice(("", "", "```negotiate\n", "listing")), dice.choice(PIECES)
    pieces = dice.sample(PIECES, dice.randint(1, 2))
    runs = (piece * ((room - 40) // len(pieces) // (_size(piece) - 2)) for piece in pieces)
    return head + "".join(runs) + tail


def _large(dice: random.Random, babbler: Babbler, key: str, schema: Mapping[str, Any]) -> Any:
    """As much as is allowed, or as fits: of junk, or of items that really get played."""
    if schema.get("type") == "array" and dice.random() < 0.8:
        items = [babbler.value(key, schema["items"]) for _ in range(MAX_ITEMS)]
        items = dice.choice((items, items[:100], items[:1] * MAX_ITEMS, [{}] * 16_000))
        while _size(items) > ROOM:
            items = items[: len(items) * 19 // 20]
        return items
    if key == "content" and (skus := babbler.heard["product_id"]) and dice.random() < 0.3:
        offers = (
            {"action": "offer", "sku_id": sku, "price": 1} for sku in dice.choices(skus, k=100)
        )
        return blocks(*offers)
    return _long_text(dice, dice.choice((ROOM, max(50, schema.get("maxLength", ROOM)))))


def large_calls(babbler: Babbler, tool: Mapping[str, Any]) -> Iterator[Written]:
    dice, name, schema = babbler.dice, tool["name"], tool["parameters"]
    yield _long_text(dice, ROOM), "{}"
    yield name, _long_text(dice, ROOM)
    for key in dice.choices(list(schema["properties"]) or ["extra"], k=CALLS_A_TOOL):
        usual = babbler.value("", schema)
        large = {key: _large(dice, babbler, key, schema["properties"].get(key, {}))}
        yield (
            name,
            json.dumps((usual if isinstance(usual, dict) else {}) | large, ensure_ascii=False),
        )


def busiest_calls(text: TextEnv, agent: str) -> Iterator[Written]:
    """A merchant's sound calls that ask for the most work, which chance would seldom write."""
    call = Caller(text, agent)
    suppliers = call("supplier_search")["suppliers"][:MAX_ACTIONS]
    emails = [supplier["email"] for supplier in suppliers]
    for _ in range(KEPT_MESSAGES // 2):
        call("chatbox", uids=emails, content="é" * KEPT_CHARACTERS)
    products = call("list_products", category=suppliers[0]["categories"][0])["products"]
    offers = [{"action": "offer", "sku_id": row["product_id"], "price": 0.01} for row in products]
    fullest = max(call("check_store_status")["stores"], key=lambda row: row["sku_count"])
    store = {"store_id": fullest["store_id"]}
    shelf = call("check_store_status", **store)["products"]
    assert shelf
    items = [{"product_id": row["product_id"], "price": 99, "quantity": 1} for row in shelf]
    items = (items * MAX_ITEMS)[:MAX_ITEMS]
    for name, arguments in [
        ("chatbox", {"uids": emails, "content": "é" * 60_000, "history_count": KEPT_MESSAGES}),
        ("chatbox", {"uids": emails, "content": blocks(offers[0]), "history_count": KEPT_MESSAGES}),
        ("chatbox", {"uid": emails[0], "content": blocks(*(offers * MAX_ACTIONS)[:MAX_ACTIONS])}),
        ("set_prices", store | {"prices": items}),
        ("return_to_warehouse", store | {"items": items}),
        ("ship_orders", {"shipment_ids": list(range(MAX_ITEMS))}),
        ("supplier_search", {"product_name": "no such words"}),
    ]:
        yield name, json.dumps(arguments, ensure_ascii=False, separators=(",", ":"))


def wordiest_calls(text: TextEnv) -> Iterator[tuple[float, Written]]:
    """A sound call with each piece as its whole message, which is searched for a leak."""
    view = TextView(acw.make(HAGGLE).scenario, text.reset(seed=0)["buyer_0"])
    schemas = {tool["function"]["name"]: tool["function"] for tool in text.tools("buyer_0")}
    for name, arguments in map(tool_call, reference_plan(view)):
        if "message" in schemas[name]["parameters"]["properties"]:
            break
        view.hear(text.call("buyer_0", name, arguments).text)
    worded = (arguments | {"message": (piece * MAX_MESSAGE)[:MAX_MESSAGE]} for piece in PIECES)
    calls = [(name, json.dumps(each, ensure_ascii=False)) for each in worded]
    yield from _timed(text, "buyer_0", calls)
    assert text.call("buyer_0", *calls[0]).ok


def milliseconds(text: TextEnv, agent: str, call: Written) -> float:
    began = time.thread_time()
    text.call(agent, *call)
    return 1000 * (time.thread_time() - began)


def _timed(text: TextEnv, agent: str, calls: list[Written]) -> Iterator[tuple[float, Written]]:
    start = text.snapshot()
    for call in calls:
        tries: list[float] = []
        while len(tries) < 3 and min(tries, default=LIMIT_MS) > LIMIT_MS / 5:
            tries.append(milliseconds(text, agent, call))
            text.restore(start)
        yield min(tries), call


def timings(env_id: str, seed: int) -> Iterator[tuple[float, Written]]:
    if env_id == HAGGLE:
        yield from wordiest_calls(acw.make_text(env_id, role="buyer"))
        return
    text = acw.make_text(env_id, **OPTIONS[env_id])
    babblers = warmed_up(text, seed)
    for agent in {name.split("_")[0]: name for name in babblers}.values():
        tools = [tool["function"] for tool in text.tools(agent)]
        calls = [call for tool in tools for call in large_calls(babblers[agent], tool)]
        yield from _timed(text, agent, calls)
    if env_id.startswith("ecom") and len(babblers) == 1:
        yield from _timed(text, agent, list(busiest_calls(text, agent)))


def main() -> None:
    print("| Id | Calls | Median, ms | Slowest, ms | Its tool |\n" + "|---" * 5 + "|")
    slow = 0
    for env_id in sys.argv[1:] or [*OPTIONS, HAGGLE]:
        timed = sorted(timings(env_id, seed=0))
        (worst, (name, _)), median = timed[-1], timed[len(timed) // 2][0]
        print(f"| `{env_id}` | {len(timed):,} | {median:.1f} | {worst:.0f} | `{name[:24]}` |")
        for taken, (name, arguments) in timed:
            if taken > LIMIT_MS:
                slow += 1
                print(f"{taken:.0f} ms: {name[:24]} {arguments[:120]!r}", file=sys.stderr)
    sys.exit(f"{slow} calls took over {LIMIT_MS} ms" if slow else 0)


if __name__ == "__main__":
    main()
