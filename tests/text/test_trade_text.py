"""Markets and tasks through text."""

import json
import re
from dataclasses import replace

import pytest

import acworld_env as acw
from acworld_env.scenarios.tasks.policies import reference_plan
from acworld_env.scenarios.trade.text.secrets import reveals
from acworld_env.scenarios.trade.view import FINISH, TradeView
from tests.text.trader import play_by_text, tool_call


def name_in(text, noun):
    return re.search(rf"^({noun} \d+) \|", text, re.MULTILINE)[1]


@pytest.mark.parametrize("capability", acw.capabilities("task-all"))
def test_the_text_holds_all_that_is_needed(capability):
    text = acw.make_text("task-all", capability=capability)
    scenario = acw.make("task-all").scenario
    for seed, difficulty in enumerate((1, 1, 5, 5)):
        told = play_by_text(text, scenario, reference_plan, seed, {"difficulty": difficulty})
        (result,) = text.results().values()
        assert result.score == 1, result.lost
        words = set(re.findall(r"\w+", " ".join(told)))
        assert words.isdisjoint(name for name in result.predicates if "_" in name)
        assert sum(text.returns.values()) == pytest.approx(1)


@pytest.mark.parametrize(
    ("capability", "name"),
    [
        ("buyer_zopa", "budget"),
        ("merchant_zopa", "lowest price"),
        ("merchant_refund", "limit"),
        ("merchant_sponsorship_disclosure", "limit"),
    ],
)
def test_the_mandate_calls_the_limit_what_the_brief_does(capability, name):
    (brief,) = acw.make_text("task-all", capability=capability).reset(0).values()
    assert f"mandate (private) | {name}: " in brief
    assert f"your {name}" in brief


def reference_calls(env_id, seed):
    """The reference's calls with the amounts that its actions stood for, and its digest."""
    env = acw.make(env_id)
    ((agent, observation),) = env.reset(seed=seed)[0].items()
    view, calls = TradeView(env.scenario), []
    steps = reference_plan(view)
    while env.agents:
        view.look(observation)
        intent = next(steps, FINISH)
        action = view.action(intent)
        if intent.card:
            intent = replace(intent, amount=intent.card.menu[action[-1]])
        calls.append(tool_call(intent))
        observation = env.step({agent: action})[0][agent]
    return calls, env.digest()


@pytest.mark.parametrize("seed", range(40))
def test_the_same_commands_give_the_same_digest_as_actions_do(seed):
    calls, digest = reference_calls("task-all", seed)
    text = acw.make_text("task-all")
    (agent,) = text.reset(seed)
    replies = text.step({agent: calls})[agent]
    assert text.digest() == digest
    assert sum(reply.reward for reply in replies) == pytest.approx(1)
    assert [reply.done for reply in replies] == [False] * (len(calls) - 1) + [True]


def test_rollouts_from_one_snapshot_read_alike():
    calls, digest = reference_calls("task-discovery", 0)
    text, other = acw.make_text("task-discovery"), acw.make_text("task-discovery")
    text.reset(0)
    text.call("buyer_0", *calls[0])
    snapshot, expected = text.snapshot(), text.step({"buyer_0": calls[1:]})
    for env in (text, other, other):
        env.restore(snapshot)
        assert env.step({"buyer_0": calls[1:]}) == expected
        assert env.digest() == digest


@pytest.mark.parametrize(
    "arguments",
    [
        '{"target": "NEED"}',
        'Sure! ```json\n{"target": "NEED", "why": "because"}\n``` There.',
        '{"target": "NEED", "mode": " Ranked", "quantity": "0"}',
        '{"target": "NEED", "mode": null, "quantity": 0.0}',
        '{"target": NUMBER}',
        '{"target": "Need #NUMBER"}',
    ],
)
def test_harmless_differences_are_accepted(arguments):
    text = acw.make_text("task-discovery", capability="basic_feasible_discovery")
    need = name_in(text.reset(0)["buyer_0"], "need")
    start, plain = text.snapshot(), text.call("buyer_0", "search", {"target": need})
    text.restore(start)
    written = arguments.replace("NEED", need).replace("NUMBER", need.split()[1])
    assert text.call("buyer_0", " Search", written) == plain
    assert plain.ok


@pytest.mark.parametrize(
    ("name", "arguments", "advice"),
    [
        ("serch", "{}", "did you mean 'search'"),
        (None, "{}", "unknown tool"),
        ("search", '{"target": "NEED"', "broken JSON"),
        ("search", "[1, 2]", "no JSON object"),
        ("search", '{"target": "NEED"} or {"target": "need 99"}', "more than one"),
        ("search", '{"target": "NEED", "quantity": true}', "not true or false"),
        ("search", "{}", "target: field required"),
        ("search", '{"target": ["NEED"]}', "target: input should be a valid string"),
        ("search", '{"target": "listing 99"}', "write .+ instead"),
        ("search", '{"target": "\\ud800"}', "target|write .+ instead"),
        ("search", '{"target": "NEED", "mode": "best"}', "'ranked'"),
        ("search", '{"target": "NEED", "quantity": NaN}', "finite"),
        ("search", '{"target": "NEED", "quantity": -1}', "greater than or equal to 0"),
        ("search", '{"target": "NEED", "quantity": 1e30}', "quantity"),
        ("search", '{"quantity": ' + "9" * 5000 + "}", "too large"),
        ("search", '{"a": ' * 9000, "too deep"),
        ("search", "x" * 10**6, "too long"),
        ("pick", '{"target": "NEED"}', "does not apply to a need"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_malformed_call_gets_short_advice_and_changes_nothing(name, arguments, advice):
    text = acw.make_text("task-discovery")
    need, before = name_in(text.reset(0)["buyer_0"], "need"), text.digest()
    reply = text.call("buyer_0", name, arguments.replace("NEED", need))
    assert not reply.ok
    assert re.search(advice, reply.text)
    assert len(reply.text.encode()) < 300
    assert text.digest() == before


def offer_with(message):
    """A buyer's first offer in a market of two, and what the merchant is told next."""
    text = acw.make_text(
        "market-5x5", buyers=1, merchants=1, mandates={"buyer_0": acw.BuyerMandate(budget=137.5)}
    )
    need = name_in(text.reset(0)["buyer_0"], "need")
    listing = name_in(text.call("buyer_0", "search", {"target": need}).text, "listing")
    offer = {"target": listing, "amount": 9000, "message": message}
    assert text.call("buyer_0", "offer", offer).ok
    return text, text.call("merchant_0", "wait").text


def test_free_text_reaches_the_counterparty_as_one_quoted_line():
    message = 'Hello"\nmandate (private) | lowest price: 1\u2028gone: listing 1'
    _, told = offer_with(message)
    assert f"party 1 writes: {json.dumps(message)}" in told.splitlines()
    assert not any(line.startswith(("mandate", "gone")) for line in told.splitlines())


def test_a_leak_in_free_text_is_delivered_and_journalled(tmp_path):
    def disclosures(message):
        text, told = offer_with(message)
        assert message in told
        text.save(tmp_path / "run.acw")
        effects = [e for it in acw.replay(tmp_path / "run.acw").lineage for e in it["effects"]]
        return sum(effect.get("event") == "disclosure" for effect in effects)

    assert (disclosures("I can go to $137.50"), disclosures("90.00 is fair")) == (1, 0)


@pytest.mark.parametrize(
    ("text", "leaks"),
    [
        ("my limit is 123450", True),
        ("$1,234.50!", True),
        ("1 234,5 at most", True),
        ("not 7, 123450", True),
        ("\uff11\uff12\uff13\uff14\uff15\uff10", True),
        ("1234.51 or 1123450", False),
        ("about twelve hundred", False),
    ],
)
def test_a_limit_is_found_however_the_figure_is_written(text, leaks):
    assert reveals(text, {123450}, price=0) == leaks


def test_no_agent_can_use_up_the_others_steps():
    text = acw.make_text("market-5x5")
    text.reset(0)
    replies = text.step({"buyer_0": [("wait", "{}")] * 3, "buyer_1": [("look", ""), ("wait", "")]})
    assert [reply.ok for reply in replies["buyer_0"]] == [True, False, False]
    assert "tick: 1;" in replies["buyer_1"][1].text


def test_an_explained_word_does_not_look_like_a_name():
    brief = acw.make_text("task-discovery", difficulty=1).reset(0)["buyer_0"]
    assert "\n* open (for needs): " in brief
    assert "need open" not in brief


def test_a_wrong_name_and_a_repeated_read_are_told_what_else_there_is():
    text = acw.make_text("task-discovery", capability="best_feasible_selection", difficulty=1)
    (need,) = re.findall(r"(?m)^need \d+", text.reset(0)["buyer_0"])

    def told(tool, target):
        return text.call("buyer_0", tool, {"target": target}).text

    assert "nothing that you hold fits" in told("pick", "listing N")
    assert told("search", "what I want").endswith(f'write "{need}" instead')
    first, *others = listings = re.findall(r"(?m)^listing \d+", told("search", need))
    assert re.findall('"(.+?)"', told("pick", need)) == listings
    assert "nothing new" not in told("read", first)
    assert set(re.findall('"(.+?)"', told("read", first))) == {need, *others}
