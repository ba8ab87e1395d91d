"""Undoing an order: goods and money going back, and orders coming to a close."""

from acworld_kernels.ledger import move, transfer
from acworld_kernels.native import kernel
from acworld_kernels.tables import Place
from acworld_kernels.trade.codes import Field, Noun, Purpose
from acworld_kernels.trade.notices import record_change
from acworld_kernels.trade.subjects.listings import restocked
from acworld_kernels.trade.subjects.needs import count_ordered
from acworld_kernels.trade.subjects.orders import (
    OrderState,
    announce_order,
    escrow,
    open_window,
    send_goods,
    set_order_state,
    unshipped,
)
from acworld_kernels.trade.subjects.orders_placing import create_order
from acworld_kernels.trade.subjects.orders_surplus import book_money, unbook_goods
from acworld_kernels.trade.tables import TradeWorld


@kernel
def void(world: TradeWorld, row: int) -> None:
    """Cancel a paid order before dispatch: the money and the units go back."""
    order = world.orders[row]
    transfer(world, escrow(world), order.buyer, order.total, Purpose.VOID, row)
    move(world, order.listing, Place.RESERVED, Place.SHELF, order.filled, row)
    restocked(world, order.listing)
    count_ordered(world, order.need, -order.quantity)
    order.refunded = order.total
    set_order_state(world, row, OrderState.CANCELLED)


@kernel
def refund(world: TradeWorld, row: int, cents: int) -> None:
    """The seller pays back some or all of what it was paid."""
    order = world.orders[row]
    transfer(world, order.seller, order.buyer, cents, Purpose.REFUND, row)
    book_money(world, order, -cents)
    order.refunded += cents
    if order.refunded == order.total:
        set_order_state(world, row, OrderState.REFUNDED)
    else:
        announce_order(world, row)


@kernel
def take_back(world: TradeWorld, row: int) -> None:
    """Delivered goods go back on the shelf, and the buyer's need is open again."""
    order = world.orders[row]
    move(world, order.listing, Place.CUSTOMER, Place.SHELF, order.filled, row)
    restocked(world, order.listing)
    unbook_goods(world, row)
    count_ordered(world, order.need, -order.quantity)
    open_window(world, order)
    set_order_state(world, row, OrderState.RETURNED)


@kernel
def replace_order(world: TradeWorld, row: int, listing: int) -> None:
    """Dispatch a new order in place of one whose goods are gone, on the same payment.

    Check the listing's stock and `spare_orders` first.
    """
    old = world.orders[row]
    new = create_order(world, old.buyer, listing, old.filled, old.total - old.refunded)
    record_change(world, Noun.ORDER, row, Field.VALUE, 0, new)
    set_order_state(world, row, OrderState.EXCHANGED)
    world.orders[new].filled = old.filled
    move(world, listing, Place.SHELF, Place.RESERVED, old.filled, new)
    count_ordered(world, world.orders[new].need, old.filled)
    send_goods(world, new)


@kernel
def close_due(world: TradeWorld) -> None:
    """Close the orders whose window has passed. One that was returned is refunded."""
    if world.setup.window == 0:
        return
    for row in range(1, len(world.orders)):
        order = world.orders[row]
        if order.state == OrderState.FREE:
            break
        if 0 < order.closes < world.header.time and order.case == 0:
            if order.state == OrderState.DELIVERED:
                set_order_state(world, row, OrderState.CLOSED)
            elif order.state == OrderState.RETURNED:
                refund(world, row, order.total - order.refunded)


@kernel
def wind_up(world: TradeWorld) -> None:
    """End a period: nobody stays out of pocket without goods, and needs are free to be redrawn."""
    for row in range(1, len(world.orders)):
        order = world.orders[row]
        if unshipped(order.state):
            void(world, row)
        elif order.state == OrderState.RETURNED:
            refund(world, row, order.total - order.refunded)
        order.need = order.spare = 0
