"""How much a language model reads for each decision, in characters.

Scripted agents play with one call a turn, through the model runner's own window and eviction.
"""

import json
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from statistics import median
from typing import Any

import acworld_env as acw
from acworld_env.llm.answers import Answer, ToolCall
from acworld_env.llm.player import Player, Settings
from acworld_env.scenarios import parts_of
from acworld_env.scenarios.tasks.policies import reference_plan
from acworld_env.scenarios.trade.view import WAIT, Intent, TradeView
from acworld_env.text.dialect import Reply
from acworld_env.text.env import TextEnv
from acworld_kernels.trade.codes import Do
from tests.text.shopkeeper import play_year
from tests.text.trader import play_by_text

MARKET_HABITS = (Do.PAY, Do.SHIP, Do.ACCEPT, Do.SEARCH, Do.READ, Do.OFFER)


class Meter(TextEnv):
    """Shows every turn to a runner's player, and measures the request that it would send."""

    def __init__(self, env_id: str) -> None:
        env = acw.make(env_id)
        super().__init__(env, parts_of(env.scenario).dialect(env, None))
        self.new: list[int] = []
        self.first: list[int] = []
        self.whole: list[int] = []

    def reset(self, seed: Any = None, options: Any = None) -> dict[str, str]:
        briefs, settings = super().reset(seed, options), Settings(model="scripted")
        self._players = {
            agent: Player(settings, agent, briefs[agent], self.tools(agent)) for agent in briefs
        }
        self._unread = {agent: len(brief) for agent, brief in briefs.items()}
        return briefs

    def step(self, calls: Any) -> dict[str, list[Reply]]:
        replies = super().step(calls)
        for agent, ((name, arguments),) in calls.items():
            call = ToolCall(id="call_0", name=name, arguments=json.dumps(arguments))
            self._players[agent].decide(partial(self._measure, call))
            self._players[agent].hear(replies[agent])
            self.new.append(self._unread[agent])
            self._unread[agent] = len(replies[agent][0].text)
        return replies

    def _measure(self, call: ToolCall, model: str, messages: Any, request: Any, _: int) -> Answer:
        self.whole.append(len(json.dumps([messages, request], ensure_ascii=False)))
        if not any(message["role"] == "assistant" for message in messages):
            self.first.append(self.whole[-1])
        return Answer(calls=[call])


def market_plan(view: TradeView) -> Iterator[Intent]:
    """Look round, offer a tenth under the list price, take any offer, and follow it through."""
    done: set[tuple[Do, int]] = set()
    while True:
        if view.steps_left == 1:
            done.clear()
        options = {
            intent.verb: intent
            for card in view.cards()
            for intent in view.options(card)
            if (intent.verb, card.slot) not in done
        }
        intent = next((options[verb] for verb in MARKET_HABITS if verb in options), WAIT)
        if intent.card:
            done.add((intent.verb, intent.card.slot))
        if intent.verb == Do.OFFER:
            intent = replace(intent, quantity=1, amount=intent.card.amount * 9 // 10)
        yield intent


def trade(env_id: str, plan: Callable[[TradeView], Iterator[Intent]], episodes: int) -> Meter:
    meter, scenario = Meter(env_id), acw.make(env_id).scenario
    for seed in range(episodes):
        play_by_text(meter, scenario, plan, seed)
    return meter


def year(env_id: str) -> Meter:
    meter = Meter(env_id)
    play_year(meter, seed=0)
    return meter


def main() -> None:
    runs = {
        "task-all": partial(trade, plan=reference_plan, episodes=100),
        "market-5x5": partial(trade, plan=market_plan, episodes=1),
        "ecom-365-paper": year,
    }
    print("| Id | Decisions | New text, median | Mean | First prompt | Whole prompt, median |")
    print("|---" * 6 + "|")
    for env_id, play in runs.items():
        meter = play(env_id)
        count, mean = len(meter.new), sum(meter.new) / len(meter.new)
        figures = count, median(meter.new), mean, median(meter.first), median(meter.whole)
        print(
            f"| `{env_id}` | " + " | ".join(f"{figure:,.0f}" for figure in figures) + " |",
            flush=True,
        )
    assets = meter.results()["merchant_0"].metrics["final_assets"]
    print(f"\nThe year's merchant ended with ¥{assets:,.0f}.")


if __name__ == "__main__":
    main()
