"""What keeps prompts short: a family's own tools, and no turns on which a seat can only wait."""

import json

import pytest

import acworld_env as acw
from acworld_env.scenarios.tasks.policies import reference_plan
from acworld_env.scenarios.trade.view import FINISH, WAIT, Intent
from acworld_kernels.trade.codes import Do, Noun
from acworld_tasks.capabilities.families import FAMILIES
from tests.text.trader import TextView, play_by_text, tool_call


def listed(text, agent):
    return {tool["function"]["name"]: tool["function"] for tool in text.tools(agent)}


@pytest.mark.parametrize("family", FAMILIES)
def test_a_family_lists_the_same_few_tools_for_every_task_and_they_suffice(family):
    text, scenario, by_side = acw.make_text("task-all"), acw.make("task-all").scenario, {}
    for seed, capability in enumerate(FAMILIES[family].capabilities):

        def checked(view):
            tools = listed(text, "trader_0")
            assert by_side.setdefault(view.side, tools) == tools
            assert len(json.dumps(text.tools("trader_0"))) < 4_500
            for intent in reference_plan(view):
                name, arguments = tool_call(intent)
                if intent.card:
                    target = tools[name]["parameters"]["properties"]["target"]
                    assert arguments["target"].split()[0] in target["description"]
                yield intent

        play_by_text(text, scenario, checked, seed, {"capability": capability.name})


def test_a_seat_with_a_fixed_side_keeps_its_list_and_can_call_tools_that_are_not_on_it():
    text = acw.make_text("task-negotiation", role="buyer")
    before = listed(text, "buyer_0")
    need = next(line for line in text.reset(0)["buyer_0"].splitlines() if line.startswith("need"))
    assert listed(text, "buyer_0") == before
    assert "search" not in before
    assert text.call("buyer_0", "search", {"target": need.partition(" |")[0]}).ok


def buy_or_ship(view):
    while True:
        needs = [need for need in view.cards(Noun.NEED) if need.turn]
        if needs:
            yield Intent(Do.SEARCH, needs[0])
            for listing in [card for card in view.cards(Noun.LISTING) if card.quantity][:1]:
                yield Intent(Do.PICK, listing, quantity=1)
                yield Intent(Do.LOCK, *view.cards(Noun.CART))
                yield Intent(Do.PAY, *view.cards(Noun.CART))
        yield next((Intent(Do.SHIP, card) for card in view.cards(Noun.ORDER) if card.turn), WAIT)


def test_skipping_idle_turns_changes_nothing_in_a_market():
    options = {"buyers": 2, "merchants": 2, "periods": 2, "period_steps": 32}
    text, scenario = acw.make_text("market-5x5", **options), acw.make("market-5x5").scenario

    def decisions(seats):
        views = {agent: TextView(scenario, brief) for agent, brief in text.reset(0).items()}
        plans, count = {agent: buy_or_ship(view) for agent, view in views.items()}, 0
        while text.agents:
            calls = {agent: [tool_call(next(plans[agent], FINISH))] for agent in seats()}
            for agent, (reply,) in text.step(calls).items():
                views[agent].hear(reply.text)
                count += 1
        return count, text.digest()

    (everyone, digest), (due, same) = decisions(lambda: text.agents), decisions(lambda: text.due)
    assert same == digest
    assert due < 0.75 * everyone
