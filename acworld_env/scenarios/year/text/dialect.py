"""Playing the year by tool calls: the turn, the clock and the night."""

from collections import deque
from collections.abc import Mapping
from typing import Annotated, Any, cast

import numpy as np
from pydantic import ConfigDict, SkipValidation

from acworld_env.core.env import CommerceEnv
from acworld_env.scenarios.year.text import (
    briefs,
    chat,
    memos,
    research,
    shipping,
    shopping,
    stock,
    stores,
)
from acworld_env.scenarios.year.text.context import (
    NightfallError,
    Result,
    ToolContext,
    YearTool,
    attempt,
    tool,
)
from acworld_env.scenarios.year.text.handover import inherit_records
from acworld_env.scenarios.year.text.names import RefusalError, directory_of, refusal, time_of, yuan
from acworld_env.scenarios.year.text.news import Notifier, balance_reminder
from acworld_env.scenarios.year.text.notebook import Notebook
from acworld_env.scenarios.year.text.replies import MAX_REPLY, reply_text
from acworld_env.text.dialect import Dialect, Reply, Turn, Voice
from acworld_env.text.tools import Arguments, Call, CallError
from acworld_kernels.reasons import Reason
from acworld_kernels.year.clock import MINUTES, day_is_over
from acworld_kernels.year.codes import Do
from acworld_kernels.year.tables import YearWorld, is_merchant
from acworld_tasks.economy import ends_of
from acworld_tasks.trade.dice import Dice
from acworld_tasks.year.market import Market
from acworld_tasks.year.scenario import YearScenario


class Waiting(Arguments):
    # Some services refuse two identical calls in a row, so the schema asks for what is not read.
    model_config = ConfigDict(json_schema_extra={"required": ["current_day"]})

    current_day: Annotated[str | None, SkipValidation] = None
    """Today's date, as YYYY-MM-DD."""


@tool(Do.END_DAY, Waiting)
def wait_for_next_day(context: ToolContext, _: Waiting) -> Result:
    """End today's work, and go on at 08:00 tomorrow."""
    context.send(Do.END_DAY)
    return {}


def _tools_for(world: YearWorld, merchant: bool) -> dict[str, YearTool]:
    tools = [*shopping.TOOLS, memos.BUYERS_MEMORY]
    if merchant:
        tools = [*research.TOOLS, chat.chatbox, *stores.TOOLS, *shipping.TOOLS, *stock.TOOLS]
        tools += [stores.clear_stock] if world.rules.salvage else []
        tools += [stores.set_terms] if world.rules.buyers else []
        tools.append(memos.MERCHANTS_MEMORY)
    return {entry.name: entry for entry in (*tools, wait_for_next_day, briefs.guide)}


class _Batch:
    """One agent's calls in one turn. A wait runs last, and only if no night has passed."""

    def __init__(self, turn: Turn) -> None:
        waits = [isinstance(call, Call) and call.tool == wait_for_next_day.name for call in turn]
        self.calls, self.results = turn, [Result() for _ in turn]
        self.waits = [place for place, waiting in enumerate(waits) if waiting]
        self.queue = deque(place for place, waiting in enumerate(waits) if not waiting)
        self.queue += self.waits[:1]


class YearDialect(Dialect):
    memory: dict[int, Notebook]
    """By actor."""

    def __init__(self, env: CommerceEnv, voice: Voice | None) -> None:
        super().__init__(env)
        self.voice, self._scenario = voice, cast(YearScenario, env.scenario)
        if self._scenario.options.days_per_step != 1:
            raise ValueError("text is played day by day; leave days_per_step at 1")
        self._world: YearWorld = self.game.world
        self._tools = {merchant: _tools_for(self._world, merchant) for merchant in (True, False)}

    @property
    def _market(self) -> Market:
        """The current episode's."""
        return self._scenario.market_of(self._world)

    def tools(self, agent: str) -> Mapping[str, YearTool]:
        return self._tools[is_merchant(self._world, self._actors[agent])]

    def settings(self) -> dict[str, Any]:
        least_cash, _ = ends_of(self._scenario.options.economy.starting_cash)
        started = self.game.started
        return {
            "max_day": self._world.rules.days,
            "initial_balance": yuan(self._world.economy.starting_cash) if started else least_cash,
            "daily_fee": 0,
            "max_tool_response_chars": MAX_REPLY,
        }

    def begin(self) -> dict[str, str]:
        self.memory = {actor: Notebook() for actor in self._actors.values()}
        if self._world.rules.start_day:
            inherit_records([self._context(agent) for agent in self.env.agents])
        return {agent: briefs.brief(self._context(agent)) for agent in self.env.agents}

    def due(self) -> list[str]:
        clocks = self._world.clocks
        return [agent for agent in self.env.agents if not day_is_over(clocks[self._actors[agent]])]

    def retire(self, agent: str) -> None:
        self._context(agent).send(Do.FINISH)
        self._collect(self.env.settle())
        if self.env.agents and not self.due():
            self._night()

    def play(self, turns: Mapping[str, Turn]) -> dict[str, list[Reply]]:
        """Night falls once every text agent's day is over. Until then, a call past 18:00 fails."""
        today, batches = self._world.header.time, {agent: _Batch(turns[agent]) for agent in turns}
        header = self._world.header
        order = Dice(header.event_key, header.sequence).shuffled(sorted(turns))
        while True:
            for agent in order:
                self._work(agent, batches[agent], slept=self._world.header.time > today)
            if self.due() or not self.env.agents:
                return {agent: self._replies(agent, batches[agent], today) for agent in turns}
            self._night()

    def _work(self, agent: str, batch: _Batch, slept: bool) -> None:
        """Run calls until the batch or the day ends."""
        while batch.queue and agent in self.env.agents:
            place = batch.queue[0]
            if not (slept and place in batch.waits):
                try:
                    batch.results[place] = self._answer(agent, batch.calls[place])
                except NightfallError:
                    return
            batch.queue.popleft()

    def _answer(self, agent: str, call: Call | CallError) -> Result:
        context, named = self._context(agent), self.tools(agent).get(call.tool)
        if isinstance(call, CallError):
            result = RefusalError("bad_call", str(call)).result
        else:
            result = attempt(self.tools(agent)[call.tool].answer, context, call.arguments)
        if named and named.verb in MINUTES:
            context.spend_time(named.verb)
        context.notebook.key += context.paid
        return result | self._now(agent)

    def _night(self) -> None:
        """Step the environment: scripted seats play their day, and text agents are skipped."""
        agents, seats = self.env.agents, self.game.seats
        idle = {agent: np.zeros(len(seats[agent].role.heads), np.int64) for agent in agents}
        self._collect(self.env.step(idle)[1])
        notifier = Notifier(self._world, self._market, self.memory)
        notifier.read(self.game.latest_lines.tolist())
        for agent in agents:
            notifier.start_day(self._actors[agent])

    def _replies(self, agent: str, batch: _Batch, first_day: int) -> list[Reply]:
        if not batch.calls:
            return []
        over, now, today = agent not in self.env.agents, self._now(agent), self._world.header.time
        refused = refusal(Reason.STOPPED if over else Reason.DAY_OVER).result
        waited: Result = {"success": True, "day": today}
        if today == first_day:
            waited = refused if over else waited | {"waiting_for_others": True}
        for place in batch.queue:
            batch.results[place] = refused | now
        for place in batch.waits:
            batch.results[place] = waited | now
        last = batch.waits[0] if batch.waits else len(batch.calls) - 1
        batch.results[last] |= self._mail(agent)
        notebook = self.memory[self._actors[agent]]
        earned, notebook.reward = notebook.reward, 0.0
        ended = {*batch.queue, *batch.waits, last} if over else ()
        return [
            Reply(reply_text(result), result["success"], earned * (place == last), place in ended)
            for place, result in enumerate(batch.results)
        ]

    def _mail(self, agent: str) -> Result:
        actor, mail = self._actors[agent], Result()
        notebook = self.memory[actor]
        if notebook.notifications or notebook.new_day:
            mail["system_notifications"], notebook.notifications = notebook.notifications, []
        if agent not in self.env.agents:
            mail["episode_over"] = True
        elif notebook.new_day and is_merchant(self._world, actor):
            reminder = balance_reminder(self._world, actor)
            mail |= {"balance_reminder": reminder} if reminder else {}
        notebook.new_day = False
        return mail

    def _now(self, agent: str) -> Result:
        minutes = self._world.clocks[self._actors[agent]].minutes
        return {"current_time": time_of(self._world.header.time, minutes)}

    def _collect(self, rewards: Mapping[str, float]) -> None:
        for agent, reward in rewards.items():
            self.memory[self._actors[agent]].reward += reward

    def _context(self, agent: str) -> ToolContext:
        market, notebook = self._market, self.memory[self._actors[agent]]
        notifier, directory = Notifier(self._world, market, self.memory), directory_of(market)
        return ToolContext(self.game, market, directory, notifier, self.voice, agent, notebook)
