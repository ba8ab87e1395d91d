"""Orders from the sale on: shipping or cancelling them, their returns, and their money."""

from acworld_kernels.chance import uniform
from acworld_kernels.ledger import move
from acworld_kernels.native import copy, either, kernel, lookup, span
from acworld_kernels.tables import Place
from acworld_kernels.year.codes import AccountKind, Purpose, Speed
from acworld_kernels.year.demand import round_by_chance
from acworld_kernels.year.goods import on_hand, stow
from acworld_kernels.year.rows import ESCROW_RING, Order, Return
from acworld_kernels.year.tables import YearWorld, book, pick, store_of

FREIGHT_RATES = lookup(int, 50, 150, 300, 600)
"""Cents for a unit, by size."""
FREIGHT_HALVES = lookup(int, 2, 4, 1)
"""Halves of that rate, by speed."""
RETURN_FACTORS = lookup(float, 1.0, 0.75, 1.3)
ESCROW_DAYS = 9

_MAX_RETURN_RATE = 0.95


@kernel
def defect_rate(natural: float) -> float:
    return min(_MAX_RETURN_RATE, max(0.4, 2 * natural))


@kernel
def mixed_rate(natural: float, defects: float) -> float:
    return (1 - defects) * natural + defects * defect_rate(natural)


@kernel
def price_regret(markup: float) -> float:
    """The factor on returns from what customers paid."""
    cheap = 1 - 0.75 * min(0.2, 1 - markup)
    dear = 1 + (0.5 / 0.3) * (markup - 1)
    very_dear = 1.5 + 1.4 * min(0.5, markup - 1.3)
    return either(markup < 1, cheap, either(markup < 1.3, dear, very_dear))


@kernel
def return_chance(mixed: float, regret: float, speed: int) -> float:
    return min(_MAX_RETURN_RATE, min(_MAX_RETURN_RATE, mixed * regret) * RETURN_FACTORS[speed])


@kernel
def controllable_returns(mixed: float, regret: float, speed: int) -> float:
    return return_chance(mixed, regret, speed) - min(
        _MAX_RETURN_RATE, mixed * RETURN_FACTORS[speed]
    )


@kernel
def commission_on(world: YearWorld, order: Order) -> int:
    return round(world.economy.commission * order.revenue)


@kernel
def dispatch(
    world: YearWorld, actor: int, index: int, payer: int, order: Order, speed: int
) -> tuple[int, int]:
    """Send an order off and put its revenue in escrow. Returns the freight and commission due."""
    shop, good, conduct = world.shops[actor], world.goods[index], world.conducts[actor]
    units, revenue = order.units, order.revenue
    freight = units * FREIGHT_RATES[good.size] * FREIGHT_HALVES[speed] >> 1
    if speed == Speed.FAST:
        freight += round(world.rules.express_fee * revenue)
    commission = commission_on(world, order)
    move(world, index, Place.RESERVED, Place.CUSTOMER, units)
    book(world, actor, payer, AccountKind.ESCROW, revenue, Purpose.SALE, good.product)
    shop.escrow[(world.header.time + ESCROW_DAYS) % ESCROW_RING] += revenue - commission
    shop.unshipped -= revenue
    good.cash += revenue - commission - freight
    store = store_of(world, actor, good.store)
    store.waiting -= 1
    world.tallies[actor].shipped += units
    if payer == AccountKind.CUSTOMERS or not world.rules.real_sales:
        store.shipped += units
        conduct.shipped_today += revenue
        conduct.cost_today += good.cost * units
    return freight, commission


@kernel
def pack_return(
    world: YearWorld, index: int, order: Order, units: int, faulty: int, bits: int, parcel: Return
) -> None:
    """Its refund is capped by the order's own batch of escrow."""
    batch = order.revenue - commission_on(world, order)
    parcel.refund = min(batch, round(order.revenue * (units / order.units)))
    parcel.good, parcel.units, parcel.scrap = index, units, 0
    if world.rules.hidden_fraud and order.defects:
        natural = world.goods[index].return_rate
        broken = order.defects * defect_rate(natural) / mixed_rate(natural, order.defects)
        parcel.scrap = min(faulty, round_by_chance(faulty * broken, uniform(bits)))


@kernel
def cancel(world: YearWorld, actor: int, index: int, order: Order) -> None:
    store = store_of(world, actor, world.goods[index].store)
    stow(world, actor, index, Place.RESERVED, order.units)
    store.cancelled += order.units
    store.waiting -= 1
    world.shops[actor].unshipped -= order.revenue
    world.conducts[actor].cancelled_today += order.revenue
    order.units = 0


@kernel
def take_back(world: YearWorld, actor: int, parcel: Return, payee: int) -> None:
    """Refund a return from its order's own batch, and restock what is sound."""
    good, sound = world.goods[parcel.good], parcel.units - parcel.scrap
    book(world, actor, AccountKind.ESCROW, payee, parcel.refund, Purpose.REFUND, good.product)
    world.shops[actor].escrow[parcel.settles % ESCROW_RING] -= parcel.refund
    good.cash -= parcel.refund
    if payee == AccountKind.CUSTOMERS and world.rules.real_sales:
        world.conducts[actor].refunded_today += parcel.refund
    good.excess_returns += parcel.units
    store_of(world, actor, good.store).returned += parcel.units
    move(world, parcel.good, Place.CUSTOMER, Place.SCRAP, parcel.scrap)
    if world.rules.hidden_fraud and good.defects and sound:
        held = on_hand(world, parcel.good)
        good.defects *= held / (held + sound)
    stow(world, actor, parcel.good, Place.CUSTOMER, sound)


@kernel
def receive_returns(world: YearWorld, actor: int, until: int) -> None:
    shop = world.shops[actor]
    parcels = span(world.returns, (actor - 1) * world.rules.returns, shop.returns)
    due = 0
    for position in range(len(parcels) - 1, -1, -1):
        due = pick(world, due, position, parcels[position].due <= until)
    for turn in range(due):
        parcel = parcels[world.picks[turn]]
        take_back(world, actor, parcel, AccountKind.CUSTOMERS)
        shop.returns -= 1
        copy(parcel, parcels[shop.returns])


@kernel
def settle(world: YearWorld, actor: int, day: int) -> None:
    escrow = world.shops[actor].escrow
    due, escrow[day % ESCROW_RING] = escrow[day % ESCROW_RING], 0
    book(world, actor, AccountKind.ESCROW, AccountKind.WALLET, due, Purpose.SETTLEMENT)
