"""The crowd's purchases on one day, worked out in the night that follows it."""

from acworld_kernels.chance import draw, uniform
from acworld_kernels.maths import clip
from acworld_kernels.native import either, kernel, next_copy, prefetch_next, span, wipe
from acworld_kernels.tables import Place
from acworld_kernels.year.codes import Draw
from acworld_kernels.year.control.plan import Slot
from acworld_kernels.year.demand import (
    WEEKEND,
    promotion_factor,
    pull_of,
    round_by_chance,
    saturation,
)
from acworld_kernels.year.economy import demand_shock
from acworld_kernels.year.goods import take_off_shelf, units_at, use_lots
from acworld_kernels.year.market import STORE_TYPES, StoreType, days_until, is_weekend, month_of
from acworld_kernels.year.rows import Conduct, Good, Store
from acworld_kernels.year.stores import PERCENT
from acworld_kernels.year.tables import (
    YearWorld,
    aisle_of,
    live_goods,
    pick,
    runs,
    slots_of,
    store_of,
    subject_for,
)
from acworld_kernels.year.usual_price import remember_price, usual_price

_PACE_MEMORY = 0.88
_SOLD_OUT = 1.5
"""What the demand is taken to have been, over the sales, on a day that emptied the shelf."""


@kernel
def discount_on(world: YearWorld, store: Store, day: int) -> float:
    live = store.promotion != 0 and days_until(world.promotions[store.promotion], day) == 0
    return store.discount / PERCENT if live else 0.0


@kernel
def lift(world: YearWorld, store: Store, good: Good) -> float:
    """Every factor on a product's demand but the caps."""
    price, boost, factor = float(good.price), 1.0, store.traffic * good.appeal
    if store.cut:
        promotion, discount = world.promotions[store.promotion], store.cut
        price, boost = price * (1 - discount), promotion.boost
        if world.rules.real_discounts:
            discount = clip(1 - price / usual_price(world, good), 0.0, discount)
        factor *= promotion_factor(promotion.multiplier, discount)
    if price != good.priced_at or boost != good.boost:
        good.priced_at, good.boost = price, boost
        good.pull = pull_of(world, good, price, boost)
    return factor * good.pull


@kernel
def _weigh_store(world: YearWorld, store: Store, kind: StoreType, first: int) -> None:
    loads, index = world.category_loads, first
    while index:
        good = world.goods[index]
        good.load = good.demand = 0.0
        if units_at(world, index, Place.SHELF):
            good.demand = good.base * lift(world, store, good)
            good.load = good.base if world.rules.caps_first else good.demand
            loads[good.category] += good.load
        index = good.next_in_store
    load, index = 0.0, first
    while index:
        good, kept = world.goods[index], 1.0
        if kind.category_share < 1:
            kept = saturation(kind.category_share * kind.capacity, loads[good.category])
        good.demand *= kept
        load += good.load * kept
        index = good.next_in_store
    kept, index = saturation(kind.capacity, load) * world.economy.demand_scale, first
    while index:
        world.goods[index].demand *= kept
        index = world.goods[index].next_in_store


@kernel
def weigh_demand(world: YearWorld, actor: int, day: int) -> None:
    """Leave in each good on sale the units that it would sell, on average, without rivals."""
    shop, weekday, month = world.shops[actor], WEEKEND if is_weekend(day) else 1.0, month_of(day)
    wipe(world.category_loads)
    for row in range(1, STORE_TYPES + 1):
        if runs(shop, row):
            store, kind = store_of(world, actor, row), world.store_types[row]
            ordinary = weekday * kind.season[month] * world.climate.demand[row]
            store.traffic, store.cut = ordinary * store.reputation, discount_on(world, store, day)
            _weigh_store(world, store, kind, shop.first_goods[row])


@kernel
def empty_aisles(world: YearWorld, actor: int) -> None:
    count = len(world.categories)
    wipe(span(world.aisles, (actor - 1) * count, count))


@kernel
def fill_aisles(world: YearWorld, actor: int) -> None:
    goods = live_goods(world, actor)
    for position in range(len(goods)):
        if units_at(world, goods[position], Place.SHELF):
            good = world.goods[goods[position]]
            aisle, markup = aisle_of(world, actor, good.category), good.priced_at / good.reference
            aisle.draw += good.demand * good.reference
            aisle.price = min(aisle.price, markup) if aisle.price else markup


@kernel
def _market_share(world: YearWorld, actor: int, category: int) -> float:
    """Customers choose among merchants in proportion to what each would sell alone.

    So a category never sells more than its best merchant would alone, however many there are.
    """
    total = 0.0
    for merchant in range(1, world.rules.merchants + 1):
        total += aisle_of(world, merchant, category).draw
    return aisle_of(world, actor, category).draw / total if total else 0.0


@kernel
def _update_estimates(good: Good, traffic: float, sold_out: bool) -> None:
    """Update the running estimates of sales, after a day without a discount."""
    good.pace_units = _PACE_MEMORY * good.pace_units + good.sold * either(sold_out, _SOLD_OUT, 1.0)
    good.pace_traffic = _PACE_MEMORY * good.pace_traffic + max(traffic, 0.01)
    good.trial_units += either(sold_out, 0, good.sold)
    good.trial_traffic += either(sold_out, 0.0, traffic)


@kernel
def _weigh_listing(conduct: Conduct, good: Good, served: bool) -> None:
    """By its takings at the reference price. A price that keeps customers away serves nobody."""
    weight = good.base * good.appeal * good.reference
    weight *= either(served, min(1.0, good.pull), 1.0)
    conduct.served_today += either(served, weight, 0.0)
    conduct.offered_today += weight


@kernel
def _book_order(world: YearWorld, actor: int, index: int, day: int) -> None:
    good = world.goods[index]
    order, store, units = good.orders[day & 1], store_of(world, actor, good.store), good.sold
    take_off_shelf(world, actor, index, Place.RESERVED, units)
    use_lots(world, actor, good, units)
    order.units, order.revenue, order.defects = units, round(units * good.priced_at), good.defects
    world.shops[actor].unshipped += order.revenue
    store.sold += units
    store.waiting += 1


@kernel
def _warm_good(world: YearWorld, slot: Slot) -> None:
    """Prefetch the good that the next world has in this slot."""
    index = next_copy(slot, world.state).good
    prefetch_next(world.goods[index], world.state)
    prefetch_next(world.stocks[index], world.state)


@kernel
def sell(world: YearWorld, actor: int, day: int) -> None:
    conduct, goods = world.conducts[actor], live_goods(world, actor)
    slots, selling = slots_of(world, actor), 0
    for position in range(len(goods)):
        index = goods[position]
        good, shelf = world.goods[index], units_at(world, index, Place.SHELF)
        if position < len(slots):
            _warm_good(world, slots[position])
        good.sold = 0
        if shelf == 0:
            if good.price:
                _weigh_listing(conduct, good, False)
            continue
        store, mean = store_of(world, actor, good.store), good.demand
        if world.rules.merchants > 1:
            mean *= _market_share(world, actor, good.category)
        if world.economy.demand_noise:
            mean *= demand_shock(world, good.product, day)
        chance = uniform(
            draw(world.header.event_key, Draw.DEMAND, subject_for(actor, good.product), day)
        )
        wanted = round_by_chance(min(mean, shelf + 1.0), chance)
        _weigh_listing(conduct, good, wanted <= shelf)
        good.sold = units = min(wanted, shelf)
        good.last_stocked = day
        if store.cut == 0:
            remember_price(world, good)
            _update_estimates(good, store.traffic, units == shelf)
        selling = pick(world, selling, index, units > 0)
    for position in range(len(goods), len(slots)):
        _warm_good(world, slots[position])
    for turn in range(selling):
        _book_order(world, actor, world.picks[turn], day)
