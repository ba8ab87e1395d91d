"""Following a plan when someone else may play other actions in its place, as in DAgger."""

from collections.abc import Iterator
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from acworld_env.core.policy import Observation
from acworld_env.scenarios.tasks.policies.plans import Plan
from acworld_env.scenarios.trade.view import FINISH, Card, Intent, TradeView
from acworld_kernels.trade.codes import Do, Noun
from acworld_kernels.trade.subjects.needs import NeedFact

_MOST_SKIPPED = 100
_MOST_REFUSED = 2
_OUT_OF_STEP = (ValueError, TypeError, LookupError, AssertionError, AttributeError, RuntimeError)
"""What a plan raises when the cards are not as its own moves would have left them."""


class Resuming:
    """A policy that always gives an unmasked action.

    It repeats a move that shows no effect, and passes over those that are no longer open. If it was
    overruled, it starts its plan again at the end, to do whatever is left.
    """

    def __init__(self, plan: Plan, view: TradeView) -> None:
        self._plan, self._view = plan, view
        self._steps = self._start()
        self._last: Intent | None = None
        self._before = b""
        self._was_read = self._overruled = False
        self._refusals = 0

    def __call__(self, observation: Observation) -> NDArray[np.int64]:
        view, intent = self._view, self._last
        view.look(observation)
        missed = intent is not None and not self._took_effect(intent)
        self._overruled |= missed
        self._refusals = self._refusals + bool(view.refusal) if missed else 0
        if not (intent and missed and self._is_open(intent) and self._refusals <= _MOST_REFUSED):
            intent = self._next()
        self._last, self._before = intent, self._rows(intent)
        self._was_read = bool(intent.card and intent.card.read)
        return view.action(intent)

    def _start(self) -> Iterator[Intent]:
        """The plan's moves. Before a quote, it takes out of the cart what it did not put there."""
        view, picked = self._view, set[Card | None]()
        for intent in self._plan(view):
            if intent.verb == Do.PICK:
                picked.add(intent.card)
            elif intent.verb == Do.LOCK:
                strays = [card for card in view.cards(Noun.LISTING) if card not in picked]
                removals = [Intent(Do.REJECT, card) for card in strays]
                yield from filter(view.allows, removals)
            yield intent

    def _next(self) -> Intent:
        intent = self._advance()
        if intent is None and self._overruled:
            self._steps, self._overruled = self._start(), False
            intent, self._overruled = self._advance(), False
        return intent or FINISH

    def _advance(self) -> Intent | None:
        try:
            for intent in islice(self._steps, _MOST_SKIPPED):
                if self._is_open(intent):
                    return intent
        except _OUT_OF_STEP:
            self._overruled = True
        return None

    def _is_open(self, intent: Intent) -> bool:
        need = intent.card.subject if intent.card and intent.verb == Do.PICK else None
        return self._view.allows(intent) and (need is None or bool(need.turn))

    def _rows(self, intent: Intent) -> bytes:
        slots = [card.slot for card in (intent.card, intent.second) if card]
        return bytes(self._view.slots[slots].tobytes())

    def _took_effect(self, intent: Intent) -> bool:
        """Where the observation cannot tell, it is taken that the move was made."""
        card, view = intent.card, self._view
        if intent.verb == Do.FINISH:
            return False
        traceless = intent.verb == Do.BROWSE or (intent.verb == Do.ALLOCATE and not intent.quantity)
        if card is None or traceless or (intent.verb in (Do.LOCK, Do.PAY) and view.refusal):
            return True
        if intent.verb == Do.READ:
            return bool(card.read)
        if intent.verb == Do.SEARCH:
            found = card.facts[NeedFact.RESULTS] or view.wishes
            return bool(found) and card.facts[NeedFact.DROPPED_WISHES] == intent.quantity
        if intent.verb == Do.PICK:
            return view.allows(Intent(Do.REJECT, card))
        return self._rows(intent) != self._before and bool(card.read) == self._was_read
