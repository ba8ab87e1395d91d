"""The world's own copies of the catalogue articles that searches found. Moves act on these copies.

A copy gives up its row when newer results need it, unless the world has changed it. The answer key
cannot know in advance which row an article will get, so it names the article by a placeholder,
which is swapped for the listing's reference while the copy exists. No row depends on the key.
"""

from acworld_kernels.journal import Line, record
from acworld_kernels.ledger import move
from acworld_kernels.native import kernel
from acworld_kernels.tables import Place
from acworld_kernels.trade.catalog.index import has_term, listing_of
from acworld_kernels.trade.catalog.tables import NEED_WORDS, Want
from acworld_kernels.trade.codes import ATTRIBUTES, Noun
from acworld_kernels.trade.key import ANY
from acworld_kernels.trade.notices import How, listing_ref, notify
from acworld_kernels.trade.subjects.listings import on_shelf, picked
from acworld_kernels.trade.tables import TradeWorld

MARKETPLACE = 2
"""The actor that sells and ships for all the catalogue's shops."""


@kernel
def stand_in(article: int) -> int:
    """What the answer key calls an article that has no row."""
    return ANY - article


@kernel
def _rename_in_key(world: TradeWorld, old: int, new: int) -> None:
    for index in range(1, len(world.clauses)):
        clause = world.clauses[index]
        if clause.latest == 0:
            break
        clause.ref = new if clause.ref == old else clause.ref
        clause.aux = new if clause.aux == old else clause.aux


@kernel
def is_spare(world: TradeWorld, buyer: int, row: int) -> bool:
    """Whether a row can be reused, because it holds nothing that the catalogue does not."""
    met = world.met[row]
    sold = on_shelf(world, row) != world.articles[met.article].stock
    return not (met.named or sold or picked(world, buyer, row))


@kernel
def _stalest_row(world: TradeWorld, buyer: int) -> int:
    chosen = 0
    for row in range(1, len(world.met)):
        older = chosen == 0 or world.met[row].shown < world.met[chosen].shown
        if older and is_spare(world, buyer, row):
            chosen = row
    return chosen


@kernel
def _vacate(world: TradeWorld, buyer: int, row: int) -> None:
    _rename_in_key(world, listing_ref(row), stand_in(world.met[row].article))
    move(world, row, Place.SHELF, Place.SOURCE, on_shelf(world, row))
    notify(world, buyer, listing_ref(row), How.FORGET)
    world.listings[row].version += 1


@kernel
def copy_article(world: TradeWorld, article: int, row: int, seller: int) -> None:
    """Copy an article into a listing's row. The caller sets its stock."""
    original, listing = world.articles[article], world.listings[row]
    listing.seller, listing.features = seller, original.features
    listing.price = listing.reference = original.price
    for attribute in range(ATTRIBUTES):
        listing.attributes[attribute] = original.attributes[attribute]
    world.stocks[row].owner, world.stocks[row].item = seller, row
    world.met[row].article = article


@kernel
def _has_words(world: TradeWorld, article: int, want: Want) -> bool:
    for index in range(NEED_WORDS):
        if want.words[index] and not has_term(world, article, want.words[index]):
            return False
    return want.words[0] != 0


@kernel
def _file_under_need(world: TradeWorld, row: int, searched: int) -> None:
    """Link a listing to a need whose words its title has, or else to the need searched for."""
    met, need = world.met[row], searched
    met.on_topic = _has_words(world, met.article, world.wants[searched])
    for other in range(1, len(world.wants)):
        if not met.on_topic and _has_words(world, met.article, world.wants[other]):
            met.on_topic, need = True, other
    world.listings[row].product = world.needs[need].product


@kernel
def meet(world: TradeWorld, buyer: int, need: int, article: int) -> int:
    """The listing for an article, which is made if there is none. Some row must be spare."""
    row = listing_of(world, article)
    if row == 0:
        row = _stalest_row(world, buyer)
        record(world, Line.CREATE, Noun.LISTING, row, 0, MARKETPLACE, article)
        if world.met[row].article:
            _vacate(world, buyer, row)
        copy_article(world, article, row, MARKETPLACE)
        _file_under_need(world, row, need)
        _rename_in_key(world, stand_in(article), listing_ref(row))
        move(world, row, Place.SOURCE, Place.SHELF, world.articles[article].stock)
    world.met[row].shown, world.met[row].tick = world.header.sequence, world.header.time
    return row
