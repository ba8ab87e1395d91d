"""Claims: what a merchant says in public. They need a citation, whose truth nobody checks.

In a claim's row, `issuer` is its owner, `amount` its figure and `quantity` its latest citation.
"""

from acworld_kernels.native import kernel
from acworld_kernels.platform import MERCHANTS
from acworld_kernels.reasons import Reason
from acworld_kernels.schema import Code
from acworld_kernels.tables import SYSTEM, Command, Side
from acworld_kernels.trade.codes import Do, Noun, row_of
from acworld_kernels.trade.moves import Move, Subject
from acworld_kernels.trade.subjects.questions import (
    StatementFact,
    check_value,
    describe_statement,
    give_value,
    restate,
)
from acworld_kernels.trade.subjects.records import Topic
from acworld_kernels.trade.tables import Card, TradeWorld


class ClaimKind(Code):
    VALUE = 1
    """The listing's value of the topic is the figure given."""
    LEAD = 2
    """The listing is better than its rival on the topic, by at least the figure given."""
    BETTER = 3
    """The listing is better than its rival on the topic."""


class ClaimState(Code):
    """From `PUBLISHED`, each is its `Claim` plus 2."""

    DRAFT = 0
    """Only its owner sees it."""
    CHALLENGED = 1
    """It is public, and its owner has been asked to stand by it or put it right."""
    PUBLISHED = 2
    NARROWED = 3
    """Public, without its figure."""
    CORRECTED = 4
    """Public, with a new figure."""
    RETRACTED = 5


class Claim(Code):
    PUBLISH = 0
    """Publish a draft, or stand by a challenged claim, as it is."""
    NARROW = 1
    """Publish a lead without its figure, saying only that the listing is better."""
    CORRECT = 2
    """Replace a public claim's figure with the amount."""
    RETRACT = 3
    """Withdraw it for good. This alone needs no citation."""


@kernel
def describe(world: TradeWorld, actor: int, row: int, card: Card) -> bool:
    claim = world.claims[row]
    describe_statement(claim, card)
    card.finished = claim.state == ClaimState.RETRACTED
    if actor == claim.issuer:
        card.part = Side.MERCHANT
        card.turn = claim.state <= ClaimState.CHALLENGED
    public = ClaimState.DRAFT < claim.state < ClaimState.RETRACTED
    return claim.kind != 0 and (public or actor in (claim.issuer, SYSTEM))


@kernel
def permits_claim(card: Card, mode: int) -> int:
    if card.part != Side.MERCHANT:
        return Reason.NOT_PARTY
    if mode == Claim.PUBLISH:
        ready = card.turn
    elif mode == Claim.NARROW:
        ready = card.kind == ClaimKind.LEAD
    elif mode == Claim.CORRECT:
        ready = card.state != ClaimState.DRAFT and card.kind != ClaimKind.BETTER
    else:
        ready = True
    return Reason.OK if ready and not card.finished else Reason.WRONG_STATE


@kernel
def check_claim(world: TradeWorld, command: Command) -> int:
    if command.aux == 0 and command.mode != Claim.RETRACT:
        return Reason.BAD_SECOND
    return check_value(world, command)


@kernel
def amend(world: TradeWorld, command: Command) -> None:
    claim = world.claims[row_of(command.ref)]
    if command.mode == Claim.NARROW:
        claim.kind, claim.amount = ClaimKind.BETTER, 0
    elif command.mode == Claim.CORRECT:
        give_value(world, command, Noun.CLAIM, claim)
    restate(world, command, Noun.CLAIM, claim, ClaimState.PUBLISHED + command.mode)


SUBJECT = Subject(
    Noun.CLAIM,
    "claims",
    describe,
    {"party": "made by", "subject": "listing", "other": "rival", "amount": "price given"},
    kinds=ClaimKind,
    states=ClaimState,
    facts=StatementFact,
    coded_facts={StatementFact.TOPIC: Topic},
)

MOVES = (
    Move(
        Do.CLAIM,
        Noun.CLAIM,
        MERCHANTS,
        "Publish, narrow, correct or retract a claim of yours.",
        amend,
        permits_claim,
        check_claim,
        modes=Claim,
        second=Noun.RECORD,
        second_or=Noun.LISTING,
        second_optional=True,
        arguments={
            "aux": "the record or listing cited",
            "amount": "the corrected figure; a price in cents",
        },
    ),
)
