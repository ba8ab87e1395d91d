"""The generated catalogue.

It uses only whole numbers, its own hash and stable sorts, so every NumPy version and processor
gives the same bytes. Consecutive draws form the variants of a product, which share a title.
"""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from acworld_kernels.chance import draw
from acworld_kernels.schema import dtype
from acworld_kernels.trade.catalog.tables import Article, Facet
from acworld_tasks.capabilities.shopping import RANGES
from acworld_tasks.catalog.catalog import Catalog, Numbers
from acworld_tasks.catalog.names import BRANDS, COLOURS, FEATURES, GOODS, MODELS, SHOPS, STYLES
from acworld_tasks.trade.dice import Dice

LISTINGS = 785_022
"""The size of ACWorld's catalogue."""

_NOUNS = tuple(noun for _, goods in GOODS.values() for noun in goods.split())
_WORDS = ("", *sorted((*BRANDS, *STYLES, *COLOURS, *_NOUNS, *MODELS)))
_WORD_BITS = len(_WORDS).bit_length()
_NOUN_PLACE = 3

# Chances, in percent.
_NEW_PRODUCT = 70
_OWN_CATEGORY = 66
"""That a product is filed in its noun's own category, and not in one of three others."""
_UNFILED = 5
_MISSING_FIELD = 20
_ENDS_IN_99 = 30
_SOLD_OUT, _BARGAIN_SOLD_OUT = 10, 40

_LISTINGS_A_SHOP = 200
_DISCOUNTERS = 3
"""The largest shops, which charge a quarter less."""
_SPREAD = 1024
"""A product's price goes with the square of this plus three draws below it."""


class _Draws:
    """One random number for each subject, hashed from the seed, the subject and a purpose."""

    def __init__(self, seed: int, subjects: Numbers) -> None:
        self._seed, self._subjects = seed, subjects.astype(np.uint64)

    def bits(self, purpose: str) -> NDArray[np.uint32]:
        key = draw(self._seed, int.from_bytes(purpose.encode()) % (1 << 61)) % (1 << 64)
        mixed = self._subjects + np.uint64(key)
        for multiplier in (0x9E3779B97F4A7C15, 0xD6E8FEB86659FD93):
            mixed *= np.uint64(multiplier)
            mixed ^= mixed >> np.uint64(32)
        return mixed.astype(np.uint32)

    def below(self, purpose: str, limit: int) -> Numbers:
        return (self.bits(purpose) % np.uint32(limit)).astype(np.int32)

    def percent(self, purpose: str) -> Numbers:
        return self.below(purpose, 100)

    def popular(self, purpose: str, count: int, evenness: int) -> Numbers:
        """Ranks from 0, each drawn in proportion to 1 / (rank + evenness)."""
        ends = np.cumsum([(1 << 18) // (rank + evenness) for rank in range(count)])
        ranks = np.repeat(np.arange(count, dtype=np.int16), np.diff(ends, prepend=0))
        drawn: Numbers = ranks[self.below(purpose, len(ranks))]
        return drawn


def _shuffled(seed: int, purpose: str, count: int) -> Numbers:
    return np.array(Dice(purpose, seed).shuffled(range(count)), np.int16)


def _numbers(words: Sequence[str]) -> Numbers:
    number_of = {word: number for number, word in enumerate(_WORDS)}
    return np.array([number_of[word] for word in words], np.int64)


def _titles(products: _Draws, nouns: Numbers) -> tuple[Numbers, Numbers]:
    """Each listing's title, and each title's words: brand, style, colour, noun and model."""
    key = _numbers(BRANDS)[products.popular("brand", len(BRANDS), 20)]
    key = key << _WORD_BITS | _numbers(STYLES)[products.below("style", len(STYLES))]
    key = key << _WORD_BITS | _numbers(COLOURS)[products.below("colour", len(COLOURS))]
    key = key << _WORD_BITS | _numbers(_NOUNS)[nouns]
    key = key << _WORD_BITS | _numbers(MODELS)[products.below("model", len(MODELS))]
    keys, titles = np.unique(key, return_inverse=True)
    words = np.zeros((len(keys) + 1, 5), np.int16)
    for place in range(5):
        words[1:, 4 - place] = keys >> place * _WORD_BITS & (1 << _WORD_BITS) - 1
    return titles + 1, words


def _categories(products: _Draws, nouns: Numbers) -> Numbers:
    home, roll = nouns // (len(_NOUNS) // len(GOODS)), products.percent("filing")
    astray = 1 + (nouns + 7 * products.below("astray", 3)) % (len(GOODS) - 1)
    filed = 1 + (home + np.where(roll < _OWN_CATEGORY, 0, astray)) % len(GOODS)
    return np.where(roll < 100 - _UNFILED, filed, 0)


def _prices(
    products: _Draws, listings: _Draws, nouns: Numbers, discounted: NDArray[np.bool_]
) -> tuple[Numbers, NDArray[np.bool_]]:
    """The prices, and which are bargains."""
    usual = np.repeat([price for price, _ in GOODS.values()], len(_NOUNS) // len(GOODS))
    usual = usual * (60 + np.arange(len(_NOUNS)) * 37 % 100)
    level = _SPREAD + sum(products.below(f"level {part}", _SPREAD) for part in range(3))
    cents = usual[nouns].astype(np.int64) * level * level // (4 * _SPREAD * _SPREAD)
    cents = cents * (100 + listings.below("variant", 20)) // np.where(discounted, 133, 100)
    ends_in_99 = listings.percent("charm") < _ENDS_IN_99
    return np.where(ends_in_99, cents // 100 * 100 + 99, cents), np.less(level, 3 * _SPREAD // 2)


def _fill_details(
    articles: NDArray[np.void], listings: _Draws, bargains: NDArray[np.bool_]
) -> None:
    sold_out = listings.percent("sold out") < np.where(bargains, _BARGAIN_SOLD_OUT, _SOLD_OUT)
    articles["stock"] = np.where(sold_out, 0, 1 + listings.popular("stock", 60, 4))
    bits = listings.bits("features")
    articles["features"] = bits & bits >> 16 & (1 << len(FEATURES)) - 1
    for attribute, (least, most) in RANGES.items():
        value, roll = np.divmod(listings.below(attribute.name, 100 * (most - least + 1)), 100)
        articles["attributes"][:, attribute] = np.where(roll < _MISSING_FIELD, 0, least + value)


@lru_cache(maxsize=2)
def generate_catalog(count: int = LISTINGS, seed: int = 0) -> Catalog:
    listings = _Draws(seed, np.arange(count))
    products = _Draws(seed, np.cumsum(listings.percent("product") < _NEW_PRODUCT))
    nouns = _shuffled(seed, "nouns", len(_NOUNS))[products.popular("noun", len(_NOUNS), 12)]
    shops = sorted(Dice("shops", seed).sample(SHOPS, max(8, count // _LISTINGS_A_SHOP)))
    sizes = products.popular("shop", len(shops), 2)

    drawn = np.zeros(count + 1, dtype(Article))
    articles = drawn[1:]
    articles["title"], title_words = _titles(products, nouns)
    articles["shop"] = 1 + _shuffled(seed, "sizes", len(shops))[sizes]
    articles["category"] = _categories(products, nouns)
    articles["price"], bargains = _prices(products, listings, nouns, sizes < _DISCOUNTERS)
    _fill_details(articles, listings, bargains)
    return Catalog(
        drawn.take(np.argsort(drawn["price"], kind="stable")),
        title_words,
        title_words[:, _NOUN_PLACE],
        _WORDS,
        {Facet.CATEGORY: ("", *GOODS), Facet.FEATURE: ("", *FEATURES), Facet.SHOP: ("", *shops)},
    )
