"""Prefetching rows into the CPU cache. It changes nothing but the speed.

In a large batch a world has left the cache by its next step. Worlds are alike, so each prefetches
the next one's rows while its own arithmetic hides the wait. A processor takes only about twenty
requests at once: hence these small groups, and one request in each loop over the goods.
"""

from acworld_kernels.native import either, kernel, next_copy, prefetch, prefetch_next, span
from acworld_kernels.year.control.plan import ORDER_DAY, SHORTLIST, Slot, days_to
from acworld_kernels.year.control.seat import store_slots_of
from acworld_kernels.year.goods import BINS
from acworld_kernels.year.tables import YearWorld, live_goods, slots_of, store_of


@kernel
def warm_settings(world: YearWorld, actor: int) -> None:
    state = world.state
    prefetch_next(world.actions, world.actions)
    prefetch_next(world.shops[actor], state)
    prefetch_next(world.clocks[actor], state)
    prefetch_next(world.plans[actor], state)
    prefetch_next(store_slots_of(world, actor), state)
    prefetch_next(slots_of(world, actor), state)
    prefetch_next(live_goods(world, actor), state)


@kernel
def warm_books(world: YearWorld, actor: int) -> None:
    state, owner = world.state, world.actors[actor]
    prefetch_next(world.conducts[actor], state)
    prefetch_next(world.tallies[actor], state)
    prefetch_next(world.mandates[actor], state)
    prefetch_next(span(world.predicates, owner.first_predicate, owner.predicate_count), state)
    prefetch_next(world.climate, state)


@kernel
def warm_parcels(world: YearWorld, actor: int) -> None:
    state, shop, rules = world.state, world.shops[actor], world.rules
    prefetch_next(span(world.returns, (actor - 1) * rules.returns, shop.returns), state)
    prefetch_next(span(world.deliveries, (actor - 1) * rules.deliveries, shop.deliveries), state)
    prefetch_next(span(world.bins, (actor - 1) * BINS, BINS), state)


@kernel
def warm_lots(world: YearWorld, slot: Slot) -> None:
    """The two ends of the list of lots of the good that the next world has in this slot."""
    good = next_copy(world.goods[next_copy(slot, world.state).good], world.state)
    prefetch_next(world.lots[good.oldest_lot], world.state)
    prefetch_next(world.lots[good.newest_lot], world.state)


@kernel
def _warm_supplier(world: YearWorld, actor: int, first: int, count: int) -> None:
    prefetch(span(world.vendors, first, count))
    prefetch(span(world.contacts, (actor - 1) * len(world.suppliers) + first, count))


@kernel
def warm_own_rows(world: YearWorld, actor: int) -> None:
    """Which stores and suppliers matter differs from world to world, so each asks for its own."""
    store_slots, slots = store_slots_of(world, actor), slots_of(world, actor)
    # The observation just before an order day lists the suppliers.
    today, days = world.header.time, world.rules.days_per_step
    if days_to(ORDER_DAY, today) <= days:
        for row in range(len(slots)):
            prefetch(world.categories[slots[row].category])
        for row in range(len(slots)):
            category = world.categories[slots[row].category]
            listed = min(category.supplier_count, SHORTLIST)
            _warm_supplier(world, actor, category.first_supplier, listed)
            if days_to(ORDER_DAY, today) < days:
                prefetch(span(world.suppliers, category.first_supplier, listed))
                prefetch(world.products[slots[row].product])
    for row in range(len(store_slots)):
        prefetch(store_of(world, actor, store_slots[row].store))
    prefetch(world.category_loads)
    prefetch_next(world.picks, world.picks, len(slots))
    for position in range(world.shops[actor].deliveries):
        delivery = world.deliveries[(actor - 1) * world.rules.deliveries + position]
        _warm_supplier(world, actor, either(delivery.due <= today + days, delivery.supplier, 0), 1)
