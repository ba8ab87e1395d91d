"""What the cards of listings and needs say in a world with a catalogue."""

from acworld_kernels.native import kernel
from acworld_kernels.schema import Code
from acworld_kernels.trade.catalog.tables import FACETS, Facet, Want
from acworld_kernels.trade.codes import Noun, noun_of, row_of
from acworld_kernels.trade.subjects.listings import ListingFact
from acworld_kernels.trade.subjects.needs import NeedFact, need_ref
from acworld_kernels.trade.tables import Card, TradeWorld

WORDS = 1 << FACETS
"""The bit of `ArticleFact.FITS` for a need's words."""


class ArticleFact(Code):
    """These follow the attributes, which are 0 if missing or the listing is unread."""

    FEATURES = ListingFact.FEATURES
    """A bit for each feature, once it is read."""
    CATEGORY = 9
    """The number of its category; 0 if it has none."""
    SHOP = 10
    """The number of the shop that sells it."""
    FITS = 11
    """What it has of its need: 1 the category, 2 the feature, 4 the shop and 8 the words, added."""
    PICKED = ListingFact.PICKED
    """Units in your cart."""
    PLACE = 13
    """Its place, from 1, in the last search that showed it."""


class WantFact(Code):
    ORDERED = NeedFact.ORDERED
    """Units ordered for it."""
    RESULTS = NeedFact.RESULTS
    """Listings that its last search has shown."""
    MORE = NeedFact.MORE
    """1 if that search has a further page."""
    CATEGORY = 8
    """The number of the category that it names, or 0."""
    FEATURE = 9
    """The number, from 1, of the feature that it names, or 0."""
    SHOP = 10
    """The number of the shop that it names, or 0."""
    REQUIRED = 11
    """Which of them a listing must have: 1 the category, 2 the feature and 4 the shop, added."""
    FIRST_PREFERENCE = 12
    """The one that is preferred most, likewise, or 0."""
    SECOND_PREFERENCE = 13
    """The one that is preferred next, or 0."""


@kernel
def _fits(card: Card, features: int, want: Want) -> int:
    category, feature = want.values[Facet.CATEGORY], want.values[Facet.FEATURE]
    bits = 0
    if category and category == card.facts[ArticleFact.CATEGORY]:
        bits |= 1 << Facet.CATEGORY
    if feature and features >> feature - 1 & 1:
        bits |= 1 << Facet.FEATURE
    if want.values[Facet.SHOP] == card.facts[ArticleFact.SHOP]:
        bits |= 1 << Facet.SHOP
    return bits


@kernel
def _annotate_listing(world: TradeWorld, row: int, card: Card) -> None:
    met = world.met[row]
    article = world.articles[met.article]
    card.time = met.tick
    card.facts[ArticleFact.CATEGORY], card.facts[ArticleFact.SHOP] = article.category, article.shop
    fits = _fits(card, article.features, world.wants[row_of(card.subject)])
    card.facts[ArticleFact.FITS] = fits | (WORDS if met.on_topic else 0)
    card.facts[ArticleFact.PLACE] = met.place


@kernel
def _annotate_need(world: TradeWorld, row: int, card: Card) -> None:
    want, query = world.wants[row], world.queries[row]
    card.amount, card.other = want.budget, need_ref(want.substitute)
    card.facts[WantFact.RESULTS] = query.shown
    card.facts[WantFact.MORE] = 1 if query.more else 0
    for facet in range(FACETS):
        card.facts[WantFact.CATEGORY + facet] = want.values[facet]
    card.facts[WantFact.REQUIRED] = want.required
    card.facts[WantFact.FIRST_PREFERENCE] = want.preferred[0]
    card.facts[WantFact.SECOND_PREFERENCE] = want.preferred[1]


@kernel
def annotate(world: TradeWorld, card: Card) -> None:
    """Add what the catalogue knows to a card that its own subject has described."""
    if noun_of(card.ref) == Noun.LISTING:
        _annotate_listing(world, row_of(card.ref), card)
    elif noun_of(card.ref) == Noun.NEED:
        _annotate_need(world, row_of(card.ref), card)
