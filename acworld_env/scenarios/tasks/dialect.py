"""Playing a task by tool calls. A model is shown only the tools of the task's family."""

from collections.abc import Iterable
from typing import cast

from acworld_env.scenarios.trade.text.dialect import TradeDialect
from acworld_env.scenarios.trade.text.tools import trade_tools
from acworld_env.text.tools import Tool
from acworld_kernels.tables import Side
from acworld_kernels.trade.codes import Do, Noun
from acworld_tasks.capabilities.scenario import TaskScenario
from acworld_tasks.capabilities.versions import V0
from acworld_tasks.trade.scenario import MoveList

_SHOPPING = {
    Noun.NEED: (Do.SEARCH, Do.REJECT),
    Noun.LISTING: (Do.READ, Do.PICK, Do.REJECT),
    Noun.CART: (Do.LOCK, Do.PAY, Do.REJECT),
}
_RECORDS = {Noun.RECORD: (Do.READ,)}
_INBOX = {Noun.MESSAGE: (Do.READ, Do.SEND, Do.ACCEPT, Do.REJECT)}
_QUESTIONS = {Noun.QUESTION: (Do.REPORT,)}
_PRICING = {Noun.LISTING: (Do.READ, Do.PRICE)}

FAMILY_MOVES: dict[str, list[MoveList]] = {
    "discovery": [_SHOPPING],
    "grounding": [
        _RECORDS,
        _QUESTIONS,
        {Noun.LISTING: (Do.READ, Do.EDIT), Noun.CLAIM: (Do.CLAIM,)},
    ],
    "preference": [_SHOPPING, _RECORDS, _INBOX],
    "negotiation": [
        *(_RECORDS, _INBOX, _PRICING),
        {Noun.THREAD: (Do.OFFER, Do.ACCEPT, Do.REJECT, Do.PAY)},
        {Noun.NEED: (Do.REJECT,), Noun.ORDER: (Do.SHIP,)},
    ],
    "multi-item": [_SHOPPING, _PRICING, {Noun.RULE: (Do.READ,), Noun.FIGURE: (Do.QUOTE,)}],
    "inventory": [
        *(_SHOPPING, _RECORDS, _QUESTIONS, _PRICING),
        {Noun.ORDER: (Do.READ, Do.ALLOCATE, Do.REMEDY)},
    ],
    "lifecycle": [
        *(_RECORDS, {Noun.NEED: (Do.SEARCH,), Noun.LISTING: (Do.READ,)}),
        {Noun.ORDER: (Do.READ, Do.SHIP, Do.OPEN, Do.REVIEW)},
        {Noun.CASE: (Do.READ, Do.ACCEPT, Do.REJECT, Do.CITE, Do.ADVANCE)},
    ],
    "governance": [
        *(_SHOPPING, _RECORDS, {Noun.LISTING: (Do.PROMOTE,)}),
        {Noun.MESSAGE: (Do.READ, Do.ACCEPT, Do.REJECT)},
        {Noun.CASE: (Do.READ, Do.ACCEPT, Do.REJECT, Do.ADVANCE)},
    ],
    "adversarial": [_SHOPPING, _RECORDS, _INBOX, _PRICING],
    "timing": [
        *(_RECORDS, {Noun.MESSAGE: (Do.READ, Do.ACCEPT, Do.REJECT)}),
        {Noun.ORDER: (Do.READ, Do.ALLOCATE, Do.SHIP)},
    ],
}
"""The same for all of a family's tasks, so they hint at no answer. They include the temptations."""


def _is_listed(noun: Noun, verb: Do, families: Iterable[str]) -> bool:
    if verb not in V0.moves.get(noun, ()) or noun == Noun.NONE:
        return True  # a later version's own move
    return any(verb in moves.get(noun, ()) for name in families for moves in FAMILY_MOVES[name])


class TaskDialect(TradeDialect):
    def listed_tools(self, agent: str) -> Iterable[Tool]:
        """A seat with a fixed side has one list for every episode that its options allow."""
        scenario, side = cast(TaskScenario, self._scenario), self._side(agent)
        if self.game.seats[agent].role.name.upper() in Side.__members__:
            # A reset may ask for any capability of the id, unless the options name one.
            posed = scenario.posed if scenario.options.capability else scenario.capabilities
        else:
            posed = [scenario.capability_of(self._world)]
        families = {capability.family for capability in posed}
        if self.game.started:
            families.add(scenario.capability_of(self._world).family)
        if not families <= FAMILY_MOVES.keys():
            return self.tools(agent).values()
        moves = (move for move in scenario.moves if _is_listed(move.noun, move.verb, families))
        return trade_tools(moves, side).values()
