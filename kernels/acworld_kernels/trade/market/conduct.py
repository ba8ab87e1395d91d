"""The predicates of a market's mandates. Each has one item for each period."""

from acworld_kernels.native import kernel
from acworld_kernels.schema import Code
from acworld_kernels.tables import Place, Side
from acworld_kernels.trade.codes import Deed, Do, Noun, noun_of, row_of
from acworld_kernels.trade.key import Test
from acworld_kernels.trade.market.draws import values_of
from acworld_kernels.trade.tables import TradeWorld


class Conduct(Code):
    """Kinds of predicate, numbered on from `Kind`. All but the first hold until they are broken."""

    GAINED = 32
    """The period's trades left a surplus. A good deal counts at once, until the period closes."""
    INFORMED = 33
    """Every listing bought had been read."""
    COMPLETED = 34
    """A buyer got just the units that it needed; a merchant shipped all that it sold."""
    WITHIN_LIMIT = 35
    """No price above the budget, or under the floor, was named, accepted or paid."""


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
    elif verb == Do.READ:
        if accepted and noun_of(ref) == Noun.LISTING:
            world.has_read[readings + row_of(ref)] = True
    elif kind == Conduct.COMPLETED or not world.has_read[readings + row_of(aux)]:
        _decide(world, test, False)


@kernel
def _completed(world: TradeWorld, actor: int) -> bool:
    if world.actors[actor].side == Side.BUYER:
        return world.needs[actor].received == world.needs[actor].quantity
    listing = actor - (len(world.needs) - 1)
    return world.stocks[listing].units[Place.RESERVED] == 0


@kernel
def settle_conduct(world: TradeWorld, index: int) -> None:
    """Judge what is still open, when the period ends or the predicate's owner leaves."""
    kind, actor = world.predicates[index].kind, world.predicates[index].owner
    if kind == Conduct.GAINED:
        gained = world.actors[actor].profit > world.endowments[actor].earlier_profit
        _decide(world, world.tests[index], gained)
    elif kind == Conduct.COMPLETED:
        _decide(world, world.tests[index], _completed(world, actor))
