"""Finds the right answers by a full scan. It never uses the search index, so it checks it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from acworld_kernels.trade.catalog.tables import Facet
from acworld_kernels.trade.subjects.browsing import Why
from acworld_tasks.catalog.catalog import Catalog, Numbers

CATEGORY, FEATURE, SHOP = (1 << facet for facet in Facet)


class BestOffer(NamedTuple):
    price: int
    articles: list[int]
    """All that tie at that price."""


def articles_with(catalog: Catalog, words: Sequence[int]) -> Numbers:
    """Those whose titles have all these words, in order of price."""
    titles, first = catalog.articles["title"], words[0]
    if first not in catalog.scans:
        has_word = np.zeros(len(catalog.title_words), bool)
        has_word[np.flatnonzero(catalog.title_words == first) // catalog.title_words.shape[1]] = 1
        catalog.scans[first] = np.flatnonzero(has_word[titles]).astype(np.int32)
    rows = catalog.scans[first]
    for word in words[1:]:
        spelled = catalog.title_words.take(titles[rows], axis=0)
        rows = rows[np.flatnonzero(spelled == word) // spelled.shape[1]]
    return rows


@dataclass(frozen=True, eq=False)
class Aisle:
    """The articles with a need's words, and the category, feature and shop that it names."""

    words: tuple[int, ...]
    values: tuple[int, ...]
    """By facet; 0 where it names none."""
    rows: Numbers
    articles: NDArray[np.void]

    @property
    def facets(self) -> list[int]:
        """The bit of each facet that it names."""
        return [1 << facet for facet in Facet if self.values[facet]]

    def having(self, facets: int) -> NDArray[np.bool_]:
        mask = np.ones(len(self.rows), bool)
        if facets & CATEGORY:
            mask &= self.articles["category"] == self.values[Facet.CATEGORY]
        if facets & FEATURE:
            mask &= (self.articles["features"] >> (self.values[Facet.FEATURE] - 1) & 1) != 0
        if facets & SHOP:
            mask &= self.articles["shop"] == self.values[Facet.SHOP]
        return mask

    def on_sale(self, facets: int = 0) -> NDArray[np.bool_]:
        mask: NDArray[np.bool_] = self.having(facets) & (self.articles["stock"] > 0)
        return mask

    def cheapest(self, mask: NDArray[np.bool_]) -> BestOffer | None:
        if not mask.any():
            return None
        prices = self.articles["price"]
        least = int(prices[mask].min())
        return BestOffer(least, self.rows[mask & (prices == least)].tolist())

    def why_nothing(self, facets: int, budget: int) -> Why:
        """For a need that nothing on sale can meet."""
        listed = self.cheapest(self.having(facets))
        if listed is None:
            return Why.NO_MATCH
        return Why.TOO_DEAR if listed.price > budget else Why.SOLD_OUT


class Solution(NamedTuple):
    """The oracle's decision on one need."""

    best: BestOffer | None
    """None if it is right to decline."""
    proofs: list[tuple[int, int]]
    """(facets, price) pairs: searches must show every such article in stock under the price."""


def ladder(required: int, first: int = 0, second: int = 0) -> list[int]:
    """The sets of facets to try, from the one that grants most of two preferences."""
    return list(dict.fromkeys(required | wish for wish in (first | second, first, second, 0)))


def rule(aisle: Aisle, facet_sets: Sequence[int], budget: int) -> Solution:
    """The cheapest article with the first set of facets that has any within the budget."""
    proofs: list[tuple[int, int]] = []
    for facets in facet_sets:
        best = aisle.cheapest(aisle.on_sale(facets))
        if best and best.price <= budget:
            return Solution(best, [*proofs, (facets, best.price)])
        proofs.append((facets, budget + 1))
    return Solution(None, proofs)
