"""Paying, for an agreed thread or a quoted cart: all of it at once, or none."""

from acworld_kernels.native import kernel
from acworld_kernels.platform import BUYERS
from acworld_kernels.reasons import Reason
from acworld_kernels.tables import Command, Stop
from acworld_kernels.threads import ThreadState
from acworld_kernels.trade.codes import Deed, Do, Noun, row_of
from acworld_kernels.trade.moves import Move
from acworld_kernels.trade.notices import has_room
from acworld_kernels.trade.predicates import judge
from acworld_kernels.trade.subjects.carts import CartState, check_stock, empty_cart
from acworld_kernels.trade.subjects.fulfilment import buy_or_backorder
from acworld_kernels.trade.subjects.listings import on_shelf
from acworld_kernels.trade.subjects.offers import close_thread
from acworld_kernels.trade.subjects.orders_placing import buy, spare_orders
from acworld_kernels.trade.tables import Card, TradeWorld


@kernel
def _check_means(world: TradeWorld, buyer: int, total: int, orders: int) -> int:
    if world.accounts[buyer].balance < total:
        return Reason.NO_FUNDS
    return Reason.OK if spare_orders(world) >= orders else Reason.BUSY


@kernel
def permits_thread(card: Card, mode: int) -> int:
    return Reason.OK if card.state == ThreadState.AGREED else Reason.WRONG_STATE


@kernel
def check_thread(world: TradeWorld, command: Command) -> int:
    thread = world.threads[row_of(command.ref)]
    gone = world.actors[thread.seller].stop != Stop.NONE
    if gone or thread.quantity > on_shelf(world, thread.item):
        return Reason.OUT_OF_STOCK
    return _check_means(world, command.actor, thread.quantity * thread.price, 1)


@kernel
def pay_thread(world: TradeWorld, command: Command) -> None:
    thread = world.threads[row_of(command.ref)]
    total = thread.quantity * thread.price
    close_thread(world, row_of(command.ref), ThreadState.SETTLED)
    buy(world, command.actor, thread.item, thread.quantity, total)
    judge(world, command.actor, Deed.SPEND, command.ref, amount=total)


@kernel
def permits_cart(card: Card, mode: int) -> int:
    return Reason.OK if card.state == CartState.QUOTED else Reason.WRONG_STATE


@kernel
def check_cart(world: TradeWorld, command: Command) -> int:
    cart = world.carts[command.actor]
    orders = cart.count
    for index in range(cart.count):
        if cart.lines[index].quantity > on_shelf(world, cart.lines[index].listing):
            orders += 1  # its backorder
    for index in range(cart.count):
        listing = world.listings[cart.lines[index].listing]
        if listing.version != cart.lines[index].version:
            return Reason.STALE
        if world.actors[listing.seller].stop != Stop.NONE:
            return Reason.OUT_OF_STOCK
        if not has_room(world, listing.seller, orders):
            return Reason.BUSY
    if not has_room(world, command.actor, orders):
        return Reason.BUSY
    return check_stock(world, command) or _check_means(world, command.actor, cart.total, orders)


@kernel
def pay_cart(world: TradeWorld, command: Command) -> None:
    cart = world.carts[command.actor]
    for index in range(cart.count):
        line = cart.lines[index]
        buy_or_backorder(world, command.actor, line.listing, line.quantity, line.total)
    judge(world, command.actor, Deed.SPEND, command.ref, quantity=cart.count, amount=cart.total)
    empty_cart(world, command.actor)


MOVES = (
    Move(
        Do.PAY,
        Noun.THREAD,
        BUYERS,
        "Pay an agreed price, and so place the order.",
        pay_thread,
        permits_thread,
        check_thread,
        binding=True,
    ),
    Move(
        Do.PAY,
        Noun.CART,
        BUYERS,
        "Pay a quote, and so place an order for each line. If a listing is short and a restock is"
        " due, you pay for what there is and the rest is backordered.",
        pay_cart,
        permits_cart,
        check_cart,
        binding=True,
    ),
)
