"""A merchant's goods: their rows, their units and the dated lots that storage is charged on."""

from acworld_kernels.journal import Line, record
from acworld_kernels.ledger import move
from acworld_kernels.native import kernel, lookup, wipe
from acworld_kernels.reasons import Reason
from acworld_kernels.tables import Command, Place
from acworld_kernels.year.codes import Noun
from acworld_kernels.year.demand import appeal_of
from acworld_kernels.year.economy import catalogue_price, scaled_returns
from acworld_kernels.year.rows import Good
from acworld_kernels.year.tables import YearWorld, live_goods, store_of

BINS = 128
"""Buckets in each merchant's hash table from product to good."""

STORAGE_RATES = lookup(int, 5, 15, 50, 150)
"""Cents for a unit and a day, by size."""

_AGES = lookup(int, 21, 45, 90, 135, 180)
_FIFTHS = lookup(int, 2, 6, 15, 25, 40)
"""What a lot of each of those ages pays on top, in fifths of the rate."""

_FIRST_TAKINGS = 10_000.0
_FIRST_TRAFFIC = 0.4
"""A new product is taken to have sold ¥100 on one day in a new store."""


@kernel
def known_product(world: YearWorld, product: int) -> bool:
    return 0 < product < len(world.products)


@kernel
def check_units_and_price(command: Command) -> int:
    if command.quantity == 0:
        return Reason.BAD_QUANTITY
    return Reason.BAD_PRICE if command.amount == 0 else Reason.OK


@kernel
def _bin_of(actor: int, product: int) -> int:
    return (actor - 1) * BINS + product % BINS


@kernel
def find_good(world: YearWorld, actor: int, product: int) -> int:
    """0, a blank row, if the merchant has not dealt in the product."""
    index = world.bins[_bin_of(actor, product)]
    while index and world.goods[index].product != product:
        index = world.goods[index].next_in_bin
    return index


@kernel
def _forget(world: YearWorld, actor: int, index: int) -> None:
    good = world.goods[index]
    place = _bin_of(actor, good.product)
    before = world.bins[place]
    if before == index:
        world.bins[place] = good.next_in_bin
    else:
        while world.goods[before].next_in_bin != index:
            before = world.goods[before].next_in_bin
        world.goods[before].next_in_bin = good.next_in_bin
    wipe(good)


@kernel
def spare_good(world: YearWorld, actor: int) -> int:
    """A row that is unused, or else one whose product is done with; 0 if there is neither."""
    first, used = 1 + (actor - 1) * world.rules.goods, world.shops[actor].goods
    if used < world.rules.goods:
        return first + used
    for index in range(first, first + used):
        good = world.goods[index]
        if not good.live and good.talk == 0 and good.shunned_until <= world.header.time:
            return index
    return 0


@kernel
def ensure_good(world: YearWorld, actor: int, product: int) -> int:
    index = find_good(world, actor, product)
    if index:
        return index
    index, item = spare_good(world, actor), world.products[product]
    good, place = world.goods[index], _bin_of(actor, product)
    if good.product:
        _forget(world, actor, index)
    else:
        world.shops[actor].goods += 1
    good.next_in_bin, world.bins[place] = world.bins[place], index
    world.stocks[index].owner, world.stocks[index].item = actor, product
    good.product, good.category, good.store = product, item.category, item.store_type
    good.reference, good.listed, good.size = item.price, catalogue_price(world, product), item.size
    good.return_rate = scaled_returns(world, item.return_rate)
    good.base, good.appeal = world.categories[item.category].base_demand, appeal_of(world, product)
    good.usual_price = item.price
    good.pace_units, good.pace_traffic = _FIRST_TAKINGS / item.price, _FIRST_TRAFFIC
    record(world, Line.CREATE, Noun.GOOD, index, actor, 0, product)
    return index


@kernel
def pace_of(good: Good, reference: int) -> float:
    """The units that a day of ordinary traffic sells. The good may be the blank one."""
    if good.product == 0:
        return _FIRST_TAKINGS / reference / _FIRST_TRAFFIC
    return good.pace_units / good.pace_traffic


@kernel
def chain_by_store(world: YearWorld, actor: int) -> None:
    """Rebuild each store's linked list of goods. Call it after any change to the live goods."""
    firsts, goods = world.shops[actor].first_goods, live_goods(world, actor)
    wipe(firsts)
    for position in range(len(goods) - 1, -1, -1):
        good = world.goods[goods[position]]
        good.next_in_store, firsts[good.store] = firsts[good.store], goods[position]


@kernel
def enliven(world: YearWorld, actor: int, index: int) -> None:
    shop, good = world.shops[actor], world.goods[index]
    if not good.live:
        good.live = True
        world.live_goods[(actor - 1) * world.rules.goods + shop.live] = index
        shop.live += 1
        chain_by_store(world, actor)


@kernel
def units_at(world: YearWorld, index: int, place: int) -> int:
    return world.stocks[index].units[place]


@kernel
def on_hand(world: YearWorld, index: int) -> int:
    """The units in the lots, listed or not."""
    return units_at(world, index, Place.WAREHOUSE) + units_at(world, index, Place.SHELF)


@kernel
def take_off_shelf(world: YearWorld, actor: int, index: int, target: int, units: int) -> None:
    move(world, index, Place.SHELF, target, units)
    if units and units_at(world, index, Place.SHELF) == 0:
        store_of(world, actor, world.goods[index].store).stocked -= 1


@kernel
def stow(
    world: YearWorld, actor: int, index: int, source: int, units: int, subject: int = 0
) -> None:
    """Bring units into the warehouse, as a lot of today's.

    Each good has a row kept for it. Once the others are taken, units join the good's newest lot.
    """
    if units == 0:
        return
    move(world, index, source, Place.WAREHOUSE, units, subject)
    shop, good, pool = world.shops[actor], world.goods[index], world.lot_pool
    if good.oldest_lot:
        newest = world.lots[good.newest_lot]
        if newest.day == world.header.time or shop.lots >= world.rules.lots - world.rules.goods:
            newest.units += units
            return
    row = pool.free
    if row:
        pool.free = world.lots[row].next
    else:
        row = pool.used = pool.used + 1
    lot = world.lots[row]
    lot.units, lot.next, lot.day = units, 0, world.header.time
    if good.oldest_lot:
        world.lots[good.newest_lot].next = row
    else:
        good.oldest_lot = row
    good.newest_lot = row
    shop.lots += 1


@kernel
def use_lots(world: YearWorld, actor: int, good: Good, units: int) -> None:
    """Oldest first."""
    while units:
        row = good.oldest_lot
        lot = world.lots[row]
        if lot.units > units:
            lot.units -= units
            return
        units -= lot.units
        good.oldest_lot, lot.next = lot.next, world.lot_pool.free
        world.lot_pool.free = row
        world.shops[actor].lots -= 1


@kernel
def storage_fee(world: YearWorld, index: int) -> int:
    """For one night. Only the lots that are old enough to pay more are visited."""
    good = world.goods[index]
    fifths, row = 5 * on_hand(world, index), good.oldest_lot
    while row:
        age, band = world.header.time - world.lots[row].day, 0
        if age < _AGES[0]:
            break
        for older in range(1, len(_AGES)):
            band += age >= _AGES[older]
        fifths += world.lots[row].units * _FIFTHS[band]
        row = world.lots[row].next
    return fifths * (STORAGE_RATES[good.size] // 5)
