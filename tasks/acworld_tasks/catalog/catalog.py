"""A catalogue in memory: its articles, their titles as word numbers, and the index over them."""

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from acworld_kernels.trade.catalog.tables import Facet

Numbers = NDArray[np.signedinteger[Any]]

UNKNOWN_TERM = 1
"""Stands for any word that the catalogue lacks, and so matches nothing."""


_COMMON = 64
"""A term that one article in so many has gets a bitmap."""


def words_in(text: str) -> list[str]:
    return list(dict.fromkeys(re.findall(r"\w+", unicodedata.normalize("NFKC", text).casefold())))


@dataclass(frozen=True, eq=False)
class Catalog:
    """Every sequence has a blank at 0. No array is written to after this is made."""

    articles: NDArray[np.void]
    """`Article` rows, in order of price."""
    title_words: Numbers
    """A row for each title: the numbers of its distinct words, then zeros."""
    heads: Numbers
    """For each title, the word that says what the thing is."""
    words: Sequence[str]
    """Sorted."""
    names: Mapping[Facet, Sequence[str]]
    """What each value of each facet is called."""
    captions: Sequence[str] = ()
    """Each article's name as its file wrote it, if it has a file."""
    scans: dict[int, Numbers] = field(default_factory=dict, repr=False)
    """The oracle's finished scans, by word."""

    def title(self, article: int) -> str:
        if self.captions:
            return self.captions[article]
        numbers = self.title_words[self.articles["title"][article]]
        return " ".join(self.words[word].capitalize() for word in numbers)

    def term(self, facet: Facet, value: int) -> int:
        return self._first_terms[facet] + value if value else 0

    def word_term(self, word: int) -> int:
        return self._first_terms[len(Facet)] + word if word else 0

    def word_of(self, term: int) -> str:
        return self.words[term - self._first_terms[len(Facet)]]

    def term_for_word(self, word: str) -> int:
        number = bisect_left(self.words, word)
        return self.word_term(number) if word in self.words[number : number + 1] else UNKNOWN_TERM

    def term_for_name(self, facet: Facet, name: str) -> int:
        """0 if there is none. Spacing does not matter, nor case unless two names differ in it."""
        names = [" ".join(known.split()) for known in self.names[facet]]
        wanted = " ".join(name.split())
        if wanted not in names:
            names, wanted = [known.casefold() for known in names], wanted.casefold()
        return self.term(facet, names.index(wanted)) if wanted in names else 0

    @cached_property
    def _first_terms(self) -> list[int]:
        """Terms run: none, the unknown one, each facet's values, and the words."""
        counts = [len(self.names[facet]) - 1 for facet in Facet]
        return [UNKNOWN_TERM + sum(counts[:facet]) for facet in range(len(Facet) + 1)]

    @cached_property
    def stocked(self) -> Numbers:
        return np.flatnonzero(self.articles["stock"]).astype(np.int32)

    @cached_property
    def tables(self) -> dict[str, NDArray[Any]]:
        """The engine's shared tables."""
        articles, names = self.articles, self.names
        features = [
            np.flatnonzero(articles["features"] >> bit & 1)
            for bit in range(len(names[Facet.FEATURE]) - 1)
        ]
        lists = [
            _invert(articles["category"][:, None], len(names[Facet.CATEGORY])),
            *((rows.astype(np.int32), np.array([len(rows)])) for rows in features),
            _invert(articles["shop"][:, None], len(names[Facet.SHOP])),
            _invert(self.title_words[articles["title"]], len(self.words)),
        ]
        postings, lengths = map(np.concatenate, zip(*lists, strict=True))
        starts = np.cumsum(np.concatenate([np.zeros(UNKNOWN_TERM + 2, np.int64), lengths]))
        tables: dict[str, NDArray[Any]] = {
            "articles": articles,
            "title_keys": articles["title"].copy(),
            "shop_keys": articles["shop"].copy(),
            "posting_starts": starts.astype(np.int32),
            "postings": postings,
            **_bitmaps(starts, postings, len(articles)),
        }
        for table in tables.values():
            table.flags.writeable = False
        return tables


def _invert(values: Numbers, count: int) -> tuple[Numbers, Numbers]:
    """The rows that hold each value from 1, end to end, and how many do."""
    lengths = np.bincount(values.ravel(), minlength=count)
    places = np.argsort(values, axis=None, kind="stable")[lengths[0] :]
    places //= values.shape[1]
    return places.astype(np.int32), lengths[1:]


def _bitmaps(starts: Numbers, postings: Numbers, rows: int) -> dict[str, NDArray[Any]]:
    common, width = np.flatnonzero(np.diff(starts) * _COMMON >= rows), -(-rows // 8)
    bitmaps, places = np.zeros((1 + len(common), width), np.uint8), np.zeros(len(starts), np.int32)
    for place, term in enumerate(common, start=1):
        has_term = np.zeros(rows, bool)
        has_term[postings[starts[term] : starts[term + 1]]] = True
        bitmaps[place], places[term] = np.packbits(has_term, bitorder="little"), place * width
    return {"bitmap_starts": places, "bitmaps": bitmaps.view(np.int8).ravel()}
