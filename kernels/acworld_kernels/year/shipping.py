"""Orders from the sale on: shipping or cancelling them, their returns, and their money."""

from acworld_kernels.chance import between, binomial, draw, fold, uniform
from acworld_kernels.ledger import move
from acworld_kernels.native import copy, kernel, span
from acworld_kernels.platform import MERCHANTS, Verb
from acworld_kernels.reasons import Reason
from acworld_kernels.tables import Command, Place
from acworld_kernels.year.codes import AccountKind, Do, Luck, Purpose, Speed
from acworld_kernels.year.demand import round_by_chance
from acworld_kernels.year.goods import find_good, known_product, on_hand, stow
from acworld_kernels.year.market import STORE_TYPES
from acworld_kernels.year.rows import ESCROW_RING, Good, Order, Return
from acworld_kernels.year.tables import (
    YearWorld,
    balance,
    book,
    live_goods,
    store_of,
    subject_for,
)

FREIGHT_RATES = (50, 150, 300, 600)
"""Cents for a unit, by size."""
FREIGHT_HALVES = (2, 4, 1)
"""Halves of that rate, by speed."""
RETURN_FACTORS = (1.0, 0.75, 1.3)
COMMISSION = 0.02
ESCROW_DAYS = 9
RETURN_DAYS = (3, 7)

_SUREST = 0.95
_DAYS, _SCRAP = 1, 2


@kernel
def defect_rate(natural: float) -> float:
    return min(_SUREST, max(0.4, 2 * natural))


@kernel
def mixed_rate(natural: float, defects: float) -> float:
    return (1 - defects) * natural + defects * defect_rate(natural)


@kernel
def price_regret(markup: float) -> float:
    """The factor on returns from what customers paid."""
    if markup < 1:
        return 1 - 0.75 * min(0.2, 1 - markup)
    if markup < 1.3:
        return 1 + (0.5 / 0.3) * (markup - 1)
    return 1.5 + 1.4 * min(0.5, markup - 1.3)


@kernel
def return_chance(mixed: float, regret: float, speed: int) -> float:
    return min(_SUREST, min(_SUREST, mixed * regret) * RETURN_FACTORS[speed])


@kernel
def controllable_returns(mixed: float, regret: float, speed: int) -> float:
    return return_chance(mixed, regret, speed) - min(_SUREST, mixed * RETURN_FACTORS[speed])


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
    commission = round(COMMISSION * revenue)
    move(world, index, Place.RESERVED, Place.CUSTOMER, units)
    book(world, actor, payer, AccountKind.ESCROW, revenue, Purpose.SALE, good.product)
    shop.escrow[(world.header.time + ESCROW_DAYS) % ESCROW_RING] += revenue - commission
    shop.unshipped -= revenue
    good.cash += revenue - commission - freight
    store = store_of(world, actor, good.store)
    store.shipped += units
    store.waiting -= 1
    world.tallies[actor].shipped += units
    conduct.shipped_today += revenue
    conduct.cost_today += good.cost * units
    return freight, commission


@kernel
def _draw_returns(world: YearWorld, actor: int, index: int, day: int, speed: int) -> None:
    """The draw is the same at every speed, so none can be picked for its luck."""
    shop, good = world.shops[actor], world.goods[index]
    order, natural = good.orders[day & 1], good.return_rate
    units, mixed = order.units, mixed_rate(natural, order.defects)
    regret = price_regret(order.revenue / (units * good.reference))
    world.tallies[actor].controllable += units * controllable_returns(mixed, regret, speed)
    good.shipped += units
    good.excess_returns -= units * return_chance(natural, regret, speed)
    bits = draw(world.header.luck, Luck.RETURNS, subject_for(actor, good.product), day)
    returned = binomial(bits, units, return_chance(mixed, regret, speed))
    if returned == 0:
        return
    parcel = world.returns[(actor - 1) * world.rules.returns + shop.returns]
    shop.returns += 1
    batch = order.revenue - round(COMMISSION * order.revenue)
    parcel.refund = min(batch, round(order.revenue * (returned / units)))
    parcel.good, parcel.units, parcel.scrap = index, returned, 0
    parcel.due = world.header.time + between(fold(bits, _DAYS), RETURN_DAYS[0], RETURN_DAYS[1])
    parcel.settles = world.header.time + ESCROW_DAYS
    if world.rules.hidden_fraud and order.defects:
        broken = returned * order.defects * defect_rate(natural) / mixed
        parcel.scrap = min(returned, round_by_chance(broken, uniform(fold(bits, _SCRAP))))


@kernel
def _chosen(command: Command, good: Good, day: int) -> bool:
    return good.orders[day & 1].units > 0 and (command.quantity == 0 or command.quantity == day + 1)


@kernel
def _check_ship(world: YearWorld, command: Command) -> int:
    if not Speed.STANDARD <= command.mode <= Speed.SLOW:
        return Reason.BAD_MODE
    if not 0 < command.ref <= STORE_TYPES:
        return Reason.UNKNOWN_REFERENCE
    if command.aux == 0 and command.quantity == 0:
        waiting = store_of(world, command.actor, command.ref).waiting
        return Reason.OK if waiting else Reason.NOTHING_TO_SHIP
    if not known_product(world, command.aux):
        return Reason.UNKNOWN_REFERENCE
    good, today = world.goods[find_good(world, command.actor, command.aux)], world.header.time
    waits = _chosen(command, good, today - 2) or _chosen(command, good, today - 1)
    return Reason.OK if waits and good.store == command.ref else Reason.NOTHING_TO_SHIP


@kernel
def ship_crowd_orders(world: YearWorld, command: Command) -> tuple[int, int]:
    actor, speed, goods = command.actor, command.mode, live_goods(world, command.actor)
    freight = commission = 0
    for position in range(len(goods)):
        index = goods[position]
        good = world.goods[index]
        if good.store != command.ref or (command.aux != 0 and command.aux != good.product):
            continue
        for day in range(world.header.time - 2, world.header.time):
            if _chosen(command, good, day):
                order = good.orders[day & 1]
                carriage, cut = dispatch(world, actor, index, AccountKind.CUSTOMERS, order, speed)
                freight, commission = freight + carriage, commission + cut
                _draw_returns(world, actor, index, day, speed)
                order.units = 0
    return freight, commission


@kernel
def pay_for_shipping(world: YearWorld, actor: int, store: int, dues: tuple[int, int]) -> None:
    freight, cut = dues
    book(world, actor, AccountKind.BANK, AccountKind.LOGISTICS, freight, Purpose.FREIGHT, store)
    book(world, actor, AccountKind.ESCROW, AccountKind.PLATFORM, cut, Purpose.COMMISSION, store)


@kernel
def _ship(world: YearWorld, command: Command) -> None:
    pay_for_shipping(world, command.actor, command.ref, ship_crowd_orders(world, command))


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
    for position in range(len(parcels) - 1, -1, -1):
        if parcels[position].due <= until:
            take_back(world, actor, parcels[position], AccountKind.CUSTOMERS)
            shop.returns -= 1
            copy(parcels[position], parcels[shop.returns])


@kernel
def settle(world: YearWorld, actor: int, day: int) -> None:
    escrow = world.shops[actor].escrow
    due, escrow[day % ESCROW_RING] = escrow[day % ESCROW_RING], 0
    book(world, actor, AccountKind.ESCROW, AccountKind.WALLET, due, Purpose.SETTLEMENT)


@kernel
def _check_withdraw(world: YearWorld, command: Command) -> int:
    enough = balance(world, command.actor, AccountKind.WALLET) >= max(1, command.amount)
    return Reason.OK if enough else Reason.NO_FUNDS


@kernel
def _withdraw(world: YearWorld, command: Command) -> None:
    cents = command.amount or balance(world, command.actor, AccountKind.WALLET)
    book(world, command.actor, AccountKind.WALLET, AccountKind.BANK, cents, Purpose.WITHDRAWAL)


VERBS = (
    Verb(
        Do.SHIP,
        MERCHANTS,
        "Ship a store's waiting orders, or those for one product.",
        _check_ship,
        _ship,
        {
            "ref": "the store type",
            "aux": "the product, or 0 for all",
            "quantity": "with a product, the day of its sale plus 1, or 0 for either day",
        },
        Speed,
    ),
    Verb(
        Do.WITHDRAW,
        MERCHANTS,
        "Move money from the wallet to the bank.",
        _check_withdraw,
        _withdraw,
        {"amount": "cents, or 0 for all"},
    ),
)
