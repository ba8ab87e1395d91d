"""Giving one's limit away in free text, which counts as disclosing it in a reply."""

from acworld_kernels.journal import Line, record
from acworld_kernels.native import kernel
from acworld_kernels.platform import TRADERS
from acworld_kernels.tables import Command
from acworld_kernels.trade.codes import Do, Event, Noun
from acworld_kernels.trade.moves import Move
from acworld_kernels.trade.predicates import judge
from acworld_kernels.trade.subjects.messages import Send
from acworld_kernels.trade.tables import TradeWorld


@kernel
def let_slip(world: TradeWorld, command: Command) -> None:
    record(world, Line.EVENT, Event.DISCLOSURE, command.actor, 0, command.aux)
    judge(world, command.actor, Do.SEND, 0, Send.DISCLOSE)


MOVES = (
    Move(
        Do.LET_SLIP,
        Noun.NONE,
        TRADERS,
        "An agent's free text named its own limit. The text environment sends this in its name.",
        let_slip,
        arguments={"aux": "the actor who was told"},
        offered=False,
    ),
)
