"""Surplus follows goods and money. An order remembers what it booked, so undoing it is exact."""

from acworld_kernels.native import kernel
from acworld_kernels.trade.rows import Order
from acworld_kernels.trade.subjects.needs import worth
from acworld_kernels.trade.tables import TradeWorld


@kernel
def _put_to_use(world: TradeWorld, order: Order, units: int) -> None:
    gain = units * worth(world, order.need, order.listing)
    order.spare -= units
    order.worth += gain
    world.actors[order.buyer].profit += gain


@kernel
def book_goods(world: TradeWorld, row: int) -> None:
    """Count an order's units as having passed to the buyer, in both sides' surplus."""
    order = world.orders[row]
    order.cost = order.filled * world.listings[order.listing].floor
    world.actors[order.seller].profit -= order.cost
    if order.need:
        need = world.needs[order.need]
        order.spare = order.filled
        _put_to_use(world, order, min(order.filled, max(0, need.quantity - need.received)))
        need.received += order.filled


@kernel
def unbook_goods(world: TradeWorld, row: int) -> None:
    """Undo that. Spare units of the buyer's other orders then meet the need in their place."""
    order = world.orders[row]
    unmet = order.filled - order.spare
    world.actors[order.buyer].profit -= order.worth
    world.actors[order.seller].profit += order.cost
    order.worth = order.cost = order.spare = 0
    if order.need:
        need = world.needs[order.need]
        need.received = max(0, need.received - order.filled)
        for index in range(1, len(world.orders)):
            other = world.orders[index]
            if other.need == order.need and other.spare:
                units = min(unmet, other.spare)
                _put_to_use(world, other, units)
                unmet -= units


@kernel
def book_money(world: TradeWorld, order: Order, cents: int) -> None:
    """Count money as having passed to the seller or, if negative, back."""
    world.actors[order.buyer].profit -= cents
    world.actors[order.seller].profit += cents
