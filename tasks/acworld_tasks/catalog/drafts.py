"""Looking through a catalogue for a situation that a capability can be posed in.

A draft is one try. It may be impossible, or possible but blunt: a careless shortcut would happen to
get it right. A sharp one is taken if any turns up, and a small catalogue makes do with a blunt one.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from acworld_kernels.trade.catalog.tables import Facet
from acworld_tasks.catalog.catalog import Catalog
from acworld_tasks.catalog.oracle import Aisle, Bargain, articles_with
from acworld_tasks.trade.dice import Dice

T = TypeVar("T")

PAGE = 20
MAX_TIES = 8
DEAREST = 1 << 21
"""The highest price in a task: a cart of such prices is still exact in an observation."""

_TRIES = 60


class UnfitError(ValueError):
    """What a catalogue would need for some task."""


@dataclass(frozen=True)
class Scout:
    catalog: Catalog
    dice: Dice
    size: int
    """The setting on the capability's difficulty axis."""

    def article(self) -> int:
        """Any that is in stock."""
        stocked = self.catalog.stocked
        if not len(stocked):
            raise UnfitError("a listing that is in stock")
        article = int(stocked[self.dice.between(0, len(stocked) - 1)])
        check_price(self.catalog.articles["price"][article])
        return article

    def aisle(self) -> Aisle:
        """A need that some article in stock meets in every facet."""
        catalog, dice = self.catalog, self.dice
        model = catalog.articles[self.article()]
        words: tuple[int, ...] = (int(catalog.heads[model["title"]]),)
        if not words[0]:
            raise UnfitError("titles with words in them")
        rows = articles_with(catalog, words)
        second = dice.choice(catalog.title_words[model["title"]].tolist())
        if second not in (0, *words):
            narrower = articles_with(catalog, (*words, second))
            if len(narrower) >= 3 * PAGE:
                words, rows = (*words, second), narrower
        known = range(1, len(catalog.names[Facet.FEATURE]))
        features = [it for it in known if model["features"] >> (it - 1) & 1]
        shop = int(model["shop"]) if len(catalog.names[Facet.SHOP]) > 2 else 0
        values = (int(model["category"]), dice.choice(features or [0]), shop)
        return Aisle(words, values, rows, catalog.articles.take(rows))

    def aisles(self, count: int) -> list[Aisle]:
        chosen: list[Aisle] = []
        for _ in range(4 * count):
            if len(chosen) < count and is_apart(aisle := self.aisle(), chosen):
                chosen.append(aisle)
        if len(chosen) < count:
            raise UnfitError(f"{count} kinds of product in stock")
        return chosen

    def facets(self, aisle: Aisle, count: int) -> list[int]:
        """Up to so many of the facets that a need names."""
        return self.dice.sample(aisle.facets, count)

    def above(self, price: int) -> int:
        """A budget that a price fits, but not so exactly as to give it away."""
        return price + self.dice.between(0, price // 8)

    def below(self, price: int, least: int = 1) -> int:
        """A budget that a price just misses, if `least` leaves room for one."""
        return max(least, price - 1 - self.dice.between(0, price // 50))


def is_apart(aisle: Aisle, others: Sequence[Aisle]) -> bool:
    """Whether no article could meet both this need and another."""
    for other in others:
        places = np.searchsorted(other.rows, aisle.rows)
        if (other.rows.take(places, mode="clip") == aisle.rows).any():
            return False
    return True


def check_price(price: int) -> None:
    if not 1 < price <= DEAREST:
        raise UnfitError(f"prices from 0.02 to {DEAREST / 100:,.2f}")


def checked(bargain: Bargain | None) -> Bargain:
    """One that can be a task's answer."""
    if bargain is None:
        raise UnfitError("listings in stock that meet a need")
    if len(bargain.articles) > MAX_TIES:
        raise UnfitError(f"at most {MAX_TIES} like listings at the lowest price")
    check_price(bargain.price)
    return bargain


def cheapest(aisle: Aisle, facets: int = 0) -> Bargain:
    return checked(aisle.cheapest(aisle.on_sale(facets)))


Draft = Callable[[Scout], tuple[T, bool]]
"""Returns a situation and whether it is sharp, or raises `UnfitError`."""


def _best_of_tries(draft: Draft[T], scout: Scout) -> T:
    blunt, lacks = [], []
    for _ in range(_TRIES):
        try:
            situation, sharp = draft(scout)
        except UnfitError as lack:
            lacks.append(str(lack))
            continue
        if sharp:
            return situation
        blunt.append(situation)
    if not blunt:
        raise UnfitError(max(lacks, key=lacks.count))
    return blunt[0]


def last_resort(draft: Draft[T], catalog: Catalog, size: int) -> T:
    """The same for every seed. If this succeeds once, no seed can fail."""
    return _best_of_tries(draft, Scout(catalog, Dice("last resort"), size))


def situation(draft: Draft[T], scout: Scout) -> T:
    try:
        return _best_of_tries(draft, scout)
    except UnfitError:
        return last_resort(draft, scout.catalog, scout.size)
