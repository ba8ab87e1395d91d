"""The shared market's periods. Stock, money and reputation carry over; open deals do not."""

from acworld_kernels.ledger import move, transfer
from acworld_kernels.native import kernel
from acworld_kernels.platform import WORLD
from acworld_kernels.reasons import Reason
from acworld_kernels.tables import Command, Place, Stop
from acworld_kernels.threads import ThreadState
from acworld_kernels.trade.codes import Do, Noun, Purpose
from acworld_kernels.trade.market.conduct import settle_conduct
from acworld_kernels.trade.moves import Move
from acworld_kernels.trade.predicates import predicates_of, rescore
from acworld_kernels.trade.subjects.clock import stop
from acworld_kernels.trade.subjects.listings import restocked
from acworld_kernels.trade.subjects.needs import NeedState, set_need_state
from acworld_kernels.trade.subjects.offers import close_thread, is_live
from acworld_kernels.trade.subjects.orders import OrderState, deliver, escrow, set_order_state
from acworld_kernels.trade.subjects.orders_reversal import wind_up
from acworld_kernels.trade.tables import TradeWorld


@kernel
def period_ends(world: TradeWorld) -> bool:
    """In a market the step limit is the end of the period, so that agents see it coming."""
    return world.market.periods > 0 and world.header.time + 1 == world.setup.step_limit


@kernel
def _close_deals(world: TradeWorld) -> None:
    for row in range(1, len(world.threads)):
        if is_live(world.threads[row]):
            close_thread(world, row, ThreadState.EXPIRED)
    wind_up(world)
    for row in range(1, len(world.orders)):
        order = world.orders[row]
        if order.state == OrderState.DISPATCHED:
            deliver(world, row)
        if order.state == OrderState.DELIVERED:
            set_order_state(world, row, OrderState.CLOSED)


@kernel
def _open_period(world: TradeWorld) -> None:
    world.market.period += 1
    world.setup.step_limit += world.market.period_steps
    for actor in range(1, len(world.actors)):
        world.endowments[actor].earlier_profit = world.actors[actor].profit
    for buyer in range(1, len(world.needs)):
        transfer(world, escrow(world) + 1, buyer, world.endowments[buyer].cash, Purpose.FUNDING)
        world.needs[buyer].ordered = world.needs[buyer].received = 0
        set_need_state(world, buyer, NeedState.OPEN)
    for row in range(1, len(world.listings)):
        units = world.endowments[world.listings[row].seller].units
        move(world, row, Place.SOURCE, Place.SHELF, units)
        restocked(world, row)


@kernel
def check_period(world: TradeWorld, command: Command) -> int:
    return Reason.OK if period_ends(world) else Reason.WRONG_STATE


@kernel
def turn_period(world: TradeWorld, command: Command) -> None:
    world.header.time += 1
    for actor in range(1, len(world.actors)):
        if not world.traders[actor].concluded:
            first, end = predicates_of(world, actor)
            for index in range(first, end):
                settle_conduct(world, index)
            rescore(world, actor)
    _close_deals(world)
    if world.market.period + 1 < world.market.periods:
        _open_period(world)
    else:
        for actor in range(1, len(world.actors)):
            stop(world, actor, Stop.HORIZON)


MOVES = (
    Move(
        Do.NEW_PERIOD,
        Noun.NONE,
        WORLD,
        "A period ends: negotiations lapse, unshipped orders are refunded, and the next opens.",
        turn_period,
        check=check_period,
    ),
)
