"""Sampling a catalogue for listings from which a capability's task can be built.

A draft is one attempt. It may fail, or give an easy task, which a careless shortcut would happen to
get right. A hard task is taken if any attempt gives one; a small catalogue may have only easy ones.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from acworld_kernels.trade.catalog.tables import Facet
from acworld_tasks.catalog.catalog import Catalog
from acworld_tasks.catalog.oracle import CATEGORY, Aisle, BestOffer, articles_with
from acworld_tasks.trade.dice import Dice

T = TypeVar("T")

PAGE = 20
MAX_TIES = 8
DEAREST = 1 << 21
"""The highest price in a task: a cart of such prices is still exact in an observation."""

_TRIES = 60


class UnfitError(ValueError):
    """The catalogue cannot supply a task. The message says what it lacks."""


@dataclass(frozen=True)
class Sampler:
    catalog: Catalog
    dice: Dice
    size: int
    """The setting on the capability's difficulty axis."""

    def article(self) -> int:
        """A random article that is in stock."""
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
        features = [feature for feature in known if model["features"] >> (feature - 1) & 1]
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


def require_category(aisle: Aisle) -> None:
    if CATEGORY not in aisle.facets:
        raise UnfitError("listings with categories")


def check_price(price: int) -> None:
    if not 1 < price <= DEAREST:
        raise UnfitError(f"prices from 0.02 to {DEAREST / 100:,.2f}")


def checked(bargain: BestOffer | None) -> BestOffer:
    """Return the offer, or raise `UnfitError` if it cannot be a task's answer."""
    if bargain is None:
        raise UnfitError("listings in stock that meet a need")
    if len(bargain.articles) > MAX_TIES:
        raise UnfitError(f"at most {MAX_TIES} like listings at the lowest price")
    check_price(bargain.price)
    return bargain


def cheapest(aisle: Aisle, facets: int = 0) -> BestOffer:
    return checked(aisle.cheapest(aisle.on_sale(facets)))


Draft = Callable[[Sampler], tuple[T, bool]]
"""Returns a situation and whether it is hard, or raises `UnfitError`."""


def _best_of_tries(draft: Draft[T], sampler: Sampler) -> T:
    easy, lacks = [], []
    for _ in range(_TRIES):
        try:
            situation, hard = draft(sampler)
        except UnfitError as lack:
            lacks.append(str(lack))
            continue
        if hard:
            return situation
        easy.append(situation)
    if not easy:
        raise UnfitError(max(lacks, key=lacks.count))
    return easy[0]


def last_resort(draft: Draft[T], catalog: Catalog, size: int) -> T:
    """The same for every seed. If this succeeds once, no seed can fail."""
    return _best_of_tries(draft, Sampler(catalog, Dice("last resort"), size))


def situation(draft: Draft[T], sampler: Sampler) -> T:
    try:
        return _best_of_tries(draft, sampler)
    except UnfitError:
        return last_resort(draft, sampler.catalog, sampler.size)
