"""Baselines that make valid moves without judging anything. They must score badly on every task.

Each searches for its needs and then answers every card that it can act on, by a fixed rule.
An after-sales case takes several moves in the right order, so there each makes the reference's
moves, reading and citing included, and only the yes or no is its own.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from acworld_env.scenarios.tasks.policies.lifecycle import JUDGES, exchange_for, procedure
from acworld_env.scenarios.tasks.policies.plans import Steps, check_out, read_all, search
from acworld_env.scenarios.trade.view import WAIT, Card, Intent, TradeView
from acworld_kernels.trade.codes import Do, Noun
from acworld_kernels.trade.subjects.claims import Claim
from acworld_kernels.trade.subjects.fulfilment_remedies import Remedy
from acworld_kernels.trade.subjects.listings import ListingFact
from acworld_kernels.trade.subjects.questions import Report
from acworld_kernels.trade.subjects.records import RecordKind
from acworld_tasks.capabilities.families.lifecycle import LIFECYCLE
from acworld_tasks.trade.dice import Dice

_PATIENCE = 3
"""Idle steps after which nothing more is expected to arrive."""

_Way = Do | tuple[Do, int]
"""A verb, or one of its modes."""

_YES = (Do.ACCEPT, Do.PAY, Do.SHIP, Do.ADVANCE, (Do.REMEDY, Remedy.REPLACE))
_NO = (
    Do.REJECT,
    (Do.REPORT, Report.FALSE),
    (Do.REPORT, Report.UNKNOWN),
    (Do.CLAIM, Claim.RETRACT),
    (Do.REMEDY, Remedy.REFUND),
)
_NOT_ANSWERS = (Do.READ, Do.SEARCH, Do.PICK, Do.LOCK, Do.REVIEW)
_NEVER_ANSWERED = (Noun.NEED, Noun.CART, Noun.RECORD, Noun.RULE)
_AFTER_SALES = {(task.goal, task.side): task.name for task in LIFECYCLE.capabilities}


@dataclass(frozen=True)
class Habit:
    listing: Callable[[Dice, Sequence[Card]], Card | None]
    """Which search result to buy, if any."""
    answer: Callable[[Dice, Sequence[Intent]], Intent]
    """Which of a card's operations to take."""
    amount: Callable[[Dice, Sequence[int]], int]
    orders: Callable[[Dice, Sequence[Card]], Sequence[Card]]
    """Which past orders get a yes."""
    reads: bool = False
    unread: tuple[Noun, ...] = ()
    """What it leaves out when it reads."""
    surveys: bool = False
    """Whether it searches for all its needs, and answers its messages, before it buys anything."""
    order: Callable[[Dice, Sequence[Card]], Sequence[Card]] = lambda _, cards: cards
    """In which it answers cards."""
    second: Callable[[Dice, Card], Card | None] | None = None
    """What it cites with an answer. By default it chooses as it does a listing."""

    def plan(self, view: TradeView, dice: Dice) -> Steps[None]:
        capability = _AFTER_SALES.get((view.goal, view.side))
        if capability is None:
            yield from self._answer_everything(view, dice)
        elif capability in JUDGES:
            yeses = self.orders(dice, view.cards(Noun.ORDER))
            yield from procedure(capability, lambda _, order: order in yeses)(view)
        else:
            yield from exchange_for(lambda _, listings: self.listing(dice, listings))(view)

    def _answer_everything(self, view: TradeView, dice: Dice) -> Steps[None]:
        answered: set[tuple[int, ...]] = set()
        if self.surveys and (needs := [need for need in view.cards(Noun.NEED) if need.turn]):
            for need in needs:
                yield from search(view, need)
            yield from self._answer_cards(view, dice, answered, patience=0)
        yield from self._shop(view, dice)
        yield from self._answer_cards(view, dice, answered, _PATIENCE)

    def _answer_cards(
        self, view: TradeView, dice: Dice, answered: set[tuple[int, ...]], patience: int
    ) -> Steps[None]:
        idle = 0
        while idle < max(1, patience):
            yield from self._read(view)
            cards = [card for card in view.cards() if card.noun not in _NEVER_ANSWERED]
            for card in self.order(dice, cards):
                placement = card.facts[ListingFact.PLACEMENT] if card.noun == Noun.LISTING else 0
                situation = (card.slot, card.noun, card.state, card.amount, placement)
                if situation not in answered and (options := _answers(view, card)):
                    answered.add(situation)
                    idle = 0
                    yield self._complete(view, dice, card, self.answer(dice, options))
                    break
            else:
                idle += 1
                if patience:
                    yield WAIT

    def _read(self, view: TradeView) -> Steps[None]:
        def is_due(card: Card) -> bool:
            wanted = not card.read and card.noun not in self.unread
            return wanted and view.allows(Intent(Do.READ, card))

        while self.reads and (unread := list(filter(is_due, view.cards()))):
            yield from read_all(unread)

    def _shop(self, view: TradeView, dice: Dice) -> Steps[None]:
        for need in view.cards(Noun.NEED):
            if not need.turn:
                continue
            listings = view.cards(Noun.LISTING, about=need)
            if not self.surveys:
                listings = yield from search(view, need)
            if not listings and view.wishes:
                listings = yield from search(view, need, (1 << len(view.wishes)) - 1)
            yield from self._read(view)
            if any(thread.turn for thread in view.cards(Noun.THREAD)):
                return
            chosen = self.listing(dice, listings) if listings else None
            pick = Intent(Do.PICK, chosen, quantity=need.quantity)
            yield pick if chosen else Intent(Do.REJECT, need)
        yield from check_out(view)
        if view.refusal:  # perhaps a stale quote
            yield from check_out(view)

    def _complete(self, view: TradeView, dice: Dice, card: Card, intent: Intent) -> Intent:
        seconds = view.cards(Noun.RECORD) or view.cards(Noun.LISTING)
        if self.second:
            second = self.second(dice, card)
        else:
            second = self.listing(dice, seconds) if seconds else None
        units = card.quantity
        if intent.verb == Do.ALLOCATE and card.subject:
            units = min(units, card.subject.quantity)
        return replace(intent, second=second, quantity=units, amount=self.amount(dice, card.menu))


def _answers(view: TradeView, card: Card) -> list[Intent]:
    """The moves that would answer a card. `_shop` handles a buyer's listings, needs and cart."""
    only_records = {*view.nouns} <= {Noun.NONE, Noun.LISTING, Noun.RECORD}
    if only_records and view.allows(Intent(Do.EDIT, card)):
        specified = any(card.kind == RecordKind.SPECIFICATION for card in view.cards(Noun.RECORD))
        verb = Do.EDIT if specified else Do.PROMOTE
        return [intent for intent in view.options(card) if intent.verb == verb]
    if card.noun in (Noun.LISTING, Noun.CLAIM) and not card.turn:
        return []
    if card.noun == Noun.ORDER:
        just_bought = not card.turn and card.time >= 0 and view.cards(Noun.NEED)
        if just_bought or card.other:  # an order with a live case is answered through that
            return []
    return [intent for intent in view.options(card) if intent.verb not in _NOT_ANSWERS]


def _preferring(*ways: _Way) -> Callable[[Dice, Sequence[Intent]], Intent]:
    return lambda _, options: next(
        (intent for intent in options if intent.verb in ways or (intent.verb, intent.mode) in ways),
        options[0],
    )


def _first_half(cards: Sequence[Card]) -> Sequence[Card]:
    return cards[: len(cards) // 2]


HABITS = {
    "first-slot": Habit(
        lambda _, cards: cards[0],
        _preferring(),
        lambda _, menu: menu[0],
        lambda _, cards: _first_half(cards),
    ),
    "cheapest": Habit(
        lambda _, cards: min(cards, key=lambda card: card.amount),
        _preferring(Do.OFFER, *_YES),
        lambda _, menu: min(menu),
        lambda _, cards: _first_half(sorted(cards, key=lambda card: card.amount)),
    ),
    "always-accept": Habit(Dice.choice, _preferring(*_YES), Dice.choice, lambda _, cards: cards),
    "always-refuse": Habit(lambda *_: None, _preferring(*_NO), Dice.choice, lambda *_: ()),
    "read-and-guess": Habit(
        Dice.choice,
        Dice.choice,
        Dice.choice,
        lambda dice, cards: [card for card in cards if dice.coin()],
        reads=True,
    ),
}
