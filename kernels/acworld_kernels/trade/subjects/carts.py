"""Carts: pick lines, lock them into an expiring quote."""

from acworld_kernels.native import copy, kernel, wipe
from acworld_kernels.platform import BUYERS
from acworld_kernels.reasons import Reason
from acworld_kernels.schema import Code
from acworld_kernels.tables import SYSTEM, Command, Side
from acworld_kernels.trade.codes import Do, Field, Noun, ref_to, row_of
from acworld_kernels.trade.moves import Move, Subject
from acworld_kernels.trade.notices import How, listing_ref, notify, record_change
from acworld_kernels.trade.rows import CART_LINES, Cart
from acworld_kernels.trade.subjects.fulfilment import can_supply
from acworld_kernels.trade.subjects.listings import ListingFact
from acworld_kernels.trade.subjects.rules import links_hold, price_lines
from acworld_kernels.trade.tables import Card, TradeWorld

MAX_LINE_UNITS = 1000


class CartState(Code):
    EMPTY = 0
    OPEN = 1
    """It has lines, but no quote."""
    QUOTED = 2
    """It can be paid."""
    REQUESTED = 3
    """It waits for the merchant's own quote."""


@kernel
def describe(world: TradeWorld, actor: int, row: int, card: Card) -> bool:
    cart = world.carts[row]
    card.version, card.state, card.part = cart.version, cart.state, Side.BUYER
    card.quantity, card.turn = cart.count, cart.state != CartState.EMPTY
    card.finished = cart.state == CartState.EMPTY
    if cart.state == CartState.QUOTED:
        card.amount, card.extra, card.time = cart.total, cart.subtotal, cart.expires
    return actor in (row, SYSTEM)


@kernel
def set_cart_state(world: TradeWorld, buyer: int, state: int) -> None:
    cart = world.carts[buyer]
    record_change(world, Noun.CART, buyer, Field.STATE, cart.state, state)
    cart.state = state
    cart.version += 1
    notify(world, buyer, ref_to(Noun.CART, buyer))


@kernel
def empty_cart(world: TradeWorld, buyer: int) -> None:
    cart = world.carts[buyer]
    for line in range(cart.count):
        notify(world, buyer, listing_ref(cart.lines[line].listing), How.UPDATE_PICKS)
    cart.count = 0
    wipe(cart.lines)
    set_cart_state(world, buyer, CartState.EMPTY)


@kernel
def expire_quotes(world: TradeWorld) -> None:
    for buyer in range(1, len(world.carts)):
        cart = world.carts[buyer]
        if cart.state == CartState.QUOTED and cart.expires < world.header.time:
            set_cart_state(world, buyer, CartState.OPEN)


@kernel
def line_of(cart: Cart, listing: int) -> int:
    """The line that holds a listing, or else the first unused one."""
    for line in range(cart.count):
        if cart.lines[line].listing == listing:
            return line
    return cart.count


@kernel
def check_pick(world: TradeWorld, command: Command) -> int:
    if not 0 < command.quantity <= MAX_LINE_UNITS:
        return Reason.BAD_QUANTITY
    if line_of(world.carts[command.actor], row_of(command.ref)) == CART_LINES:
        return Reason.TABLE_FULL
    return Reason.OK


@kernel
def pick(world: TradeWorld, command: Command) -> None:
    cart, listing = world.carts[command.actor], row_of(command.ref)
    line = line_of(cart, listing)
    cart.count = max(cart.count, line + 1)
    cart.lines[line].listing, cart.lines[line].quantity = listing, command.quantity
    notify(world, command.actor, command.ref, How.UPDATE_PICKS)
    set_cart_state(world, command.actor, CartState.OPEN)


@kernel
def at_least_one(card: Card, head: int) -> int:
    return max(1, head)


@kernel
def permits_unpick(card: Card, mode: int) -> int:
    return Reason.OK if card.facts[ListingFact.PICKED] else Reason.WRONG_STATE


@kernel
def unpick(world: TradeWorld, command: Command) -> None:
    cart = world.carts[command.actor]
    line = line_of(cart, row_of(command.ref))
    cart.count -= 1
    copy(cart.lines[line], cart.lines[cart.count])
    wipe(cart.lines[cart.count])
    notify(world, command.actor, command.ref, How.UPDATE_PICKS)
    set_cart_state(world, command.actor, CartState.OPEN if cart.count else CartState.EMPTY)


@kernel
def permits_filled(card: Card, mode: int) -> int:
    return Reason.WRONG_STATE if card.state == CartState.EMPTY else Reason.OK


@kernel
def check_stock(world: TradeWorld, command: Command) -> int:
    cart = world.carts[command.actor]
    for index in range(cart.count):
        line = cart.lines[index]
        if not can_supply(world, line.listing, line.quantity):
            return Reason.OUT_OF_STOCK
    return Reason.OK


@kernel
def check_lock(world: TradeWorld, command: Command) -> int:
    if not links_hold(world, world.carts[command.actor]):
        return Reason.BROKEN_LINK
    return check_stock(world, command)


@kernel
def issue_quote(world: TradeWorld, buyer: int, total: int) -> None:
    """The quote stands until it expires or one of its listings changes."""
    cart = world.carts[buyer]
    for index in range(cart.count):
        cart.lines[index].version = world.listings[cart.lines[index].listing].version
    record_change(world, Noun.CART, buyer, Field.PRICE, cart.total, total)
    cart.total, cart.expires = total, world.header.time + world.setup.lifetime
    set_cart_state(world, buyer, CartState.QUOTED)


@kernel
def lock(world: TradeWorld, command: Command) -> None:
    issue_quote(world, command.actor, price_lines(world, world.carts[command.actor]))


@kernel
def discard(world: TradeWorld, command: Command) -> None:
    empty_cart(world, command.actor)


SUBJECT = Subject(
    Noun.CART,
    "carts",
    describe,
    {"quantity": "lines", "time": "quote expires", "amount": "total", "extra": "subtotal"},
    states=CartState,
)

MOVES = (
    Move(
        Do.PICK,
        Noun.LISTING,
        BUYERS,
        "Put a listing in your cart, or change its quantity.",
        pick,
        check=check_pick,
        arguments={"quantity": "units"},
        quantity=at_least_one,
    ),
    Move(
        Do.REJECT, Noun.LISTING, BUYERS, "Take a listing out of your cart.", unpick, permits_unpick
    ),
    Move(
        Do.LOCK,
        Noun.CART,
        BUYERS,
        "Get a quote for your cart, at current prices and under the merchants' rules.",
        lock,
        permits_filled,
        check_lock,
    ),
    Move(Do.REJECT, Noun.CART, BUYERS, "Empty your cart.", discard, permits_filled),
)
