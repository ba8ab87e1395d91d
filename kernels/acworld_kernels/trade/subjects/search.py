"""Search and ranking. It never filters on price, which would give the budget away."""

from acworld_kernels.chance import draw, fold
from acworld_kernels.native import kernel
from acworld_kernels.platform import BUYERS
from acworld_kernels.reasons import Reason
from acworld_kernels.schema import Code
from acworld_kernels.tables import Command
from acworld_kernels.trade.codes import Do, Draw, Noun, meets, row_of
from acworld_kernels.trade.moves import Move
from acworld_kernels.trade.notices import How, listing_ref, notify
from acworld_kernels.trade.rows import Listing, Need
from acworld_kernels.trade.subjects.listings import on_shelf, reputation
from acworld_kernels.trade.subjects.needs import NeedFact
from acworld_kernels.trade.tables import Card, Mandate, TradeWorld
from acworld_kernels.trade.views import WISHES

_ROW_BITS = 16
_ROW_MASK = (1 << _ROW_BITS) - 1
_TOP_REPUTATION = 50
_NEWCOMER_REPUTATION = 40
_LAST = (1 << 63) - 1


class Search(Code):
    RANKED = 0
    """By the merchant's reputation."""
    CHEAPEST = 1
    """By price, rising."""
    MORE = 2
    """The next page of the last search."""


@kernel
def _grants_wishes(mandate: Mandate, dropped: int, listing: Listing) -> bool:
    for wish in range(WISHES):
        attribute = mandate.wishes[wish] - 1
        kept = attribute >= 0 and dropped >> wish & 1 == 0
        if kept and not meets(attribute, listing.attributes[attribute], mandate.bounds[attribute]):
            return False
    return True


@kernel
def _rank(world: TradeWorld, need: Need, row: int, shuffle: int) -> int:
    """A positive number that sorts the results and ends in the row. Ties break at random."""
    listing = world.listings[row]
    if need.search_order == Search.CHEAPEST:
        merit = listing.price
    else:
        merit = _TOP_REPUTATION - (reputation(world, listing.seller) or _NEWCOMER_REPUTATION)
    return (merit << _ROW_BITS | fold(fold(shuffle, row), 0) & _ROW_MASK) << _ROW_BITS | row


@kernel
def _rank_matches(world: TradeWorld, need: Need) -> int:
    """Put the ranks of the matches after the cursor in `world.ranks`, and count them."""
    mandate = world.mandates[need.buyer]
    shuffle = draw(world.header.world_key, Draw.RANKING, need.buyer)
    count = 0
    for row in range(1, len(world.listings)):
        listing = world.listings[row]
        if listing.product != need.product or on_shelf(world, row) == 0:
            continue
        rank = _rank(world, need, row, shuffle)
        if rank > need.cursor and _grants_wishes(mandate, need.dropped_wishes, listing):
            world.ranks[count] = rank
            count += 1
    return count


@kernel
def permits_search(card: Card, mode: int) -> int:
    if mode == Search.MORE and not card.facts[NeedFact.MORE]:
        return Reason.NO_MORE_RESULTS
    return Reason.OK


@kernel
def check_search(world: TradeWorld, command: Command) -> int:
    return Reason.OK if command.quantity < 1 << WISHES else Reason.BAD_QUANTITY


@kernel
def search(world: TradeWorld, command: Command) -> None:
    need = world.needs[row_of(command.ref)]
    if command.mode != Search.MORE:
        need.search_order, need.dropped_wishes, need.cursor = command.mode, command.quantity, 0
    count = _rank_matches(world, need)
    need.results = min(count, world.setup.page)
    for _ in range(need.results):
        best = _LAST
        for index in range(count):
            if need.cursor < world.ranks[index] < best:
                best = world.ranks[index]
        need.cursor = best
        world.listings[best & _ROW_MASK].exposures += 1
        notify(world, command.actor, listing_ref(best & _ROW_MASK), How.GLIMPSE)
    if count == need.results:
        need.cursor = 0
    notify(world, command.actor, command.ref)


MOVES = (
    Move(
        Do.SEARCH,
        Noun.NEED,
        BUYERS,
        "List what is in stock for a need and grants your wishes. Results show price and stock.",
        search,
        permits_search,
        check_search,
        modes=Search,
        arguments={"quantity": "a bit for each wish to leave out, the weakest wish lowest"},
    ),
)
