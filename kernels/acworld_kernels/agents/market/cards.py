"""Reading an observation as whole numbers, and writing a move as an action."""

from typing import NamedTuple

from acworld_kernels.agents.market.tables import TraderSeat
from acworld_kernels.chance import draw, fold
from acworld_kernels.native import kernel, lowest_bit
from acworld_kernels.schema import Code
from acworld_kernels.trade.codes import MAX_PRICE, Noun
from acworld_kernels.trade.market.rows import GOING_PRICE
from acworld_kernels.trade.views import CENTS, COUNT, FACT, GRID_UNIT, LEVELS, PRICE_GRID

NO_SLOT = -1
TOP_LEVEL = LEVELS - 1


class Cards(NamedTuple):
    """For each noun, a bit for each slot that holds one."""

    needs: int
    listings: int
    threads: int
    """Only those that are not finished."""
    carts: int
    orders: int
    cases: int


class Choice(Code):
    """The purposes of a trader's random draws."""

    AT_RANDOM = 1
    SEARCH = 2
    SHOP = 3
    PRICE = 4


@kernel
def sort_cards(seat: TraderSeat) -> Cards:
    needs = listings = threads = carts = orders = cases = 0
    for slot in range(len(seat.slots)):
        noun = seat.slots[slot].noun
        needs |= int(noun[Noun.NEED - 1] > 0) << slot
        listings |= int(noun[Noun.LISTING - 1] > 0) << slot
        if noun[Noun.THREAD - 1] > 0:  # so that other slots' second cache line is never loaded
            threads |= int(seat.slots[slot].finished == 0) << slot
        carts |= int(noun[Noun.CART - 1] > 0) << slot
        orders |= int(noun[Noun.ORDER - 1] > 0) << slot
        cases |= int(noun[Noun.CASE - 1] > 0) << slot
    return Cards(needs, listings, threads, carts, orders, cases)


@kernel
def take_slot(slots: int) -> tuple[int, int]:
    """The lowest slot of a set, and the rest of the set."""
    return lowest_bit(slots), slots & (slots - 1)


@kernel
def _whole(number: float) -> int:
    """Observations come from outside, so a number that no market shows counts as 0."""
    return int(number) if 0 <= number <= MAX_PRICE else 0


@kernel
def cents(feature: float) -> int:
    return _whole(feature / CENTS)


@kernel
def count(feature: float) -> int:
    return _whole(feature / COUNT)


@kernel
def fact(feature: float) -> int:
    return _whole(feature / FACT)


@kernel
def price_at(level: int) -> int:
    return (GOING_PRICE * (PRICE_GRID[0] + level) + GRID_UNIT - 1) // GRID_UNIT


@kernel
def level_at_most(price: int) -> int:
    """The highest level that names no more than a price; negative if there is none."""
    return min(TOP_LEVEL, GRID_UNIT * price // GOING_PRICE - PRICE_GRID[0])


@kernel
def level_at_least(price: int) -> int:
    """The lowest level that names no less than a price; above `TOP_LEVEL` if there is none."""
    return max(0, level_at_most(price - 1) + 1)


@kernel
def random_bits(seat: TraderSeat, choice: int) -> int:
    return draw(fold(0, seat.turn.key), choice, 0, fact(seat.status.time))


@kernel
def act(
    seat: TraderSeat, verb: int, slot: int, mode: int = 0, quantity: int = 0, level: int = 0
) -> bool:
    """Choose a move. False if this market does not offer it."""
    layout = seat.layout
    if layout.places[verb] < 0:
        return False
    operation = layout.first_operation + slot * layout.slot_operations + layout.places[verb] + mode
    seat.action[0], seat.action[2], seat.action[3] = operation, quantity, level
    seat.memory.last_verb = verb
    return True
