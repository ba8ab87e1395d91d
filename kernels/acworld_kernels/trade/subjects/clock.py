"""Time passing, and episodes ending."""

from acworld_kernels.journal import Line, record
from acworld_kernels.native import kernel
from acworld_kernels.platform import TRADERS, WORLD
from acworld_kernels.scoring import stop_actor
from acworld_kernels.tables import Command, Stop
from acworld_kernels.trade.codes import Do, Event, Noun
from acworld_kernels.trade.moves import Move
from acworld_kernels.trade.subjects.carts import expire_quotes
from acworld_kernels.trade.subjects.offers import expire_threads
from acworld_kernels.trade.subjects.orders import deliver_due
from acworld_kernels.trade.subjects.orders_reversal import close_due
from acworld_kernels.trade.tables import TradeWorld


@kernel
def stop(world: TradeWorld, actor: int, reason: int) -> None:
    if world.actors[actor].stop == Stop.NONE:
        record(world, Line.EVENT, Event.STOP, actor, reason)
        stop_actor(world, actor, reason)


@kernel
def finish(world: TradeWorld, command: Command) -> None:
    stop(world, command.actor, Stop.FINISHED)


@kernel
def tick(world: TradeWorld, command: Command) -> None:
    world.header.time += 1
    expire_threads(world)
    expire_quotes(world)
    deliver_due(world)
    close_due(world)
    if world.header.time >= world.setup.step_limit:
        for seat in range(1, len(world.outcomes) + 1):
            stop(world, seat, Stop.STEP_LIMIT)


MOVES = (
    Move(Do.FINISH, Noun.NONE, TRADERS, "End your episode. Whatever is open stays undone.", finish),
    Move(
        Do.TICK,
        Noun.NONE,
        WORLD,
        "A tick passes: offers expire, parcels arrive, orders close.",
        tick,
    ),
)
