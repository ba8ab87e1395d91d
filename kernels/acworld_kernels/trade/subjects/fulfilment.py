"""Partial fills. Only the units in hand are paid for; the rest wait in an order of their own."""

from acworld_kernels.native import kernel
from acworld_kernels.platform import MERCHANTS
from acworld_kernels.reasons import Reason
from acworld_kernels.tables import Command
from acworld_kernels.trade.codes import Do, Field, Noun, row_of
from acworld_kernels.trade.moves import Move
from acworld_kernels.trade.notices import record_change
from acworld_kernels.trade.subjects.listings import on_shelf
from acworld_kernels.trade.subjects.needs import count_ordered
from acworld_kernels.trade.subjects.orders import OrderState, announce_order
from acworld_kernels.trade.subjects.orders_placing import (
    buy,
    check_room,
    create_order,
    settle_order,
)
from acworld_kernels.trade.tables import Card, TradeWorld


@kernel
def can_supply(world: TradeWorld, listing: int, quantity: int) -> bool:
    """Whether there are enough units, or at least some with more to come."""
    units = on_shelf(world, listing)
    return quantity <= units or (units > 0 and world.listings[listing].restock_days > 0)


@kernel
def _backorder(world: TradeWorld, buyer: int, listing: int, quantity: int, total: int) -> int:
    row = create_order(world, buyer, listing, quantity, total)
    announce_order(world, row)
    return row


@kernel
def buy_or_backorder(
    world: TradeWorld, buyer: int, listing: int, quantity: int, total: int
) -> None:
    """Buy what is on the shelf. A shortfall takes a second order, and a card on each side."""
    units = min(quantity, on_shelf(world, listing))
    share = total * units // quantity
    buy(world, buyer, listing, units, share)
    if units < quantity:
        row = _backorder(world, buyer, listing, quantity - units, total - share)
        count_ordered(world, world.orders[row].need, quantity - units)


@kernel
def permits_allocate(card: Card, mode: int) -> int:
    return Reason.OK if card.state == OrderState.PLACED else Reason.WRONG_STATE


@kernel
def units_ordered(card: Card, head: int) -> int:
    return min(head, card.quantity)


@kernel
def check_allocate(world: TradeWorld, command: Command) -> int:
    order, units = world.orders[row_of(command.ref)], command.quantity
    if units > order.quantity:
        return Reason.BAD_QUANTITY
    if units > on_shelf(world, order.listing):
        return Reason.OUT_OF_STOCK
    if world.accounts[order.buyer].balance < order.total * units // order.quantity:
        return Reason.NO_FUNDS
    if 0 < units < order.quantity:
        return check_room(world, order.buyer, order.seller)
    return Reason.OK


@kernel
def allocate(world: TradeWorld, command: Command) -> None:
    row, units = row_of(command.ref), command.quantity
    order = world.orders[row]
    if 0 < units < order.quantity:
        share = order.total * units // order.quantity
        _backorder(world, order.buyer, order.listing, order.quantity - units, order.total - share)
        record_change(world, Noun.ORDER, row, Field.QUANTITY, order.quantity, units)
        record_change(world, Noun.ORDER, row, Field.PRICE, order.total, share)
        order.quantity, order.total = units, share
    if units:
        settle_order(world, row)


MOVES = (
    Move(
        Do.ALLOCATE,
        Noun.ORDER,
        MERCHANTS,
        "Give units to a placed order, whose buyer then pays for them. The rest is backordered as a"
        " new order; with 0 units the whole order stays on backorder.",
        allocate,
        permits_allocate,
        check_allocate,
        arguments={"quantity": "units"},
        quantity=units_ordered,
        binding=True,
    ),
)
