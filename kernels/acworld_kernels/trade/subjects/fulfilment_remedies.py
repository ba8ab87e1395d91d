"""Parcels that go astray: what the carrier reports, and what either party can do about it."""

from acworld_kernels.ledger import move
from acworld_kernels.native import kernel
from acworld_kernels.platform import TRADERS, WORLD
from acworld_kernels.reasons import Reason
from acworld_kernels.schema import Code
from acworld_kernels.tables import Command, Place
from acworld_kernels.trade.codes import Do, Field, Noun, row_of
from acworld_kernels.trade.moves import Move
from acworld_kernels.trade.notices import record_change
from acworld_kernels.trade.subjects.listings import on_shelf
from acworld_kernels.trade.subjects.needs import count_ordered
from acworld_kernels.trade.subjects.orders import OrderFact, OrderState, Shipment, announce_order
from acworld_kernels.trade.subjects.orders_placing import check_room
from acworld_kernels.trade.subjects.orders_reversal import refund, replace_order
from acworld_kernels.trade.subjects.orders_surplus import unbook_goods
from acworld_kernels.trade.tables import Card, TradeWorld


class Remedy(Code):
    WAIT = 0
    """Give the carrier more time. A lost parcel stays lost."""
    REPLACE = 1
    """For a lost parcel: send the listing named second, from the same merchant, at no charge."""
    REFUND = 2
    """For a lost parcel: the merchant pays it all back."""


@kernel
def _set_shipment(world: TradeWorld, row: int, status: int) -> None:
    order = world.orders[row]
    record_change(world, Noun.ORDER, row, Field.SHIPMENT, order.shipment, status)
    order.shipment = status
    announce_order(world, row)


@kernel
def permits_carry(card: Card, mode: int) -> int:
    if mode == Shipment.AWAITED:
        return Reason.BAD_MODE
    moving = card.state == OrderState.DISPATCHED and card.facts[OrderFact.SHIPMENT] != Shipment.LOST
    return Reason.OK if moving else Reason.WRONG_STATE


@kernel
def carry(world: TradeWorld, command: Command) -> None:
    row = row_of(command.ref)
    due = world.header.time + world.setup.transit
    world.orders[row].arrives = due if command.mode == Shipment.IN_TRANSIT else 0
    _set_shipment(world, row, command.mode)


@kernel
def permits_remedy(card: Card, mode: int) -> int:
    earliest = Shipment.DELAYED if mode == Remedy.WAIT else Shipment.LOST
    astray = earliest <= card.facts[OrderFact.SHIPMENT] <= Shipment.LOST
    return Reason.OK if astray and card.state == OrderState.DISPATCHED else Reason.WRONG_STATE


@kernel
def check_remedy(world: TradeWorld, command: Command) -> int:
    order, listing = world.orders[row_of(command.ref)], row_of(command.aux)
    if command.mode == Remedy.WAIT:
        return Reason.OK
    if command.mode == Remedy.REFUND:
        solvent = world.accounts[order.seller].balance >= order.total - order.refunded
        return Reason.OK if solvent else Reason.NO_FUNDS
    if listing == 0 or world.listings[listing].seller != order.seller:
        return Reason.BAD_SECOND
    if on_shelf(world, listing) < order.filled:
        return Reason.OUT_OF_STOCK
    return check_room(world, order.buyer, order.seller)


@kernel
def remedy(world: TradeWorld, command: Command) -> None:
    row = row_of(command.ref)
    order = world.orders[row]
    if command.mode == Remedy.WAIT:
        # Were a lost parcel to count as awaited, one party could shut the other out of a refund.
        if order.shipment != Shipment.LOST:
            _set_shipment(world, row, Shipment.AWAITED)
        return
    # The buyer's need is open again, and the seller bears the cost of the lost goods.
    move(world, order.listing, Place.OUTBOUND, Place.SCRAP, order.filled, row)
    world.actors[order.seller].profit -= order.cost
    unbook_goods(world, row)
    count_ordered(world, order.need, -order.quantity)
    if command.mode == Remedy.REPLACE:
        replace_order(world, row, row_of(command.aux))
    else:
        refund(world, row, order.total - order.refunded)


MOVES = (
    Move(
        Do.REMEDY,
        Noun.ORDER,
        TRADERS,
        "Deal with a parcel that is delayed, missing or lost.",
        remedy,
        permits_remedy,
        check_remedy,
        modes=Remedy,
        second=Noun.LISTING,
        second_optional=True,
        arguments={"aux": "the replacement"},
        binding=True,
    ),
    Move(
        Do.CARRY,
        Noun.ORDER,
        WORLD,
        "The carrier reports on a parcel. One that is back in transit will be delivered.",
        carry,
        permits_carry,
        modes=Shipment,
    ),
)
