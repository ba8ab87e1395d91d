"""Finding a page of results without scanning the catalogue.

Each term has the list of rows that carry it, and rows are in order of price. A query walks the
shortest of its lists, cut to its price range, and looks each row up in the others, or in their
bitmaps if they are long. In order of price it stops at the end of the page; in any other it keeps
the best page seen so far.
"""

from acworld_kernels.native import kernel
from acworld_kernels.schema import Code
from acworld_kernels.tables import Place
from acworld_kernels.trade.catalog.tables import Query
from acworld_kernels.trade.tables import TradeWorld

_ROW_BITS = 32
_ROW_MASK = (1 << _ROW_BITS) - 1
_LAST = (1 << 63) - 1


class Sort(Code):
    NAME = 0
    """By title, then by price."""
    CHEAPEST = 1
    """By price, rising."""
    DEAREST = 2
    """By price, falling."""
    SHOP = 3
    """By the shop's name, then by price."""
    MORE = 4
    """The next page of this need's last search."""


@kernel
def _first_costing(world: TradeWorld, price: int) -> int:
    """The first article at this price or above."""
    first, end = 1, len(world.articles)
    while first < end:
        middle = (first + end) >> 1
        if world.articles[middle].price < price:
            first = middle + 1
        else:
            end = middle
    return first


@kernel
def _seek(world: TradeWorld, first: int, end: int, article: int) -> int:
    """The first posting between two positions that is not before an article."""
    count = end - first
    while count > 1:
        half = count >> 1
        first = first + half if world.postings[first + half - 1] < article else first
        count -= half
    return first + 1 if count and world.postings[first] < article else first


@kernel
def has_term(world: TradeWorld, article: int, term: int) -> bool:
    bitmap = world.bitmap_starts[term]
    if bitmap:
        return world.bitmaps[bitmap + (article >> 3)] >> (article & 7) & 1 == 1
    end = world.posting_starts[term + 1]
    position = _seek(world, world.posting_starts[term], end, article)
    return position < end and world.postings[position] == article


@kernel
def listing_of(world: TradeWorld, article: int) -> int:
    """The world's own row for an article, or 0 if it has none."""
    for row in range(1, len(world.met)):
        if world.met[row].article == article:
            return row
    return 0


@kernel
def _rank(world: TradeWorld, order: int, article: int) -> int:
    """A positive number that sorts the results and ends in the row."""
    if order == Sort.CHEAPEST:
        return article
    if order == Sort.DEAREST:
        return len(world.articles) - article << _ROW_BITS | article
    key = world.title_keys[article] if order == Sort.NAME else world.shop_keys[article]
    return key << _ROW_BITS | article


@kernel
def article_of(rank: int) -> int:
    return rank & _ROW_MASK


@kernel
def _rarest(world: TradeWorld, query: Query) -> int:
    """The term with the fewest postings, or 0 if the query has none."""
    rarest, fewest = 0, _LAST
    for index in range(query.count):
        term = query.terms[index]
        postings = world.posting_starts[term + 1] - world.posting_starts[term]
        if postings < fewest:
            rarest, fewest = term, postings
    return rarest


@kernel
def _matches(world: TradeWorld, query: Query, walked: int, article: int) -> bool:
    for index in range(query.count):
        if query.terms[index] != walked and not has_term(world, article, query.terms[index]):
            return False
    if not query.in_stock:
        return True
    row = listing_of(world, article)
    return (world.stocks[row].units[Place.SHELF] if row else world.articles[article].stock) > 0


@kernel
def _insert(world: TradeWorld, found: int, rank: int) -> int:
    """Put a rank in its place among the hits, dropping the last if they are full."""
    place = min(found, len(world.hits) - 1)
    while place and world.hits[place - 1] > rank:
        world.hits[place] = world.hits[place - 1]
        place -= 1
    world.hits[place] = rank
    return min(found + 1, len(world.hits))


@kernel
def find(world: TradeWorld, query: Query) -> int:
    """Fill `world.hits` with the ranks of the first matches after the cursor, and count them."""
    low, high = _first_costing(world, query.least), _first_costing(world, query.most + 1)
    rising, falling = query.order == Sort.CHEAPEST, query.order == Sort.DEAREST
    if rising:
        low = max(low, query.cursor + 1)
    elif falling and query.cursor:
        high = article_of(query.cursor)
    first, end, walked = low, high, _rarest(world, query)
    if walked:
        first = _seek(world, world.posting_starts[walked], world.posting_starts[walked + 1], low)
        end = _seek(world, first, world.posting_starts[walked + 1], high)

    order, found, to_beat = query.order, 0, _LAST
    for step in range(end - first):
        position = end - 1 - step if falling else first + step
        article = world.postings[position] if walked else position
        rank = _rank(world, order, article)
        if query.cursor < rank < to_beat and _matches(world, query, walked, article):
            found = _insert(world, found, rank)
            if found == len(world.hits):
                if rising or falling:
                    break
                to_beat = world.hits[found - 1]
    return found
