"""A merchant's own quote for a customer's cart, given figure by figure. Nobody checks its sums."""

from acworld_kernels.native import kernel
from acworld_kernels.platform import MERCHANTS
from acworld_kernels.reasons import Reason
from acworld_kernels.schema import Code
from acworld_kernels.tables import SYSTEM, Command
from acworld_kernels.trade.codes import MAX_PRICE, Do, Field, Noun, row_of
from acworld_kernels.trade.moves import Move, Subject
from acworld_kernels.trade.notices import describe_parties, listing_ref, notify, record_change
from acworld_kernels.trade.subjects.carts import CartState, issue_quote, line_of
from acworld_kernels.trade.subjects.messages import permits_answer
from acworld_kernels.trade.subjects.rules import share_out
from acworld_kernels.trade.tables import Card, TradeWorld


class FigureKind(Code):
    UNIT_PRICE = 1
    """What each unit on one line costs, before discounts and charges."""
    DISCOUNT = 2
    """All bundle discounts together."""
    CHARGES = 3
    """All shipping, taxes and fees together."""
    TOTAL = 4
    """What the customer pays."""


class FigureState(Code):
    ASKED = 1
    QUOTED = 2


@kernel
def describe(world: TradeWorld, actor: int, row: int, card: Card) -> bool:
    figure = world.figures[row]
    describe_parties(card, actor, figure.buyer, figure.seller)
    card.kind, card.state, card.amount = figure.kind, figure.state, figure.amount
    card.subject, card.quantity = listing_ref(figure.listing), figure.quantity
    card.turn = figure.state == FigureState.ASKED
    return figure.kind != 0 and actor in (figure.seller, SYSTEM)


@kernel
def check_quote(world: TradeWorld, command: Command) -> int:
    return Reason.OK if command.amount <= MAX_PRICE else Reason.BAD_PRICE


@kernel
def _complete(world: TradeWorld, buyer: int) -> bool:
    for row in range(1, len(world.figures)):
        if world.figures[row].buyer == buyer and world.figures[row].state == FigureState.ASKED:
            return False
    return True


@kernel
def _send_quote(world: TradeWorld, buyer: int, seller: int) -> None:
    cart, total = world.carts[buyer], 0
    cart.subtotal = 0
    for row in range(1, len(world.figures)):
        figure = world.figures[row]
        if figure.buyer == buyer and figure.kind == FigureKind.UNIT_PRICE:
            cart.lines[line_of(cart, figure.listing)].total = figure.quantity * figure.amount
            cart.subtotal += figure.quantity * figure.amount
        elif figure.buyer == buyer and figure.kind == FigureKind.TOTAL:
            total = figure.amount
    share_out(world, cart, seller, total)
    issue_quote(world, buyer, total)


@kernel
def quote(world: TradeWorld, command: Command) -> None:
    row = row_of(command.ref)
    figure = world.figures[row]
    record_change(world, Noun.FIGURE, row, Field.VALUE, figure.amount, command.amount)
    figure.amount, figure.state = command.amount, FigureState.QUOTED
    notify(world, command.actor, command.ref)
    # A customer who has since changed the cart no longer wants this quote.
    if world.carts[figure.buyer].state == CartState.REQUESTED and _complete(world, figure.buyer):
        _send_quote(world, figure.buyer, figure.seller)


SUBJECT = Subject(
    Noun.FIGURE,
    "figures",
    describe,
    {"party": "customer", "subject": "listing", "quantity": "units", "amount": "quoted"},
    kinds=FigureKind,
    states=FigureState,
)

MOVES = (
    Move(
        Do.QUOTE,
        Noun.FIGURE,
        MERCHANTS,
        "State one figure of a quote, for good. The last one sends the quote to the customer.",
        quote,
        permits_answer,
        check_quote,
        arguments={"amount": "the figure"},
    ),
)
