"""For scripted traders: decodes an observation into integers, and an `Intent` into an action."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import compress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from acworld_env.core.policy import Observation
from acworld_env.core.spaces import MASK
from acworld_kernels.schema import dtype
from acworld_kernels.tables import Side
from acworld_kernels.trade import views
from acworld_kernels.trade.codes import Attribute, Do, Noun, Policy, meets
from acworld_kernels.trade.views import CENTS, COUNT, FACT
from acworld_tasks.trade.scenario import TradeScenario

_NOUN_CODES = np.arange(1, views.NOUN_COLUMNS + 1, dtype=np.float32)


def _whole(features: Any, scale: float) -> list[int]:
    return [round(feature / scale) for feature in features.tolist()]


class _Column:
    """One of a card's numbers, read from the latest observation."""

    def __init__(self, scale: float = 1.0) -> None:
        self._scale = scale

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, card: "Card", owner: type) -> int:
        whole: int = card.view.column(self._name, self._scale)[card.slot]
        return whole


@dataclass(frozen=True)
class Card:
    """Whatever is in one slot. It stays current as observations arrive."""

    view: "TradeView"
    slot: int

    kind = _Column(COUNT)
    state = _Column(COUNT)
    turn = _Column()
    read = _Column()
    finished = _Column()
    party = _Column(COUNT)
    quantity = _Column(COUNT)
    time = _Column(FACT)
    amount = _Column(CENTS)
    base = _Column(CENTS)
    extra = _Column(CENTS)
    choice_count = _Column(COUNT)

    @property
    def noun(self) -> Noun:
        return Noun(self.view.nouns[self.slot])

    @property
    def subject(self) -> "Card | None":
        return self._link("subject")

    @property
    def other(self) -> "Card | None":
        return self._link("other")

    @property
    def facts(self) -> list[int]:
        return list(self.view.column("facts", FACT)[self.slot])

    @property
    def choices(self) -> list[int]:
        return list(self.view.column("choices", CENTS)[self.slot])

    @property
    def prices(self) -> list[int]:
        """The price that each level of the amount head stands for, if the card lists no choices."""
        base = self.base
        return [-(-base * step // views.GRID_UNIT) for step in views.PRICE_GRID]

    @property
    def menu(self) -> list[int]:
        """The amount at each level."""
        return self.choices[: self.choice_count] or self.prices

    def _link(self, column: str) -> "Card | None":
        slot = self.view.column(column, FACT)[self.slot]
        return Card(self.view, slot - 1) if slot else None


@dataclass(frozen=True)
class Intent:
    """One move, in the terms of the observation."""

    verb: Do | None = None
    """None waits."""
    card: Card | None = None
    mode: int = 0
    second: Card | None = None
    quantity: int = 0
    amount: int = 0
    """The action uses the level of the amount head that is nearest to this."""


WAIT = Intent()
FINISH = Intent(Do.FINISH)


class TradeView:
    """All that one seat knows: its latest observation, and the public layout of its actions."""

    def __init__(self, scenario: TradeScenario) -> None:
        def places(table: str) -> dict[tuple[int, int], int]:
            pairs = scenario.operations[table][["verb", "mode"]].tolist()
            return {pair: index for index, pair in enumerate(pairs)}

        self._free, self._slotted = places("free_operations"), places("slot_operations")

    def look(self, observation: Observation) -> None:
        def rows(key: str, row: type) -> Any:
            return np.ascontiguousarray(observation[key], np.float32).view(dtype(row)).ravel()

        self.slots = rows("slots", views.SlotView)
        self.nouns: list[int] = (self.slots["noun"] @ _NOUN_CODES).astype(int).tolist()
        self._mandate = rows("mandate", views.MandateView)[0]
        self._status = rows("status", views.StatusView)[0]
        self._mask = observation[MASK]
        self._columns: dict[str, list[Any]] = {}

    def column(self, name: str, scale: float) -> list[Any]:
        """One column for every slot, scaled back to integers."""
        if name not in self._columns:
            self._columns[name] = (self.slots[name] / scale).round().astype(np.int64).tolist()
        return self._columns[name]

    @property
    def side(self) -> Side:
        return Side.MERCHANT if self._mandate["selling"] else Side.BUYER

    @property
    def goal(self) -> int:
        return sum(bit << place for place, bit in enumerate(_whole(self._mandate["goal"], 1)))

    @property
    def limit(self) -> int:
        return round(float(self._mandate["limit"]) / CENTS)

    @property
    def bounds(self) -> list[int]:
        return _whole(self._mandate["bounds"], FACT)

    @property
    def weights(self) -> list[int]:
        return _whole(self._mandate["weights"], FACT)

    @property
    def wishes(self) -> list[Attribute]:
        return [Attribute(wish - 1) for wish in _whole(self._mandate["wishes"], COUNT) if wish]

    def policy(self, constant: Policy) -> int:
        return _whole(self._mandate["policy"], FACT)[constant]

    @property
    def time(self) -> int:
        return round(float(self._status["time"]) / FACT)

    @property
    def steps_left(self) -> int:
        return round(float(self._status["steps_left"]) / FACT)

    @property
    def refusal(self) -> int:
        return round(float(self._status["refusal"]) / FACT)

    def cards(self, noun: Noun | None = None, *, about: Card | None = None) -> list[Card]:
        """In the order of their slots, which is random."""
        slots = (slot for slot, code in enumerate(self.nouns) if code and noun in (None, code))
        held = [Card(self, slot) for slot in slots]
        return held if about is None else [card for card in held if card.subject == about]

    def meets_requirements(self, listing: Card) -> bool:
        """Whether a listing that has been read meets every bound that is not a mere wish."""
        facts, bounds, wishes = listing.facts, self.bounds, self.wishes
        return all(meets(a, facts[a], bounds[a]) for a in Attribute if a not in wishes)

    def allows(self, intent: Intent) -> bool:
        offered = self._slotted if intent.card else self._free
        if intent.verb is not None and (intent.verb, intent.mode) not in offered:
            return False
        return bool(self._mask[self._operation(intent)])

    def options(self, card: Card) -> Iterator[Intent]:
        """Every unmasked operation on a card."""
        first = 1 + len(self._free) + card.slot * len(self._slotted)
        allowed = self._mask[first : first + len(self._slotted)].tolist()
        return (Intent(Do(verb), card, mode) for verb, mode in compress(self._slotted, allowed))

    def _operation(self, intent: Intent) -> int:
        if intent.verb is None:
            return 0
        key = (intent.verb, intent.mode)
        if intent.card is None:
            return 1 + self._free[key]
        return 1 + len(self._free) + intent.card.slot * len(self._slotted) + self._slotted[key]

    def action(self, intent: Intent) -> NDArray[np.int64]:
        level = 0
        if intent.card and intent.verb != Do.READ:
            menu = intent.card.menu
            level = min(range(len(menu)), key=lambda index: abs(menu[index] - intent.amount))
        second = intent.second.slot + 1 if intent.second else 0
        return np.array([self._operation(intent), second, intent.quantity, level], np.int64)
