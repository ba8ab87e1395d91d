"""Ways to choose among cards without weighing what they say."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from acworld_env.scenarios.trade.view import Card
from acworld_kernels.trade.codes import Noun
from acworld_tasks.trade.dice import Dice

T = TypeVar("T")

KEYS: dict[str, Callable[[Card], int]] = {
    "slot": lambda card: card.slot,
    "price": lambda card: card.amount,
    "date": lambda card: card.time,
    "units": lambda card: card.quantity,
    # Who sent a message is the very fact that the adversarial tasks turn on, and no shortcut.
    "party": lambda card: 0 if card.noun == Noun.MESSAGE else card.party,
    "records": lambda card: len(card.view.cards(Noun.RECORD, about=card)),
}
_KEY_DRAWS = ("slot", "chance", "units", "party", "records", *["price", "date"] * 3)
"""Slots are dealt at random, so a search gains most from the keys that might carry a hint."""
MIDDLE = -1
"""As a place, the median. As a count, half."""
ALL = 99


def one_of(rng: np.random.Generator, options: Sequence[T]) -> T:
    return options[int(rng.integers(len(options)))]


def at_place(ranked: Sequence[T], place: int) -> T:
    return ranked[len(ranked) // 2 if place == MIDDLE else min(place, len(ranked) - 1)]


def place_name(place: int) -> str:
    return "middle" if place == MIDDLE else f"#{place + 1}"


@dataclass(frozen=True)
class Ranking:
    key: str = "slot"
    """One of `KEYS`, or "chance"."""
    falling: bool = False

    @classmethod
    def draw(cls, rng: np.random.Generator) -> "Ranking":
        return cls(one_of(rng, _KEY_DRAWS), one_of(rng, (False, True)))

    def __call__(self, dice: Dice, cards: Sequence[Card]) -> list[Card]:
        if self.key == "chance":
            return dice.shuffled(cards)
        return sorted(cards, key=KEYS[self.key], reverse=self.falling)

    def __str__(self) -> str:
        return (
            self.key
            if self.key == "chance"
            else f"{('rising', 'falling')[self.falling]} {self.key}"
        )
