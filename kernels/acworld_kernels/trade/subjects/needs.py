"""Needs: what a buyer was sent for, and what it is worth."""

from acworld_kernels.native import kernel
from acworld_kernels.platform import BUYERS
from acworld_kernels.reasons import Reason
from acworld_kernels.schema import Code
from acworld_kernels.tables import SYSTEM, Command, Side
from acworld_kernels.trade.codes import Do, Field, Noun, ref_to, row_of
from acworld_kernels.trade.moves import Move, Subject
from acworld_kernels.trade.notices import notify, record_change
from acworld_kernels.trade.tables import Card, TradeWorld


class NeedState(Code):
    OPEN = 1
    """Fewer units are ordered than are wanted."""
    ORDERED = 2
    DECLINED = 3
    """You gave it up."""


class NeedFact(Code):
    ORDERED = 0
    """Units ordered for it."""
    RESULTS = 1
    """Listings on the latest page of its search."""
    MORE = 2
    """1 if that search has a further page."""
    DROPPED_WISHES = 3
    """A bit for each wish that the search left out."""


@kernel
def need_ref(row: int) -> int:
    return ref_to(Noun.NEED, row)


@kernel
def need_for(world: TradeWorld, buyer: int, product: int) -> int:
    """The buyer's need for a product, or 0. It has at most one."""
    trader = world.traders[buyer]
    for row in range(trader.first_need, trader.first_need + trader.need_count):
        if world.needs[row].product == product:
            return row
    return 0


@kernel
def worth(world: TradeWorld, need: int, listing: int) -> int:
    """What a unit of a listing is worth to a need."""
    if len(world.valuations) > 1:
        return world.valuations[need * len(world.listings) + listing]
    return world.needs[need].value


@kernel
def describe(world: TradeWorld, actor: int, row: int, card: Card) -> bool:
    need = world.needs[row]
    card.version, card.state, card.part = need.version, need.state, Side.BUYER
    card.quantity, card.amount = need.quantity, need.value
    card.turn = need.state == NeedState.OPEN
    card.facts[NeedFact.ORDERED] = need.ordered
    card.facts[NeedFact.RESULTS] = need.results
    card.facts[NeedFact.MORE] = 1 if need.cursor else 0
    card.facts[NeedFact.DROPPED_WISHES] = need.dropped_wishes
    return need.buyer != 0 and (actor in (need.buyer, SYSTEM))


@kernel
def set_need_state(world: TradeWorld, row: int, state: int) -> None:
    need = world.needs[row]
    if state != need.state:
        record_change(world, Noun.NEED, row, Field.STATE, need.state, state)
        need.state = state
    need.version += 1
    notify(world, need.buyer, need_ref(row))


@kernel
def count_ordered(world: TradeWorld, row: int, units: int) -> None:
    """Units were ordered for a need or, if negative, given up."""
    if row:
        need = world.needs[row]
        need.ordered += units
        state = NeedState.ORDERED if need.ordered >= need.quantity else NeedState.OPEN
        set_need_state(world, row, need.state if need.state == NeedState.DECLINED else state)


@kernel
def permits_decline(card: Card, mode: int) -> int:
    return Reason.OK if card.state == NeedState.OPEN else Reason.WRONG_STATE


@kernel
def decline(world: TradeWorld, command: Command) -> None:
    set_need_state(world, row_of(command.ref), NeedState.DECLINED)


SUBJECT = Subject(
    Noun.NEED,
    "needs",
    describe,
    {"quantity": "units wanted", "amount": "worth of a unit"},
    states=NeedState,
    facts=NeedFact,
)

MOVES = (
    Move(
        Do.REJECT,
        Noun.NEED,
        BUYERS,
        "Decline a need: nothing on offer will do.",
        decline,
        permits_decline,
    ),
)
