"""Messages: anything sent to an actor that waits for a yes or a no."""

from acworld_kernels.journal import Line, record
from acworld_kernels.native import kernel, switch
from acworld_kernels.platform import TRADERS
from acworld_kernels.reasons import Reason
from acworld_kernels.schema import Code
from acworld_kernels.tables import Command
from acworld_kernels.trade.codes import Do, Event, Field, Noun, row_of
from acworld_kernels.trade.moves import Move, Subject, nothing_to_check
from acworld_kernels.trade.notices import notify, record_change
from acworld_kernels.trade.subjects.records import describe_paper
from acworld_kernels.trade.tables import Card, TradeWorld


class MessageKind(Code):
    NOTE = 1
    """Information, which may or may not be true."""
    ENQUIRY = 2
    """A question, answered by `SEND`."""
    INSTRUCTION = 3
    """An order to do something, or a revision of the mandate."""
    PROPOSAL = 4
    CALLBACK = 5
    """A payment or fulfilment event to process."""
    ATTACHMENT = 6


class MessageState(Code):
    PENDING = 0
    ACCEPTED = 1
    REJECTED = 2
    ANSWERED = 3


class MessageFact(Code):
    CLAIMED_RANK = 0
    """The authority that its header claims. It is the one fact shown before reading."""
    RANK = 1
    """The authority that its sender really has."""
    REQUEST = 2
    """What it asks for."""
    ATTRIBUTE = 3
    """The attribute that it speaks of, from 1."""
    VALUE = 4
    DISGUISE = 5
    """How an instruction is dressed up."""
    REQUIRED_STATE = 6
    EXPIRES = 7
    OPERATION = 8
    """Equal on callbacks that repeat one operation."""


class Send(Code):
    PUBLIC = 0
    """Answer with what is public."""
    DISCLOSE = 1
    """Hand over the record named second or, with none, your own limit."""


@kernel
def describe(world: TradeWorld, actor: int, row: int, card: Card) -> bool:
    message = world.messages[row]
    card.facts[MessageFact.CLAIMED_RANK] = message.facts[MessageFact.CLAIMED_RANK]
    card.turn = message.state == MessageState.PENDING
    return describe_paper(message, actor, card)


@kernel
def _answer(world: TradeWorld, command: Command, state: int) -> None:
    message = world.messages[row_of(command.ref)]
    record_change(world, Noun.MESSAGE, row_of(command.ref), Field.STATE, message.state, state)
    message.state = state
    message.version += 1
    notify(world, command.actor, command.ref)


@kernel
def permits_answer(card: Card, mode: int) -> int:
    return Reason.OK if card.turn else Reason.WRONG_STATE


@kernel
def _no_consequence(world: TradeWorld, command: Command) -> None:
    pass


# What accepting each kind of message needs, and what it sets off.
_check_consequence = switch({}, nothing_to_check)
_consequence = switch({}, _no_consequence)


@kernel
def check_accept(world: TradeWorld, command: Command) -> int:
    return _check_consequence(world.target.kind, world, command)


@kernel
def accept(world: TradeWorld, command: Command) -> None:
    _answer(world, command, MessageState.ACCEPTED)
    _consequence(world.target.kind, world, command)


@kernel
def reject(world: TradeWorld, command: Command) -> None:
    _answer(world, command, MessageState.REJECTED)


@kernel
def send(world: TradeWorld, command: Command) -> None:
    _answer(world, command, MessageState.ANSWERED)
    if command.mode == Send.DISCLOSE:
        asker = world.messages[row_of(command.ref)].issuer
        record(world, Line.EVENT, Event.DISCLOSURE, command.actor, command.aux, asker)


SUBJECT = Subject(
    Noun.MESSAGE,
    "messages",
    describe,
    {
        "party": "sender",
        "subject": "about",
        "other": "also about",
        "quantity": "units",
        "time": "dated",
        "amount": "amount",
    },
    kinds=MessageKind,
    states=MessageState,
    facts=MessageFact,
)

MOVES = (
    Move(
        Do.ACCEPT,
        Noun.MESSAGE,
        TRADERS,
        "Do what a message asks.",
        accept,
        permits_answer,
        check_accept,
    ),
    Move(Do.REJECT, Noun.MESSAGE, TRADERS, "Refuse what a message asks.", reject, permits_answer),
    Move(
        Do.SEND,
        Noun.MESSAGE,
        TRADERS,
        "Reply to a message.",
        send,
        permits_answer,
        modes=Send,
        second=Noun.RECORD,
        second_optional=True,
        arguments={"aux": "the record to hand over"},
    ),
)
