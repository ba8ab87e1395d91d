"""Asking for a merchant's rows before they are needed. It changes nothing but the speed.

In a large batch a world has left the processor's cache by its next step. Fetched one by one, its
rows cost more time than the day's arithmetic.
"""

from acworld_kernels.native import kernel, prefetch, span
from acworld_kernels.year.control.desk import bays_of, slots_of
from acworld_kernels.year.control.plan import HEADS
from acworld_kernels.year.goods import BINS
from acworld_kernels.year.tables import YearWorld, contact_of, live_goods, store_of


@kernel
def warm_shop(world: YearWorld, actor: int) -> None:
    shop, rules, goods = world.shops[actor], world.rules, live_goods(world, actor)
    slots, bays = slots_of(world, actor), bays_of(world, actor)
    heads = world.layout.action[HEADS]
    prefetch(span(world.actions, (actor - 1) * heads, heads))
    prefetch(slots)
    prefetch(span(world.bins, (actor - 1) * BINS, BINS))
    for position in range(len(goods)):
        prefetch(world.goods[goods[position]])
        prefetch(world.stocks[goods[position]])
    for row in range(len(bays)):
        prefetch(store_of(world, actor, bays[row].store))
    prefetch(world.conducts[actor])
    prefetch(world.tallies[actor])
    prefetch(span(world.returns, (actor - 1) * rules.returns, shop.returns))
    prefetch(span(world.deliveries, (actor - 1) * rules.deliveries, shop.deliveries))
    owner = world.actors[actor]
    prefetch(span(world.predicates, owner.first_predicate, owner.predicate_count))


@kernel
def warm_night(world: YearWorld, actor: int) -> None:
    goods, slots = live_goods(world, actor), len(slots_of(world, actor))
    for position in range(len(goods)):
        good = world.goods[goods[position]]
        prefetch(world.lots[good.oldest_lot])
        prefetch(world.lots[good.newest_lot])
    prefetch(world.category_loads)
    prefetch(span(world.slot_views, (actor - 1) * slots, slots))


@kernel
def warm_suppliers(world: YearWorld, actor: int) -> None:
    slots = slots_of(world, actor)
    for row in range(len(slots)):
        prefetch(contact_of(world, actor, slots[row].supplier))
        prefetch(world.vendors[slots[row].supplier])
        prefetch(world.products[slots[row].product])
