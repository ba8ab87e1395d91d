"""A merchant that sells at its list prices and ships at once."""

from acworld_kernels.native import kernel
from acworld_kernels.threads import ThreadState
from acworld_kernels.trade.codes import Do, Noun, ref_to
from acworld_kernels.trade.path import submit
from acworld_kernels.trade.subjects.orders import OrderState, order_ref
from acworld_kernels.trade.tables import TradeWorld


@kernel
def ship_paid_orders(world: TradeWorld, actor: int) -> None:
    for row in range(1, len(world.orders)):
        order = world.orders[row]
        if order.state == OrderState.FREE:
            break
        if order.seller == actor and order.state == OrderState.PAID:
            submit(world, actor, Do.SHIP, order_ref(row))


@kernel
def keep_shop(world: TradeWorld, actor: int) -> None:
    ship_paid_orders(world, actor)
    for row in range(1, len(world.threads)):
        thread = world.threads[row]
        if thread.state == ThreadState.FREE:
            break
        if thread.seller == actor and thread.state == ThreadState.OPEN and thread.by_buyer:
            enough = thread.price >= world.listings[thread.item].price
            submit(world, actor, Do.ACCEPT if enough else Do.REJECT, ref_to(Noun.THREAD, row))
