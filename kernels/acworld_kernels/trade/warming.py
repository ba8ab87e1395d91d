"""Prefetching rows into the CPU cache. It changes nothing but the speed.

Each world prefetches the next one's rows in small groups; `year/control/warming.py` says why.
Tables fill from the front, so their first few rows are the likeliest to be needed.
"""

from acworld_kernels.native import kernel, lowest_bit, next_copy, prefetch_next, span
from acworld_kernels.trade.notices import card_at
from acworld_kernels.trade.tables import TradeWorld


@kernel
def warm_seat(world: TradeWorld, actor: int) -> None:
    state, owner, slots = world.state, world.actors[actor], world.setup.slots
    prefetch_next(world.mandates[actor], state)
    prefetch_next(span(world.held, (actor - 1) * slots, slots), state)
    prefetch_next(span(world.predicates, owner.first_predicate, owner.predicate_count), state)
    prefetch_next(span(world.tests, owner.first_predicate, owner.predicate_count), state)


@kernel
def warm_offers(world: TradeWorld) -> None:
    state = world.state
    prefetch_next(world.pending, world.pending)
    prefetch_next(world.dictated, world.dictated)
    prefetch_next(world.target, world.target)
    prefetch_next(world.glance, world.glance)
    prefetch_next(world.setup, state)
    prefetch_next(world.market, state)
    prefetch_next(world.traders, state)
    prefetch_next(world.notices, state, 6)
    prefetch_next(world.listings, state, 6)
    prefetch_next(world.stocks, state, 6)
    prefetch_next(world.needs, state, 6)
    prefetch_next(world.choices, state, 6)
    prefetch_next(world.valuations, state, 6 * 6)  # of those needs for those listings


@kernel
def warm_deals(world: TradeWorld) -> None:
    state = world.state
    prefetch_next(world.threads, state)
    prefetch_next(world.carts, state)
    prefetch_next(world.orders, state, 3)
    prefetch_next(world.records, state, 3)
    prefetch_next(world.cases, state, 2)
    prefetch_next(world.rules, state, 2)
    prefetch_next(world.cues, state, 2)


@kernel
def warm_cards(world: TradeWorld, actor: int) -> None:
    """Slots are drawn at random, so only the next world can say which of them hold cards."""
    occupied = next_copy(world.traders[actor], world.state).occupied
    while occupied:
        prefetch_next(card_at(world, actor, lowest_bit(occupied)), world.state)
        occupied &= occupied - 1
