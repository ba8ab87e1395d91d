"""A named buyer's overnight update, and the end of its episode."""

from acworld_kernels.journal import Line, record
from acworld_kernels.maths import ratio
from acworld_kernels.native import kernel
from acworld_kernels.scoring import stop_actor
from acworld_kernels.year.buyers.needs import (
    amend_need,
    end_need,
    need_count,
    raise_need,
    shopper_of,
)
from acworld_kernels.year.buyers.orders import pass_deadline
from acworld_kernels.year.buyers.rows import OrderState
from acworld_kernels.year.codes import Happening
from acworld_kernels.year.tables import YearWorld


@kernel
def wake_buyer(world: YearWorld, buyer: int) -> None:
    shopper, today = shopper_of(world, buyer), world.header.time
    if shopper.state != OrderState.NONE and shopper.due <= today:
        pass_deadline(world, buyer)
    if today == world.rules.days:
        return
    if today % shopper.period == 0:
        end_need(world, buyer, shopper.state != OrderState.NONE)
    if shopper.wants == 0:
        raise_need(world, buyer)


@kernel
def cancel_named_orders(world: YearWorld, merchant: int) -> None:
    for buyer in range(world.rules.merchants + 1, len(world.actors)):
        shopper = shopper_of(world, buyer)
        if shopper.state == OrderState.WAITING and shopper.merchant == merchant:
            pass_deadline(world, buyer)


@kernel
def dismiss_buyer(world: YearWorld, buyer: int, reason: int) -> None:
    """An order that waits is cancelled, and one on its way counts as delivered."""
    shopper = shopper_of(world, buyer)
    if shopper.state == OrderState.WAITING or shopper.state == OrderState.ON_ITS_WAY:
        pass_deadline(world, buyer)
    amend_need(world, buyer, 0, False)
    if shopper.wants or world.header.time == world.rules.days:
        end_need(world, buyer, False)
    stop_actor(world, buyer, reason)
    record(world, Line.EVENT, Happening.STOPPED, buyer, reason)


@kernel
def measure_buyer(world: YearWorld, buyer: int) -> None:
    shopper = shopper_of(world, buyer)
    metrics = world.buyer_metrics[buyer - world.rules.merchants - 1]
    metrics.surplus = world.actors[buyer].profit / 100
    metrics.needs_met = ratio(shopper.met, need_count(world, shopper, world.header.time))
    metrics.spent, metrics.refunded = shopper.spent / 100, shopper.refunded / 100
    metrics.bids = shopper.bids
