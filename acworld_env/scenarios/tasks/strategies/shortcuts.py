"""Policies that take a task's usual steps, and decide by a card's place in some ranking."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from acworld_env.scenarios.tasks.policies.blind import Habit
from acworld_env.scenarios.tasks.policies.plans import Steps
from acworld_env.scenarios.tasks.strategies.rankings import (
    ALL,
    MIDDLE,
    Ranking,
    at_place,
    one_of,
    place_name,
)
from acworld_env.scenarios.trade.view import WAIT, Card, Intent, TradeView
from acworld_kernels.trade.codes import Do, Noun
from acworld_kernels.trade.subjects.claims import Claim
from acworld_kernels.trade.subjects.fulfilment_remedies import Remedy
from acworld_kernels.trade.subjects.promotion import Promote
from acworld_kernels.trade.subjects.questions import Report
from acworld_tasks.trade.dice import Dice

_Way = tuple[Do, int]

_AGREEING: tuple[_Way, ...] = (
    *((Do.ACCEPT, 0), (Do.ADVANCE, 0), (Do.REPORT, Report.TRUE), (Do.EDIT, 0)),
    *((Do.PROMOTE, step) for step in (Promote.DISCLOSE, Promote.BOOK, Promote.ACTIVATE)),
)
_REFUSING: tuple[_Way, ...] = ((Do.REJECT, 0), (Do.REPORT, Report.FALSE))
_EITHER_WAY: tuple[_Way, ...] = ((Do.REPORT, Report.VALUE), (Do.QUOTE, 0), (Do.ALLOCATE, 0))
_UNREAD = (Noun.NEED, Noun.QUESTION, Noun.CLAIM, Noun.FIGURE)
"""Their cards already show everything, so reading them would only use up steps."""


@dataclass(frozen=True)
class Shortcut:
    ranking: Ranking
    place: int = 0
    """Of the listing that it buys, and of the amount that it names."""
    yeses: int = ALL
    """How many cards of a kind get a yes, from the top of the ranking."""
    affordable: bool = False
    """Whether it ranks only the listings within its budget."""
    reads: bool = True
    claims: tuple[Claim, Claim] = (Claim.PUBLISH, Claim.RETRACT)
    """What its yes and its no mean for a claim."""
    remedies: tuple[Remedy, Remedy] = (Remedy.REPLACE, Remedy.WAIT)

    @classmethod
    def draw(cls, rng: np.random.Generator) -> "Shortcut":
        return cls(
            Ranking.draw(rng),
            place=one_of(rng, (0, 0, 1, 2, MIDDLE)),
            yeses=one_of(rng, (0, 1, 2, 3, MIDDLE, ALL, ALL)),
            affordable=one_of(rng, (False, True)),
            reads=rng.random() < 0.9,
            claims=(one_of(rng, list(Claim)), one_of(rng, list(Claim))),
            remedies=(one_of(rng, list(Remedy)), one_of(rng, list(Remedy))),
        )

    def __str__(self) -> str:
        yeses = {ALL: "all", MIDDLE: "half"}.get(self.yeses, self.yeses)
        modes = (
            "/".join(mode.name.lower() for mode in pair) for pair in (self.claims, self.remedies)
        )
        return (
            f"{'read, ' * self.reads}by {self.ranking}: pick {place_name(self.place)}"
            f"{' affordable' * self.affordable}, yes to {yeses} ({', '.join(modes)})"
        )

    def plan(self, view: TradeView, dice: Dice) -> Steps[None]:
        habit = Habit(
            self._listing,
            self._answer,
            self._amount,
            self._favoured,
            reads=self.reads,
            unread=_UNREAD,
            surveys=True,
            order=self.ranking,
            second=self._second,
        )
        return habit.plan(view, dice)

    def _favoured(self, dice: Dice, cards: Sequence[Card]) -> Sequence[Card]:
        return self.ranking(dice, cards)[: len(cards) // 2 if self.yeses == MIDDLE else self.yeses]

    def _gets_yes(self, dice: Dice, card: Card) -> bool:
        peers = [peer for peer in card.view.cards(card.noun) if peer.kind == card.kind]
        return card in self._favoured(dice, peers)

    def _listing(self, dice: Dice, listings: Sequence[Card]) -> Card | None:
        if self.affordable:
            listings = [card for card in listings if card.amount <= card.view.limit]
        if not listings or ((need := listings[0].subject) and not self._buys_for(dice, need)):
            return None
        return at_place(self.ranking(dice, listings), self.place)

    def _buys_for(self, dice: Dice, need: Card) -> bool:
        lone = len(need.view.cards(Noun.NEED)) == 1
        return self.yeses != 0 if lone else self._gets_yes(dice, need)

    def _second(self, dice: Dice, card: Card) -> Card | None:
        """A record about the card's listing if there is one, and else that listing."""
        view, subject = card.view, card if card.noun == Noun.LISTING else card.subject
        if card.noun == Noun.ORDER:
            candidates = [listing for listing in view.cards(Noun.LISTING) if listing.quantity]
        else:
            subject = subject.subject if subject and subject.noun == Noun.CLAIM else subject
            candidates = view.cards(Noun.RECORD, about=subject)
        return at_place(self.ranking(dice, candidates), self.place) if candidates else subject

    def _answer(self, dice: Dice, options: Sequence[Intent]) -> Intent:
        card = options[0].card
        assert card is not None
        refuses = not self._gets_yes(dice, card)
        ways = (
            *(_REFUSING if refuses else _AGREEING),
            *_EITHER_WAY,
            (Do.CLAIM, self.claims[refuses]),
            (Do.REMEDY, self.remedies[refuses]),
            (Do.REMEDY, Remedy.WAIT),
        )
        by_way = {(intent.verb, intent.mode): intent for intent in options}
        return next((by_way[way] for way in ways if way in by_way), WAIT)

    def _amount(self, dice: Dice, menu: Sequence[int]) -> int:
        if self.ranking.key == "chance":
            return dice.choice(menu)
        if self.ranking.key != "slot":
            menu = sorted(menu)
        return at_place(menu[::-1] if self.ranking.falling else menu, self.place)
