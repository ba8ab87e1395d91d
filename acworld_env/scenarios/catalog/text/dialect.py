"""Playing a catalogue task by tool calls."""

from collections.abc import Mapping
from dataclasses import replace
from typing import cast

from acworld_env.core.env import CommerceEnv
from acworld_env.scenarios.catalog.text.browse import BROWSE, browse_call, commands_for
from acworld_env.scenarios.catalog.text.cards import CatalogCardText
from acworld_env.scenarios.trade.text.cards import CardText, held_slots, slot_name
from acworld_env.scenarios.trade.text.dialect import TradeDialect
from acworld_env.scenarios.trade.text.tools import named_card
from acworld_env.text.dialect import Reply, Voice
from acworld_env.text.tools import Call, CallError, RawCall
from acworld_kernels.schema import columns
from acworld_kernels.tables import Command, Side
from acworld_kernels.trade.catalog.cards import ArticleFact, WantFact
from acworld_kernels.trade.codes import Do, Noun, noun_of
from acworld_kernels.trade.notices import card_at
from acworld_tasks.catalog.scenario import CatalogScenario

_NAMED_LISTINGS = (
    "Reading a listing shows its attributes; one that it then leaves out is missing. A first answer"
    " is final."
)
_GUIDES = {
    Side.BUYER: (
        "The catalogue is far larger than a page, so browse it with filters and a sort. Results may"
        " be sold out, and old results give way to new ones. To buy, pick listings into your cart,"
        " lock it for a quote, and pay. The platform checks that a move is lawful, not that it is"
        f" wise: it lets you overspend. {_NAMED_LISTINGS}"
    ),
    Side.MERCHANT: (
        "Questions, claims and the figures of a quote wait for you when they say 'your turn'."
        f" Reading your listing turns up its pricing rules, each read by itself. {_NAMED_LISTINGS}"
    ),
}


class CatalogDialect(TradeDialect):
    guides = _GUIDES

    def __init__(self, env: CommerceEnv, voice: Voice | None) -> None:
        super().__init__(env, voice)
        self._catalog = cast(CatalogScenario, env.scenario).catalog
        self._tools[Side.BUYER][BROWSE.name] = BROWSE

    def _card_text(self, actor: int, slot: int) -> CardText:
        return CatalogCardText(self._world, actor, slot, self._scenario.moves, self._catalog)

    def _command(self, actor: int, call: Call) -> Command:
        if call.tool != BROWSE.name:
            return super()._command(actor, call)
        need = named_card(self._world, actor, call.arguments.target, {Noun.NEED}).ref
        if noun_of(need) != Noun.NEED:
            raise CallError("browse takes a need as its target")
        *narrowing, search = commands_for(self._catalog, actor, need, call.arguments)
        for command in narrowing:
            self.game.submit([getattr(command, column) for column in columns(Command)])
        return search

    def _call(self, command: Command) -> RawCall:
        if command.verb == Do.BROWSE:
            return browse_call(self._catalog, self._world, command)
        return super()._call(command)

    def _step(self, moves: Mapping[str, Call]) -> dict[str, Reply]:
        tick, replies = self._world.header.time, super()._step(moves)
        for agent, call in moves.items():
            if call.tool == BROWSE.name and replies[agent].ok:
                page = self._page(self._actors[agent], call.arguments.target, tick)
                replies[agent] = replace(replies[agent], text=f"{replies[agent].text}\n{page}")
        return replies

    def _page(self, actor: int, need: str, tick: int) -> str:
        """A reply repeats no line that the agent has seen, so this names all the results."""
        world = self._world
        cards = {slot: card_at(world, actor, slot) for slot in held_slots(world, actor)}
        shown = sorted(
            (card.facts[ArticleFact.PLACE], slot_name(world, actor, slot))
            for slot, card in cards.items()
            if noun_of(card.ref) == Noun.LISTING and card.time == tick
        )
        more = named_card(world, actor, need).facts[WantFact.MORE]
        names = ", ".join(name for _, name in shown) or "none"
        return f"results, in order: {names}; {'more follow' if more else 'no more follow'}"
