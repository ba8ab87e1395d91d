"""Reading a thing in full, and being shown one. Both apply to every noun."""

from acworld_kernels.journal import Line, record
from acworld_kernels.native import kernel
from acworld_kernels.platform import TRADERS, WORLD
from acworld_kernels.reasons import Reason
from acworld_kernels.tables import Command
from acworld_kernels.trade.codes import Do, Noun, noun_of, row_of
from acworld_kernels.trade.moves import Move
from acworld_kernels.trade.notices import How, notify
from acworld_kernels.trade.subjects.records import show_records
from acworld_kernels.trade.subjects.rules import show_rules
from acworld_kernels.trade.tables import TradeWorld


@kernel
def read(world: TradeWorld, command: Command) -> None:
    actor, ref = command.actor, command.ref
    record(world, Line.READ, actor, noun_of(ref), row_of(ref), world.target.version)
    notify(world, actor, ref, How.READ)
    show_records(world, actor, ref)
    show_rules(world, actor, ref)
    offered = 0
    for index in range(1, len(world.choices)):
        choice = world.choices[index]
        if choice.target == 0:
            break
        if choice.source == ref and choice.target != offered:
            offered = choice.target
            notify(world, actor, offered, How.UPDATE_MENU)


@kernel
def check_audience(world: TradeWorld, command: Command) -> int:
    return Reason.OK if 0 < command.aux < len(world.actors) else Reason.UNKNOWN_ACTOR


@kernel
def show(world: TradeWorld, command: Command) -> None:
    notify(world, command.aux, command.ref)


# Cards of carts and threads are always complete and current.
_READABLE = [noun for noun in Noun if noun not in (Noun.NONE, Noun.CART, Noun.THREAD)]

MOVES = (
    *(
        Move(Do.READ, noun, TRADERS, "Read something in full, and see what is filed with it.", read)
        for noun in _READABLE
    ),
    *(
        Move(
            Do.SHOW,
            noun,
            WORLD,
            "Something reaches an actor.",
            show,
            check=check_audience,
            arguments={"aux": "the actor"},
        )
        for noun in _READABLE
    ),
)
