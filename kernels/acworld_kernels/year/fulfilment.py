"""The commands that turn sales into money in the bank: shipping, and withdrawing."""

from acworld_kernels.chance import between, binomial, draw, fold
from acworld_kernels.native import kernel
from acworld_kernels.platform import MERCHANTS, Verb
from acworld_kernels.reasons import Reason
from acworld_kernels.tables import Command
from acworld_kernels.year.buyers.orders import ship_named_orders
from acworld_kernels.year.codes import AccountKind, Do, Draw, Purpose, Speed
from acworld_kernels.year.goods import find_good, known_product
from acworld_kernels.year.market import STORE_TYPES
from acworld_kernels.year.rows import Good
from acworld_kernels.year.shipping import (
    ESCROW_DAYS,
    controllable_returns,
    dispatch,
    mixed_rate,
    pack_return,
    price_regret,
    return_chance,
)
from acworld_kernels.year.tables import YearWorld, balance, book, pick, store_of, subject_for

RETURN_DAYS = (3, 7)

_DAYS, _SCRAP = 1, 2


@kernel
def _draw_returns(world: YearWorld, actor: int, index: int, day: int, speed: int) -> None:
    """The draw is the same at every speed, so no speed gets a better random outcome."""
    shop, good = world.shops[actor], world.goods[index]
    order, natural = good.orders[day & 1], good.return_rate
    units, mixed = order.units, mixed_rate(natural, order.defects)
    regret = price_regret(order.revenue / (units * good.reference))
    world.tallies[actor].controllable += units * controllable_returns(mixed, regret, speed)
    good.shipped += units
    good.excess_returns -= units * return_chance(natural, regret, speed)
    bits = draw(world.header.event_key, Draw.RETURNS, subject_for(actor, good.product), day)
    returned = binomial(bits, units, return_chance(mixed, regret, speed))
    parcel = world.returns[(actor - 1) * world.rules.returns + shop.returns]
    shop.returns += returned > 0  # an empty parcel is written too, which avoids a branch
    pack_return(world, index, order, returned, returned, fold(bits, _SCRAP), parcel)
    parcel.due = world.header.time + between(fold(bits, _DAYS), RETURN_DAYS[0], RETURN_DAYS[1])
    parcel.settles = world.header.time + ESCROW_DAYS


@kernel
def _chosen(command: Command, good: Good, day: int) -> bool:
    named = command.quantity == 0 or command.quantity == day + 1
    return named & (good.orders[day & 1].units > 0)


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
def _pick_orders(world: YearWorld, command: Command) -> int:
    """An order is picked as twice its good's row, plus 1 if it is from yesterday."""
    index, count = world.shops[command.actor].first_goods[command.ref], 0
    while index:
        good = world.goods[index]
        named = command.aux == 0 or command.aux == good.product
        for newer in range(2):
            chosen = _chosen(command, good, world.header.time - 2 + newer)
            count = pick(world, count, 2 * index + newer, named & chosen)
        index = good.next_in_store
    return count


@kernel
def _ship(world: YearWorld, command: Command) -> None:
    actor, store, speed = command.actor, command.ref, command.mode
    freight = fees = 0
    for turn in range(_pick_orders(world, command)):
        index, newer = divmod(world.picks[turn], 2)
        day = world.header.time - 2 + newer
        order = world.goods[index].orders[day & 1]
        carriage, commission = dispatch(world, actor, index, AccountKind.CUSTOMERS, order, speed)
        freight, fees = freight + carriage, fees + commission
        _draw_returns(world, actor, index, day, speed)
        order.units = 0
    if command.aux == 0:
        named = ship_named_orders(world, actor, store, speed)
        freight, fees = freight + named[0], fees + named[1]
    book(world, actor, AccountKind.BANK, AccountKind.LOGISTICS, freight, Purpose.FREIGHT, store)
    book(world, actor, AccountKind.ESCROW, AccountKind.PLATFORM, fees, Purpose.COMMISSION, store)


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
        "Ship a store's waiting orders, or the crowd's for one product.",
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
