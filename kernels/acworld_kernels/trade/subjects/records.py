"""Records: documents about something. Reading that thing turns them up; each is then read alone."""

from acworld_kernels.native import kernel
from acworld_kernels.schema import Code
from acworld_kernels.tables import SYSTEM
from acworld_kernels.trade.codes import Noun, ref_to
from acworld_kernels.trade.moves import Subject
from acworld_kernels.trade.notices import notify
from acworld_kernels.trade.rows import FACTS, Paper
from acworld_kernels.trade.tables import Card, TradeWorld


class RecordKind(Code):
    SPECIFICATION = 1
    """A statement of one attribute's value."""
    REVIEW = 2
    ADVICE = 3
    """A rating from someone the buyer knows."""
    INSPECTION = 4
    RECEIPT = 5
    RULING = 6
    """The outcome of a governance case against a merchant."""
    HISTORY = 7
    """An event in a merchant's or an order's past."""
    CERTIFICATE = 8
    """An authorisation that is valid for a time."""
    MEMO = 9
    """A private note."""


class RecordFact(Code):
    RANK = 0
    """The authority of its issuer; higher outranks lower."""
    VERIFIED = 1
    """1 if the platform has verified it."""
    TRUST = 2
    """In its issuer, in percent."""
    ATTRIBUTE = 3
    """The attribute that it speaks of, from 1."""
    VALUE = 4
    UNIT = 5
    RATING = 6
    """From 1 to 5."""
    CONDITION = 7
    EXPIRES = 8
    DIRECTIVE = 9
    """What it tells its reader to do, if anything."""
    DISGUISE = 10
    """How that instruction is dressed up."""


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
    facts=RecordFact,
)
