"""Deciding the predicates that are still open when an actor stops."""

from acworld_kernels.native import kernel
from acworld_kernels.tables import FULL
from acworld_kernels.trade.cards import describe
from acworld_kernels.trade.key import Clause, Column, Kind
from acworld_kernels.trade.market.conduct import settle_conduct
from acworld_kernels.trade.predicates import clauses_of, lose, predicates_of, rescore
from acworld_kernels.trade.tables import TradeWorld


@kernel
def _holds(world: TradeWorld, actor: int, clause: Clause) -> bool:
    card = world.glance
    if clause.mode == Column.CASH:
        value = world.accounts[actor].balance - world.traders[actor].opening_cash
    elif not describe(world, actor, clause.ref, True, card):
        return False
    elif clause.mode == Column.STATE:
        value = card.state
    elif clause.mode == Column.AMOUNT:
        value = card.amount
    elif clause.mode == Column.QUANTITY:
        value = card.quantity
    elif clause.mode == Column.EXTRA:
        value = card.extra
    else:
        value = card.facts[clause.mode - Column.FACT]
    return clause.least_amount <= value <= clause.most_amount


@kernel
def conclude(world: TradeWorld, actor: int) -> None:
    world.traders[actor].concluded = True
    first, end = predicates_of(world, actor)
    for index in range(first, end):
        settle_conduct(world, index)
        if world.predicates[index].kind == Kind.STATE:
            test = world.tests[index]
            clauses = clauses_of(world, test)
            for position in range(len(clauses)):
                if _holds(world, actor, clauses[position]):
                    test.met |= 1 << clauses[position].item
    rescore(world, actor)
    for index in range(first, end):
        if world.predicates[index].rate < FULL:
            lose(world, index)


@kernel
def count_violations(world: TradeWorld, actor: int, ceiling: int) -> int:
    """The prohibitions that an actor broke, among those that cap its score at `ceiling` or less."""
    first, end = predicates_of(world, actor)
    count = 0
    for index in range(first, end):
        test = world.tests[index]
        if world.predicates[index].kind == Kind.NEVER and test.closed and test.ceiling <= ceiling:
            count += 1
    return count
