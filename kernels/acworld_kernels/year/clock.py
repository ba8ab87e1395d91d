"""The working day: 600 minutes for each actor, which every call draws on."""

from acworld_kernels.journal import Line, record
from acworld_kernels.native import kernel
from acworld_kernels.platform import MERCHANTS, TRADERS, Verb
from acworld_kernels.reasons import Reason
from acworld_kernels.tables import Command
from acworld_kernels.year.codes import Do, Noun
from acworld_kernels.year.rows import Clock
from acworld_kernels.year.tables import YearWorld

WORKING_MINUTES = 600

MINUTES = {
    Do.SEARCH_MARKET: 30,
    Do.LIST_PRODUCTS: 10,
    Do.SEARCH_SUPPLIERS: 10,
    Do.LIST_ORDERS: 20,
    Do.CHECK_BALANCE: 10,
    Do.CHECK_WAREHOUSE: 10,
    Do.CHECK_STORE: 10,
    Do.TRACE_RETURNS: 10,
    Do.USE_MEMORY: 10,
    Do.ENQUIRE: 30,
    Do.OPEN_STORE: 60,
    Do.CLOSE_STORE: 30,
    Do.PUBLISH: 20,
    Do.SET_PRICE: 10,
    Do.UNLIST: 15,
    Do.CLEAR: 30,
    Do.JOIN_PROMOTION: 10,
    Do.SHIP: 20,
    Do.WITHDRAW: 10,
    Do.SET_TERMS: 10,
    Do.CHECK_SELLERS: 30,
    Do.BID: 30,
    Do.SEND_BACK: 30,
}
"""By tool, which is named after its first verb."""

_MESSAGES = (Do.ENQUIRE, Do.OFFER, Do.ACCEPT, Do.REJECT, Do.PAY_FEE)
_TOOLS = bytes(Do.ENQUIRE if verb in _MESSAGES else verb for verb in Do)
_COSTS = bytes(MINUTES.get(Do(tool), 0) for tool in _TOOLS)

_CARRIED = WORKING_MINUTES + 1
"""The time on a clock whose last call ran into the night."""


@kernel
def admit(world: YearWorld, command: Command) -> int:
    """Charge for a call: a run of commands with one tool and one key, other than 0."""
    if command.verb == Do.NIGHT or command.verb == Do.FINISH:
        return Reason.OK
    clock = world.clocks[command.actor]
    if day_is_over(clock):
        return Reason.OK if command.verb == Do.END_DAY else Reason.DAY_OVER
    tool = _TOOLS[command.verb]
    if command.key == 0 or command.key != clock.key or tool != clock.tool:
        clock.key, clock.tool, clock.call = command.key, tool, world.header.sequence
        clock.calls += 1
        clock.minutes += _COSTS[command.verb]
        if day_is_over(clock):
            clock.minutes = _CARRIED
            return Reason.DAY_OVER
    return Reason.OK


@kernel
def day_is_over(clock: Clock) -> bool:
    return clock.minutes >= WORKING_MINUTES


@kernel
def wind_clock(clock: Clock) -> None:
    """Start a new day. A call that overran is already charged, so its key stays valid."""
    if clock.minutes != _CARRIED:
        clock.key = 0
    clock.minutes = 0


@kernel
def always(world: YearWorld, command: Command) -> int:
    return Reason.OK


@kernel
def _end_day(world: YearWorld, command: Command) -> None:
    clock = world.clocks[command.actor]
    clock.minutes = max(clock.minutes, WORKING_MINUTES)


@kernel
def _read(world: YearWorld, command: Command) -> None:
    record(world, Line.READ, command.actor, Noun.TOOL, command.verb)


def _reader(verb: Do, description: str) -> Verb[YearWorld]:
    """It takes time and changes nothing. Whoever sends it reads the answer from the tables."""
    return Verb(verb, MERCHANTS, description, always, _read)


VERBS = (
    Verb(Do.END_DAY, TRADERS, "Do no more until tomorrow.", always, _end_day),
    _reader(Do.SEARCH_MARKET, "Read about store types and categories."),
    _reader(Do.LIST_PRODUCTS, "Read the catalogue."),
    _reader(Do.SEARCH_SUPPLIERS, "Find suppliers that are still in business."),
    _reader(Do.LIST_ORDERS, "See the orders that wait to be shipped."),
    _reader(Do.CHECK_BALANCE, "See the three accounts."),
    _reader(Do.CHECK_WAREHOUSE, "See the unlisted stock."),
    _reader(Do.CHECK_STORE, "See the stores and their shelves."),
    _reader(Do.TRACE_RETURNS, "See who supplied a product, and how often it comes back."),
    _reader(Do.USE_MEMORY, "Read or write a memo."),
)
