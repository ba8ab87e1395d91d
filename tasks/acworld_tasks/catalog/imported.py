"""A shop's own products as a catalogue. They have no features or attributes."""

from collections.abc import Iterable, Sequence

import numpy as np

from acworld_kernels.schema import dtype
from acworld_kernels.trade.catalog.tables import TERM_BITS, Article, Facet
from acworld_kernels.trade.codes import MAX_PRICE
from acworld_tasks.catalog.catalog import Catalog, words_in
from acworld_tasks.catalog.stored import UNLIMITED, StoredCatalog

TITLE_WORDS = 24
"""Search knows a title by this many of its words."""
MOST_STOCK = 9_999
"""What a listing shows if it has more, or never sells out."""
MOST_NAMES = 32_767
"""Of categories, and of shops."""
MOST_WORDS = (1 << TERM_BITS) - 2 * MOST_NAMES - 2

_UNNAMED_SHOP = "The shop"


def _numbering(names: Iterable[str], what: str, most: int) -> dict[str, int]:
    """Alphabetical, with 0 for the empty name."""
    ordered = sorted(sorted({"", *names}), key=str.casefold)
    if len(ordered) - 1 > most:
        raise ValueError(f"it has {len(ordered) - 1:,} {what}, and the tasks take {most:,}")
    return {name: number for number, name in enumerate(ordered)}


def _head(words: Sequence[str]) -> str:
    """The last real word of a title mostly says what the thing is."""
    real = [word for word in words if word.isalpha() and len(word) > 2]
    return (real or words or [""])[-1]


def imported_catalog(stored: StoredCatalog) -> Catalog:
    """Listings that are not published count as sold out."""
    if (dearest := max(stored.prices)) > MAX_PRICE:
        raise ValueError(
            f"it has a price of {dearest / 100:,.2f}, and the tasks take {MAX_PRICE / 100:,.2f}"
        )
    merchants = [name or _UNNAMED_SHOP for name in stored.merchants]
    shops = _numbering(merchants, "merchants", MOST_NAMES)
    categories = _numbering(stored.categories, "categories", MOST_NAMES)
    titles = _numbering(stored.titles, "titles", len(stored.titles))
    spelled = [words_in(title)[:TITLE_WORDS] for title in titles]
    words = _numbering((word for title in spelled for word in title), "words", MOST_WORDS)
    title_words = np.zeros((len(titles), max(1, *map(len, spelled))), np.int32)
    for row, title in zip(title_words, spelled, strict=True):
        row[: len(title)] = [words[word] for word in title]

    stock = np.array(stored.stock)
    stock = np.where(stock == UNLIMITED, MOST_STOCK, np.minimum(stock, MOST_STOCK))
    articles = np.zeros(len(stock) + 1, dtype(Article))
    listed = articles[1:]
    listed["price"], listed["stock"] = stored.prices, stock * stored.published
    listed["title"] = [titles[title] for title in stored.titles]
    listed["shop"] = [shops[name] for name in merchants]
    listed["category"] = [categories[name] for name in stored.categories]
    pairs = zip(stored.titles, stored.variants, strict=True)
    captions = ["", *(f"{title} ({variant})" if variant else title for title, variant in pairs)]
    order = np.argsort(articles["price"], kind="stable")
    return Catalog(
        articles[order],
        title_words,
        np.array([words[_head(title)] for title in spelled]),
        tuple(words),
        {Facet.CATEGORY: tuple(categories), Facet.FEATURE: ("",), Facet.SHOP: tuple(shops)},
        [captions[row] for row in order],
    )
