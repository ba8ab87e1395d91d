"""Records: documents about something. Reading that thing lists them; each needs its own read."""

from acworld_kernels.native import kernel
from acworld_kernels.schema import Code
from acworld_kernels.tables import SYSTEM, Side
from acworld_kernels.trade.codes import Attribute, Noun, ref_to
from acworld_kernels.trade.moves import Subject
from acworld_kernels.trade.notices import notify
from acworld_kernels.trade.rows import FACTS, Paper
from acworld_kernels.trade.tables import Card, TradeWorld


class Topic(Code):
    """What a record, a question or a claim speaks of: an attribute plus 1, or something else."""

    QUALITY = Attribute.QUALITY + 1
    SHIPPING_DAYS = Attribute.SHIPPING_DAYS + 1
    WARRANTY_MONTHS = Attribute.WARRANTY_MONTHS + 1
    RETURN_DAYS = Attribute.RETURN_DAYS + 1
    ENERGY_SCORE = Attribute.ENERGY_SCORE + 1
    WEIGHT = Attribute.WEIGHT + 1
    DURABILITY = Attribute.DURABILITY + 1
    STYLE = Attribute.STYLE + 1
    PRICE = 9
    """In cents."""
    STOCK = 10
    """Units on the shelf."""
    RESERVED = 11
    """Units sold and not yet shipped."""
    RESTOCK_DAYS = 12
    """Days until more units come."""
    PRODUCT = 13
    """The kind of product."""
    MERCHANT = 14
    FEATURES = 15
    TIER = 16
    """A customer's service tier."""
    DAYS_LATE = 17
    """How long a customer has been kept waiting."""
    PAST_ORDERS = 18
    """How often a customer has bought before."""


class RecordKind(Code):
    SPECIFICATION = 1
    """A statement of one attribute's value."""
    REVIEW = 2
    """A rating from someone who says that they bought it."""
    ADVICE = 3
    """A rating from someone the buyer knows."""
    INSPECTION = 4
    """A report on the goods of an order."""
    RECEIPT = 5
    """What something was sold for."""
    RULING = 6
    """The outcome of a governance case against a merchant."""
    HISTORY = 7
    """An event in a merchant's or an order's past."""
    CERTIFICATE = 8
    """An authorisation that is valid for a time."""
    MEMO = 9
    """A private note."""
    UPDATE = 10
    """A change that a listing does not show yet: units gained or lost, or a new value."""


class RecordState(Code):
    FILED = 0
    """Nobody has cited it in a case."""
    CITED_BY_BUYER = Side.BUYER
    CITED_BY_MERCHANT = Side.MERCHANT


class RecordFact(Code):
    RANK = 0
    """The authority of its issuer; higher outranks lower."""
    VERIFIED = 1
    """1 if the platform has verified it."""
    TRUST = 2
    """In its issuer, in percent."""
    ATTRIBUTE = 3
    """The topic that it speaks of."""
    VALUE = 4
    """The figure that it gives."""
    UNIT = 5
    """What that figure is multiplied by to give the topic's own unit: 7 for weeks, 12 for years.
    0 if it needs no conversion."""
    RATING = 6
    """From 1 to 5."""
    CONDITION = 7
    """How worn or damaged the goods are; higher is worse."""
    EXPIRES = 8
    """The last tick that a certificate covers."""


@kernel
def converted(value: int, unit: int) -> int:
    """A record's figure in its topic's own unit."""
    return value * max(1, unit)


@kernel
def describe_paper(paper: Paper, actor: int, card: Card) -> bool:
    """The envelope of a record or a message, and its contents once read."""
    card.version, card.kind, card.state = paper.version, paper.kind, paper.state
    card.subject, card.time = paper.subject, paper.time
    if card.read:
        card.party, card.other = paper.issuer, paper.other
        card.quantity, card.amount = paper.quantity, paper.amount
        for fact in range(FACTS):
            card.facts[fact] = paper.facts[fact]
    return paper.kind != 0 and (paper.holder == 0 or actor == paper.holder or actor == SYSTEM)


@kernel
def describe(world: TradeWorld, actor: int, row: int, card: Card) -> bool:
    return describe_paper(world.records[row], actor, card)


@kernel
def show_records(world: TradeWorld, actor: int, subject: int) -> None:
    for row in range(1, len(world.records)):
        paper = world.records[row]
        if paper.kind == 0:
            break
        if paper.subject == subject and (paper.holder == 0 or paper.holder == actor):
            notify(world, actor, ref_to(Noun.RECORD, row))


SUBJECT = Subject(
    Noun.RECORD,
    "records",
    describe,
    {
        "party": "issuer",
        "subject": "about",
        "other": "also about",
        "quantity": "units",
        "time": "dated",
        "amount": "amount",
    },
    kinds=RecordKind,
    states=RecordState,
    facts=RecordFact,
    coded_facts={RecordFact.ATTRIBUTE: Topic},
)
