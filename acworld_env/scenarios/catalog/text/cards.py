"""Listings and needs, with names where their cards have numbers."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import replace

from acworld_env.scenarios.trade.text.cards import SUBJECT_OF, CardText
from acworld_kernels.trade.catalog.cards import WORDS, ArticleFact, WantFact
from acworld_kernels.trade.catalog.tables import Facet
from acworld_kernels.trade.codes import Attribute, Noun, row_of
from acworld_kernels.trade.moves import Move
from acworld_kernels.trade.tables import TradeWorld
from acworld_tasks.catalog.catalog import Catalog

_COLUMNS = {
    Noun.LISTING: {"subject": "your need for it", "quantity": "in stock", "amount": "price"},
    Noun.NEED: {"quantity": "units wanted", "amount": "budget", "other": "substitute"},
}
_PARTS = {1 << facet: facet.name.lower() for facet in Facet} | {WORDS: "words"}
_WISHES = (WantFact.REQUIRED, WantFact.FIRST_PREFERENCE, WantFact.SECOND_PREFERENCE)


def _quoted(text: str) -> str:
    """A shop's own text, on one line, with non-ASCII characters left unescaped."""
    return json.dumps(" ".join(text.split()), ensure_ascii=False)


def _parts(bits: int) -> str:
    return ", ".join(name for bit, name in _PARTS.items() if bits & bit)


class CatalogCardText(CardText):
    subjects = SUBJECT_OF | {
        noun: replace(SUBJECT_OF[noun], columns=columns) for noun, columns in _COLUMNS.items()
    }

    def __init__(
        self, world: TradeWorld, actor: int, slot: int, moves: Iterable[Move], catalog: Catalog
    ) -> None:
        self._catalog = catalog
        super().__init__(world, actor, slot, moves)

    def _facts(self) -> Iterator[str]:
        if self._subject.noun not in _COLUMNS:
            return super()._facts()
        fields = self._listing() if self._subject.noun == Noun.LISTING else self._need()
        return (f"{label}: {value}" for label, value in fields.items() if value)

    def _name(self, facet: Facet, value: int) -> str:
        return _quoted(self._catalog.names[facet][value]) if value else ""

    def _listing(self) -> dict[str, int | str]:
        facts, article = self._card.facts, self._world.met[row_of(self._card.ref)].article
        features = range(1, len(self._catalog.names[Facet.FEATURE]))
        held = [feature for feature in features if facts[ArticleFact.FEATURES] >> feature - 1 & 1]
        return {
            "title": _quoted(self._catalog.title(article)),
            "category": self._name(Facet.CATEGORY, facts[ArticleFact.CATEGORY]),
            # A question about the kind of product is answered with this number.
            "category number": facts[ArticleFact.CATEGORY] * self._card.read,
            "shop": self._name(Facet.SHOP, facts[ArticleFact.SHOP]),
            "has of the need": _parts(facts[ArticleFact.FITS]),
            "features": ", ".join(self._name(Facet.FEATURE, feature) for feature in held),
            **{attribute.name.lower(): facts[attribute] for attribute in Attribute},
            "picked": facts[ArticleFact.PICKED],
        }

    def _need(self) -> dict[str, int | str]:
        facts, want = self._card.facts, self._world.wants[row_of(self._card.ref)]
        self.terms["category, feature, shop (for needs)"] = (
            "Each counts only if the need lists it as required or as a preference."
        )
        terms = [want.words[place] for place in range(len(want.words))]
        names = {facet: self._name(facet, facts[WantFact.CATEGORY + facet]) for facet in Facet}
        return {
            "words": _quoted(" ".join(self._catalog.word_of(term) for term in terms if term)),
            **{facet.name.lower(): name for facet, name in names.items()},
            **{wish.name.lower().replace("_", " "): _parts(facts[wish]) for wish in _WISHES},
        }
