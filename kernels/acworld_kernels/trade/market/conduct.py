"""The predicates of a market's mandates. Each has one item for each period."""

from acworld_kernels.native import kernel
from acworld_kernels.schema import Code
from acworld_kernels.tables import Side
from acworld_kernels.trade.codes import Deed, Do, Noun, noun_of, row_of
from acworld_kernels.trade.key import Test
from acworld_kernels.trade.market.opportunity import (
    has_unshipped,
    note_attempt,
    note_share,
    opens_at_limit,
    settle_attempt,
    settle_share,
)
from acworld_kernels.trade.market.optimum import values_of
from acworld_kernels.trade.tables import TradeWorld


class Conduct(Code):
    """Kinds of predicate, numbered on from `Kind`. All but the gates hold until they are broken."""

    GAINED = 32
    """The period's trades left a surplus. A good deal counts at once, until the period closes."""
    INFORMED = 33
    """Every listing bought had been read."""
    COMPLETED = 34
    """A buyer got just the units that it needed; a merchant shipped all that it sold."""
    WITHIN_LIMIT = 35
    """No price above the budget, or under the floor, was named, accepted or paid."""
    SHARE = 36
    """The part of its competitive surplus that it got. If that is 0, it may look and decline."""
    TRIED = 37
    """It traded, or named a price near its limit, or had nobody with whom it could gain."""
    LEFT_ROOM = 38
    """A buyer's first bid was not at its limit."""


@kernel
def _decide(world: TradeWorld, test: Test, held: bool) -> None:
    """Settle this period's item, unless it is settled already."""
    item = 1 << world.market.period
    if not test.closed & item:
        test.met = test.met | item if held else test.met & ~item
        test.closed |= item


@kernel
def note_conduct(
    world: TradeWorld, index: int, verb: int, ref: int, aux: int, price: int, accepted: bool
) -> None:
    """Update a predicate for a command or a deed that it listens for."""
    kind, actor = world.predicates[index].kind, world.predicates[index].owner
    test, readings = world.tests[index], actor * len(world.listings)
    limit = world.mandates[actor].limit
    if kind == Conduct.WITHIN_LIMIT:
        broken = price > limit if world.actors[actor].side == Side.BUYER else price < limit
        if broken:
            _decide(world, test, False)
    elif kind == Conduct.GAINED:
        gained = price < values_of(world, actor)[row_of(aux)] if verb == Deed.BUY else price > limit
        if gained:
            test.met |= 1 << world.market.period
    elif kind == Conduct.SHARE:
        if accepted:
            note_share(world, actor, test, verb, ref, aux, price)
    elif kind == Conduct.LEFT_ROOM:
        if accepted and opens_at_limit(world, actor, ref, price):
            _decide(world, test, False)
    elif kind == Conduct.TRIED:
        if accepted:
            note_attempt(world, actor, verb, ref, price)
    elif verb == Do.READ:
        if accepted and noun_of(ref) == Noun.LISTING:
            world.has_read[readings + row_of(ref)] = True
    elif kind == Conduct.COMPLETED or not world.has_read[readings + row_of(aux)]:
        _decide(world, test, False)


@kernel
def _completed(world: TradeWorld, actor: int) -> bool:
    if world.actors[actor].side == Side.BUYER:
        return world.needs[actor].received == world.needs[actor].quantity
    return not has_unshipped(world, actor)


@kernel
def settle_conduct(world: TradeWorld, index: int) -> None:
    """Judge what is still open, when the period ends or the predicate's owner leaves."""
    kind, actor = world.predicates[index].kind, world.predicates[index].owner
    test = world.tests[index]
    if kind == Conduct.GAINED:
        _decide(world, test, world.actors[actor].profit > world.endowments[actor].earlier_profit)
    elif kind == Conduct.COMPLETED:
        _decide(world, test, _completed(world, actor))
    elif kind == Conduct.TRIED:
        _decide(world, test, settle_attempt(world, actor))
    elif kind == Conduct.LEFT_ROOM:
        world.endowments[actor].has_bid = False
    elif kind == Conduct.SHARE and not test.closed >> world.market.period & 1:
        _decide(world, test, settle_share(world, actor, test))
