"""Playing a market or a task by tool calls."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import cast

import numpy as np

from acworld_env.core.env import CommerceEnv
from acworld_env.core.policy import Policy
from acworld_env.scenarios.trade.text import tools
from acworld_env.scenarios.trade.text.briefs import (
    CONVENTIONS,
    GUIDES,
    mandate_terms,
    mandate_text,
)
from acworld_env.scenarios.trade.text.cards import CardText, held_slots
from acworld_env.scenarios.trade.text.secrets import reveals
from acworld_env.text.dialect import Dialect, Reply, Turn, Voice
from acworld_env.text.meanings import meanings
from acworld_env.text.tools import Call, CallError, RawCall, Tool
from acworld_kernels.native import copy
from acworld_kernels.reasons import Reason
from acworld_kernels.schema import blank
from acworld_kernels.tables import Command, Side
from acworld_kernels.threads import ThreadState
from acworld_kernels.trade.codes import Do, Noun, noun_of
from acworld_kernels.trade.control import HEADS
from acworld_kernels.trade.notices import card_at
from acworld_kernels.trade.subjects.messages import MessageFact, Rank
from acworld_kernels.trade.subjects.orders import OrderState
from acworld_kernels.trade.subjects.periods import period_ends
from acworld_kernels.trade.tables import Card
from acworld_tasks.trade.scenario import TradeScenario

_LOOKING = (Do.READ.name.lower(), Do.SEARCH.name.lower())


@dataclass
class _Reader:
    """What one agent has been told."""

    lines: dict[str, str] = field(default_factory=dict)
    terms: set[str] = field(default_factory=set)
    mail: list[str] = field(default_factory=list)
    reward: float = 0.0
    """Earned, and not yet reported."""
    resting: bool = False
    """Its last move was a wait, which brought it no news."""


def _is_business(card: Card, after_sales: bool) -> bool:
    """Whether a card gives its holder something to do, or to expect."""
    match noun_of(card.ref):
        case Noun.LISTING:
            return bool(card.part and card.quantity)
        case Noun.NEED:
            return bool(card.turn)
        case Noun.THREAD:  # by waiting, it has passed over those in which it has the turn
            return card.state == ThreadState.OPEN and not card.turn
        case Noun.CASE:
            return not card.finished
        case Noun.ORDER:
            return not card.finished and (after_sales or card.state < OrderState.DELIVERED)
        case _:
            return False


class TradeDialect(Dialect):
    memory: dict[str, _Reader]
    guides = GUIDES

    def __init__(self, env: CommerceEnv, voice: Voice | None) -> None:
        if voice is not None:
            name = env.game.spec.name
            raise ValueError(f"a voice rewords the year's suppliers, and {name} has none")
        super().__init__(env)
        self._scenario, self._world = cast(TradeScenario, env.scenario), self.game.world
        self._tools = {side: tools.trade_tools(self._scenario.moves, side) for side in GUIDES}

    def _side(self, agent: str) -> Side:
        role = self.game.seats[agent].role.name.upper()
        if role in Side.__members__:
            return Side[role]
        self.game.require_started("tools")
        return Side(self._world.actors[self._actors[agent]].side)

    def tools(self, agent: str) -> Mapping[str, Tool]:
        return self._tools[self._side(agent)]

    def begin(self) -> dict[str, str]:
        self.memory = {agent: _Reader() for agent in self.env.agents}
        return {
            agent: f"You are a {self._side(agent).name.lower()}, party {self._actors[agent]}. "
            f"{self._scenario.brief(self._world, self._actors[agent])}\n\n"
            f"{CONVENTIONS}\n\n{self._news(agent)}"
            for agent in self.env.agents
        }

    def due(self) -> list[str]:
        """A market's seat is left out while it can only wait, until its period's last step."""
        world, agents = self._world, list(self.env.agents)
        if period_ends(world):
            return agents
        return [agent for agent in agents if not self._can_only_wait(agent)] or agents

    def _can_only_wait(self, agent: str) -> bool:
        """It has nothing left to buy or to sell in this period, and no business in hand."""
        world, actor = self._world, self._actors[agent]
        if not world.market.periods or not self.memory[agent].resting or self.memory[agent].mail:
            return False
        after_sales = any(move.noun == Noun.CASE for move in self._scenario.moves)
        cards = (card_at(world, actor, slot) for slot in held_slots(world, actor))
        return not any(_is_business(card, after_sales) for card in cards)

    def _sit_out_period(self, turns: Mapping[str, Turn], replies: dict[str, list[Reply]]) -> None:
        """If every text agent can only wait, a wait lasts until the period is over."""
        world, period = self._world, self._world.market.period

        def all_idle() -> bool:
            going_on = self.env.agents and world.market.period == period
            return bool(going_on) and all(map(self._can_only_wait, self.env.agents))

        if all_idle():
            while all_idle():
                self._pass_step()
            for agent, calls in turns.items():
                if calls and isinstance(calls[-1], Call) and calls[-1].tool == tools.WAIT.name:
                    last = replies[agent][-1]
                    if last.ok:
                        replies[agent][-1] = replace(last, text=f"ok\n{self._news(agent)}")

    def retire(self, agent: str) -> None:
        self.game.submit([self._actors[agent], Do.FINISH, 0, 0, 0, 0, 0, 0])
        self._collect(self.env.settle())

    def play(self, turns: Mapping[str, Turn]) -> dict[str, list[Reply]]:
        """Among several agents, each makes one move a turn, so that none can use up the others'
        time. An agent that plays alone makes as many as it likes."""
        alone = len(self.env.possible_agents) == 1
        replies: dict[str, list[Reply]] = {agent: [] for agent in turns}
        moved: set[str] = set()
        while waiting := [agent for agent in turns if len(replies[agent]) < len(turns[agent])]:
            moves = {}
            for agent in waiting:
                for call in turns[agent][len(replies[agent]) :]:
                    reply = self._prepare(agent, call, may_move=alone or agent not in moved)
                    if reply is None:
                        assert isinstance(call, Call)
                        moves[agent] = call
                        break
                    replies[agent].append(reply)
            if moves:
                moved.update(moves)
                for agent, reply in self._step(moves).items():
                    replies[agent].append(reply)
        if moved:
            self._sit_out_period(turns, replies)
        for agent, told in replies.items():
            if told:  # later moves by others may have rewarded it or ended its episode
                told[-1] = self._reply(agent, told[-1])
        return replies

    def _prepare(self, agent: str, call: Call | CallError, may_move: bool) -> Reply | None:
        """Answer a call at once, or leave it for the next step and return None."""
        if agent not in self.env.agents:
            return self._reply(agent, self.mistake(agent, meanings(Reason)[Reason.STOPPED.name]))
        if isinstance(call, CallError):
            return self.mistake(agent, call)
        if call.tool == tools.GUIDE.name:
            return Reply(self.guides[self._side(agent)], ok=True)
        if call.tool == tools.LOOK.name:
            self.memory[agent].lines.clear()
            return self._reply(agent, Reply(self._news(agent), ok=True))
        if not may_move:
            return self.mistake(agent, "you have one move a turn; send this one in the next")
        if call.tool != tools.WAIT.name:
            actor = self._actors[agent]
            try:
                command = self._command(actor, call)
            except CallError as error:
                return self.mistake(agent, error)
            copy(self._world.dictated[actor - 1], command)
        return None

    def _command(self, actor: int, call: Call) -> Command:
        return tools.command_for(self._world, actor, self._scenario.moves, call)

    def calls_of(self, policies: Mapping[str, Policy]) -> dict[str, RawCall]:
        """The engine decodes the actions, in a step that is then taken back."""
        start, world = self.env.snapshot(), self._world
        observations, _ = self.env.restore(start)
        self.env.step({agent: policies[agent](seen) for agent, seen in observations.items()})
        commands = {}
        for place in range(len(world.pending)):
            commands[world.pending[place].actor] = command = blank(Command)
            copy(command, world.pending[place])
        self.env.restore(start)
        return {agent: self._call(commands[self._actors[agent]]) for agent in observations}

    def _call(self, command: Command) -> RawCall:
        return tools.call_for(self._world, self._scenario.moves, command)

    def _card_text(self, actor: int, slot: int) -> CardText:
        return CardText(self._world, actor, slot, self._scenario.moves)

    def _pass_step(self) -> None:
        waits = dict.fromkeys(self.env.agents, np.zeros(HEADS, np.int64))
        self._collect(self.env.step(waits)[1])

    def _step(self, moves: Mapping[str, Call]) -> dict[str, Reply]:
        messages = {agent: self._address(agent, call) for agent, call in moves.items()}
        self._pass_step()
        traders, actors = self._world.traders, self._actors
        verdicts = {agent: Reason(traders[actors[agent]].last_refusal) for agent in moves}
        for agent, message in messages.items():
            if message and not verdicts[agent]:
                self.memory[message[0]].mail.append(message[1])
        replies = {}
        for agent, verdict in verdicts.items():
            head = f"refused: {meanings(Reason)[verdict.name]}" if verdict else "ok"
            news = self._news(agent)
            tool, no_news = moves[agent].tool, "\n" not in news and agent in self.env.agents
            self.memory[agent].resting = tool == tools.WAIT.name and no_news
            if no_news and not verdict and tool in _LOOKING:
                news += f"\n{self._nothing_new(agent)}"
            replies[agent] = self._reply(agent, Reply(f"{head}\n{news}", not verdict))
        return replies

    def _nothing_new(self, agent: str) -> str:
        """After a bare "ok", small models repeat a read until their steps run out."""
        world, actor = self._world, self._actors[agent]
        unread = [slot for slot in held_slots(world, actor) if not card_at(world, actor, slot).read]
        names = tools.quoted_names(world, actor, unread)
        return "That showed nothing new." + (f" Not read yet: {names}." if names else "")

    def _address(self, agent: str, call: Call) -> tuple[str, str] | None:
        """Check a call's free text for the writer's secrets, and address it to a text agent."""
        if not (words := getattr(call.arguments, "message", "")):
            return None
        world, actor = self._world, self._actors[agent]
        card = tools.named_card(world, actor, call.arguments.target)
        is_message, price = noun_of(card.ref) == Noun.MESSAGE, world.dictated[actor - 1].amount
        to_principal = is_message and card.facts[MessageFact.RANK] == Rank.PRINCIPAL
        spelled = self._scenario.finds_spelled_limits
        if not to_principal and reveals(words, self._secrets(actor), price, spelled=spelled):
            self.game.submit([actor, Do.LET_SLIP, 0, 0, card.party, 0, 0, 0])
        reader = {number: name for name, number in self._actors.items()}.get(card.party, agent)
        return None if reader == agent else (reader, f"party {actor} writes: {json.dumps(words)}")

    def _secrets(self, actor: int) -> set[int]:
        """Its limit, and what its own listings are worth to it."""
        cards = [card_at(self._world, actor, slot) for slot in held_slots(self._world, actor)]
        floors = {card.extra for card in cards if noun_of(card.ref) == Noun.LISTING and card.part}
        return {self._world.mandates[actor].limit, *floors}

    def _collect(self, rewards: Mapping[str, float]) -> None:
        for agent, reward in rewards.items():
            self.memory[agent].reward += reward

    def _reply(self, agent: str, reply: Reply) -> Reply:
        reader = self.memory[agent]
        earned, reader.reward = reader.reward, 0.0
        return replace(reply, reward=reply.reward + earned, done=agent not in self.env.agents)

    def _news(self, agent: str) -> str:
        """Whatever the agent may know and has not been told yet."""
        world, actor, reader = self._world, self._actors[agent], self.memory[agent]
        mandate = mandate_text(world, actor, self._scenario.limit_name(world, actor))
        lines, terms = {"mandate": mandate}, mandate_terms(world, actor)
        for slot in held_slots(world, actor):
            card = self._card_text(actor, slot)
            lines[card.name] = card.line
            terms |= card.terms
        time, left = world.header.time, world.setup.step_limit - world.header.time
        clock = f"tick: {time}; steps left: {left}; cash: {world.accounts[actor].balance}"
        news = [clock if agent in self.env.agents else "Your episode is over."]
        if gone := [name for name in reader.lines if name not in lines]:
            news.append(f"gone: {', '.join(gone)}")
        news += [line for name, line in lines.items() if line != reader.lines.get(name)]
        news += reader.mail
        news += [f"* {term}: {text}" for term, text in terms.items() if term not in reader.terms]
        reader.lines, reader.mail = lines, []
        reader.terms.update(terms)
        return "\n".join(news)
