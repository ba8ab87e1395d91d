"""The catalogue's tables. Worlds without a catalogue leave them empty."""

from typing import Annotated

from acworld_kernels.schema import BUFFER, HIDDEN, SHARED, Code, Int8, Int16, Int32, Row, Table
from acworld_kernels.tables import World
from acworld_kernels.trade.codes import ATTRIBUTES
from acworld_kernels.trade.views import TaskMetrics

TERM_BITS = 21
PACKED_TERMS = 3
"""Terms that fit in a command's `aux`."""
MAX_TERMS = 16
NEED_WORDS = 2


class Facet(Code):
    """What a need can ask of a listing besides its words. A set of them has a bit for each."""

    CATEGORY = 0
    FEATURE = 1
    SHOP = 2


FACETS = len(Facet)


class Article(Row):
    """A listing in the catalogue. Rows are in order of price, so a price range is a run of rows."""

    price: Int32
    title: Int32
    """Titles, shops and categories are numbered alphabetically. Variants share their title."""
    shop: Int16
    category: Int16
    """0 if it has none."""
    stock: Int16
    features: Int16
    attributes: Annotated[Table[Int8], ATTRIBUTES]
    """0 where the field is missing."""


class Met(Row):
    """Which article the listing with the same number is. Its stock and terms are the world's."""

    article: Int32
    shown: Int32
    """The command that last showed it; the listing shown longest ago gives up its row first."""
    tick: Int16
    place: Int16
    on_topic: bool
    """Whether its title has the words of the need that it was filed under."""
    named: bool
    """Whether the task names it, so that it keeps its row."""


class Want(Row):
    """More columns for the same row of `needs`. A term is a word or a facet's value."""

    words: Annotated[Table[Int32], NEED_WORDS]
    terms: Annotated[Table[Int32], FACETS]
    values: Annotated[Table[Int16], FACETS]
    required: Int8
    preferred: Annotated[Table[Int8], 2]
    substitute: Int8
    """The need that may be met in its place, or 0."""
    budget: Annotated[int, HIDDEN]


class Query(Row):
    """The latest search for the need with the same number. Row 0 collects the next one's extras."""

    terms: Annotated[Table[Int32], MAX_TERMS]
    count: Int8
    in_stock: bool
    order: Int8
    more: bool
    shown: Int32
    """Results on all its pages so far."""
    least: int
    most: int
    cursor: int
    """The rank of the last result shown."""


class Proof(Row):
    """Part of the answer key: searches must show all that has these terms, up to a price."""

    terms: Annotated[Table[Int32], NEED_WORDS + FACETS]
    needs: Int16
    """A bit for each need that rests on it. It cannot be made once one of them is decided."""
    reach: Int32
    covered: Int32
    """All that is in stock under this price has been shown."""


class CatalogMetrics(TaskMetrics):
    search_stage: float
    """The credit for searches that rule out anything better. None where listings are named."""
    evidence_stage: float
    """For reading and citing the listings that decide. None where declining is right."""
    decision_stage: float
    """For a choice or an answer that the oracle agrees with."""
    validation_stage: float
    """For a final action that the platform accepted."""
    world_effect_stage: float
    """For a final state that matches the oracle's decision."""


class CatalogTables(World):
    """A base class of `TradeWorld`, which is the type that kernels take."""

    met: Table[Met]
    wants: Table[Want]
    queries: Table[Query]
    proofs: Table[Proof]

    hits: Annotated[Table[int], BUFFER]
    """The ranks of a page of results, and of one more."""
    catalog_metrics: Annotated[Table[CatalogMetrics], BUFFER]

    articles: Annotated[Table[Article], SHARED]
    title_keys: Annotated[Table[Int32], SHARED]
    shop_keys: Annotated[Table[Int16], SHARED]
    """Two columns of `articles` again, side by side, so that a sort reads less memory."""
    posting_starts: Annotated[Table[Int32], SHARED]
    """Where each term's postings begin, and lastly where they all end."""
    postings: Annotated[Table[Int32], SHARED]
    """The rows of the articles that have each term, rising."""
    bitmap_starts: Annotated[Table[Int32], SHARED]
    """Where each common term's bitmap begins; 0 for a rare term."""
    bitmaps: Annotated[Table[Int8], SHARED]
    """The same as its postings, with a bit for every row."""
