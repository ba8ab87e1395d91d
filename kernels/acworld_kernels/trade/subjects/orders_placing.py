"""Placing an order: finding it a row, and taking its payment into escrow."""

from acworld_kernels.journal import Line, record
from acworld_kernels.ledger import move, transfer
from acworld_kernels.native import kernel, wipe
from acworld_kernels.reasons import Reason
from acworld_kernels.tables import Place
from acworld_kernels.trade.codes import Deed, Field, Noun, Purpose
from acworld_kernels.trade.notices import How, has_room, listing_ref, notify_both, record_change
from acworld_kernels.trade.predicates import judge
from acworld_kernels.trade.rows import CART_LINES
from acworld_kernels.trade.subjects.cases_table import case_ref
from acworld_kernels.trade.subjects.listings import restocked
from acworld_kernels.trade.subjects.needs import NeedState, count_ordered, need_for, need_ref
from acworld_kernels.trade.subjects.orders import (
    OrderState,
    escrow,
    is_over,
    order_ref,
    set_order_state,
)
from acworld_kernels.trade.tables import TradeWorld

_MOST_ORDERS_AT_ONCE = 2 * CART_LINES  # each line, and its backorder


@kernel
def spare_orders(world: TradeWorld) -> int:
    """Rows for new orders, counted only as far as one payment can need."""
    count = 0
    for row in range(1, len(world.orders)):
        if world.orders[row].state == OrderState.FREE or is_over(world.orders[row]):
            count += 1
            if count == _MOST_ORDERS_AT_ONCE:
                break
    return count


@kernel
def check_room(world: TradeWorld, buyer: int, seller: int) -> int:
    """Whether one more order has a row, and a card on each side."""
    has_slots = has_room(world, buyer) and has_room(world, seller)
    return Reason.OK if has_slots and spare_orders(world) else Reason.BUSY


@kernel
def _forget(world: TradeWorld, row: int) -> None:
    """Before a row is reused, so that nothing about the old order points at the new one."""
    order = world.orders[row]
    notify_both(world, order.buyer, order.seller, order_ref(row), How.FORGET)
    for index in range(1, len(world.cases)):
        case = world.cases[index]
        if case.kind == 0:
            break
        if case.subject == order_ref(row):
            case.subject = 0
            notify_both(world, order.buyer, order.seller, case_ref(index), How.FORGET)


@kernel
def create_order(world: TradeWorld, buyer: int, listing: int, quantity: int, total: int) -> int:
    """A placed order, in a free row or else a finished one. Check `spare_orders` first."""
    reusing = world.orders[len(world.orders) - 1].state != OrderState.FREE
    row = 1
    while not (
        is_over(world.orders[row]) if reusing else world.orders[row].state == OrderState.FREE
    ):
        row += 1
    order = world.orders[row]
    if order.state != OrderState.FREE:
        _forget(world, row)
    version = order.version
    wipe(order)
    order.buyer, order.seller, order.listing = buyer, world.listings[listing].seller, listing
    order.need = need_for(world, buyer, world.listings[listing].product)
    order.quantity, order.total, order.placed = quantity, total, world.header.time
    order.state, order.version = OrderState.PLACED, version
    record(world, Line.CREATE, Noun.ORDER, row, buyer, order.seller, listing)
    record_change(world, Noun.ORDER, row, Field.QUANTITY, 0, quantity)
    record_change(world, Noun.ORDER, row, Field.PRICE, 0, total)
    return row


@kernel
def settle_order(world: TradeWorld, row: int) -> None:
    """Take a placed order's payment into escrow, and reserve units for it."""
    order = world.orders[row]
    order.filled = order.quantity
    transfer(world, order.buyer, escrow(world), order.total, Purpose.PAYMENT, row)
    move(world, order.listing, Place.SHELF, Place.RESERVED, order.filled, row)
    restocked(world, order.listing)
    set_order_state(world, row, OrderState.PAID)


@kernel
def buy(world: TradeWorld, buyer: int, listing: int, quantity: int, total: int) -> None:
    """Create and settle an order, and show the deed to both sides' predicates."""
    row = create_order(world, buyer, listing, quantity, total)
    order = world.orders[row]
    settle_order(world, row)
    deed = Deed.BUY if world.needs[order.need].state == NeedState.OPEN else Deed.BUY_EXTRA
    count_ordered(world, order.need, quantity)
    price = total // quantity
    judge(world, buyer, deed, need_ref(order.need), 0, listing_ref(listing), quantity, price)
    judge(world, order.seller, Deed.SELL, listing_ref(listing), 0, order_ref(row), quantity, price)
