"""Questions: each takes one answer, with a citation. The platform checks neither for truth.

In a question's row, `holder` is who must answer and `issuer` who asks. `amount` is its bound until
it is answered with a value, and `quantity` is the citation.
"""

from acworld_kernels.native import kernel
from acworld_kernels.platform import TRADERS
from acworld_kernels.reasons import Reason
from acworld_kernels.schema import Code
from acworld_kernels.tables import SYSTEM, Command
from acworld_kernels.trade.codes import MAX_PRICE, Do, Field, Noun, row_of
from acworld_kernels.trade.moves import Move, Subject
from acworld_kernels.trade.notices import How, notify, record_change
from acworld_kernels.trade.rows import Paper
from acworld_kernels.trade.subjects.records import Topic
from acworld_kernels.trade.tables import Card, TradeWorld


class QuestionKind(Code):
    VALUE = 1
    """What is its value of the topic?"""
    PLACE = 2
    """Where does it stand on the topic among the listings asked about, the best being 1?"""
    AT_LEAST = 3
    """Is its value of the topic at least the one given?"""
    AT_MOST = 4
    """Is its value of the topic at most the one given?"""
    GREATER = 5
    """Is its value of the topic greater than that of the thing it is compared with?"""
    SAME = 6
    """Is its value of the topic the same as that of the thing it is compared with?"""
    SUPPORTED = 7
    """Do the records bear out this claim?"""


class QuestionState(Code):
    """After the first, each is its `Report` plus 1."""

    OPEN = 0
    GIVEN_VALUE = 1
    AFFIRMED = 2
    DENIED = 3
    LEFT_UNKNOWN = 4


class StatementFact(Code):
    TOPIC = 0
    """What it speaks of."""
    VALUE = 1
    """The figure that it gives, unless that is a price."""


class Report(Code):
    VALUE = 0
    """Give the amount as the answer."""
    TRUE = 1
    FALSE = 2
    UNKNOWN = 3
    """Say that the sources do not settle it."""


@kernel
def describe_statement(paper: Paper, card: Card) -> None:
    """What questions and claims have in common. Both are plain without being read."""
    card.version, card.kind, card.state = paper.version, paper.kind, paper.state
    card.party, card.subject, card.other = paper.issuer, paper.subject, paper.other
    card.read = True
    card.facts[StatementFact.TOPIC] = paper.facts[StatementFact.TOPIC]
    if paper.facts[StatementFact.TOPIC] == Topic.PRICE:
        card.amount = paper.amount
    else:
        card.facts[StatementFact.VALUE] = paper.amount


@kernel
def restate(world: TradeWorld, command: Command, noun: int, paper: Paper, state: int) -> None:
    """Move a question or a claim to a new state, on the strength of the command's citation."""
    record_change(world, noun, row_of(command.ref), Field.STATE, paper.state, state)
    paper.state, paper.quantity = state, command.aux
    paper.version += 1
    notify(world, command.actor, command.ref, How.UPDATE)


@kernel
def give_value(world: TradeWorld, command: Command, noun: int, paper: Paper) -> None:
    record_change(world, noun, row_of(command.ref), Field.VALUE, paper.amount, command.amount)
    paper.amount = command.amount


@kernel
def describe(world: TradeWorld, actor: int, row: int, card: Card) -> bool:
    question = world.questions[row]
    describe_statement(question, card)
    card.part, card.turn = world.actors[actor].side, question.state == QuestionState.OPEN
    card.finished = not card.turn
    return question.kind != 0 and actor in (question.holder, SYSTEM)


@kernel
def permits_report(card: Card, mode: int) -> int:
    if not card.turn:
        return Reason.WRONG_STATE
    if mode == Report.UNKNOWN:
        fits = card.kind != QuestionKind.SUPPORTED
    else:
        fits = (mode == Report.VALUE) == (card.kind <= QuestionKind.PLACE)
    return Reason.OK if fits else Reason.BAD_MODE


@kernel
def check_value(world: TradeWorld, command: Command) -> int:
    return Reason.OK if command.amount <= MAX_PRICE else Reason.OUT_OF_RANGE


@kernel
def report(world: TradeWorld, command: Command) -> None:
    question = world.questions[row_of(command.ref)]
    if command.mode == Report.VALUE:
        give_value(world, command, Noun.QUESTION, question)
    restate(world, command, Noun.QUESTION, question, command.mode + 1)


SUBJECT = Subject(
    Noun.QUESTION,
    "questions",
    describe,
    {"party": "asked by", "subject": "about", "other": "compared with", "amount": "price given"},
    kinds=QuestionKind,
    states=QuestionState,
    facts=StatementFact,
    coded_facts={StatementFact.TOPIC: Topic},
)

MOVES = (
    Move(
        Do.REPORT,
        Noun.QUESTION,
        TRADERS,
        "Answer a question, once and for all.",
        report,
        permits_report,
        check_value,
        modes=Report,
        second=Noun.RECORD,
        second_or=Noun.LISTING,
        second_optional=True,
        arguments={"aux": "the record or listing cited", "amount": "the value; a price in cents"},
    ),
)
