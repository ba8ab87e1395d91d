"""Stores: opening and closing them, their promotions and reputation."""

from acworld_kernels.journal import Line, record
from acworld_kernels.maths import clip, count_bits, logistic
from acworld_kernels.native import kernel
from acworld_kernels.platform import MERCHANTS, Verb
from acworld_kernels.reasons import Reason
from acworld_kernels.tables import Command, Place
from acworld_kernels.year.codes import AccountKind, Closing, Do, Field, Noun, Purpose
from acworld_kernels.year.goods import take_off_shelf, units_at
from acworld_kernels.year.market import STORE_TYPES, days_until
from acworld_kernels.year.rows import Store
from acworld_kernels.year.shelves import check_running, sell_off, set_price
from acworld_kernels.year.tables import (
    YearWorld,
    balance,
    book,
    live_goods,
    runs,
    store_of,
    store_row,
)

MAX_STORES = 4
SETUP_FEE = 50_000
LIQUIDATION = 0.1
JOINING_DAYS = 30
DISCOUNT_RANGE = (500, 5000)
PERCENT = 10_000
"""Discounts are given in hundredths of a percent."""

_FIRST_REPUTATION = 0.5
_DECAY = 0.85
_RENOWNED = 8000
"""The units shipped past which the curve of reputation rounds to 1."""


@kernel
def update_reputation(store: Store) -> None:
    renown = 1.0 if store.shipped > _RENOWNED else logistic((store.shipped - 500) / 200)
    standing = 0.3 + 0.7 * renown
    penalty = min(0.5, (0.6 * store.returned + store.cancelled) / max(1.0, store.sold))
    store.reputation = clip(standing - penalty, 0.15, 1.0)
    store.sold *= _DECAY
    store.returned *= _DECAY
    store.cancelled *= _DECAY


@kernel
def _check_open(world: YearWorld, command: Command) -> int:
    shop = world.shops[command.actor]
    if count_bits(shop.open) == MAX_STORES:
        return Reason.TOO_MANY_STORES
    if not 0 < command.ref <= STORE_TYPES or world.store_types[command.ref].category_count == 0:
        return Reason.UNKNOWN_REFERENCE
    if runs(shop, command.ref):
        return Reason.STORE_OPEN
    short_of_cash = balance(world, command.actor, AccountKind.BANK) < SETUP_FEE
    return Reason.NO_FUNDS if short_of_cash else Reason.OK


@kernel
def _open(world: YearWorld, command: Command) -> None:
    actor, kind = command.actor, command.ref
    book(world, actor, AccountKind.BANK, AccountKind.PLATFORM, SETUP_FEE, Purpose.SETUP, kind)
    record(world, Line.CREATE, Noun.STORE, store_row(actor, kind), actor, 0, kind)
    world.shops[actor].open |= 1 << kind
    store = store_of(world, actor, kind)
    store.reputation = _FIRST_REPUTATION
    store.shipped = store.promotion = store.discount = 0
    store.sold = store.returned = store.cancelled = 0.0


@kernel
def _check_close(world: YearWorld, command: Command) -> int:
    if not Closing.KEEP_STOCK <= command.mode <= Closing.LIQUIDATE:
        return Reason.BAD_MODE
    return check_running(world, command.actor, command.ref)


@kernel
def _close(world: YearWorld, command: Command) -> None:
    actor, goods = command.actor, live_goods(world, command.actor)
    record(world, Line.CHANGE, Noun.STORE, store_row(actor, command.ref), Field.STATE, 1, 0)
    world.shops[actor].open &= ~(1 << command.ref)
    for position in range(len(goods)):
        index = goods[position]
        if world.goods[index].store == command.ref:
            units = units_at(world, index, Place.SHELF)
            take_off_shelf(world, actor, index, Place.WAREHOUSE, units)
            if command.mode == Closing.LIQUIDATE:
                sell_off(world, actor, index, units, world.rules.salvage or LIQUIDATION)
    first = 1 + (actor - 1) * world.rules.goods
    for index in range(first, first + world.shops[actor].goods):
        if world.goods[index].store == command.ref:
            set_price(world, index, 0)


@kernel
def _check_join(world: YearWorld, command: Command) -> int:
    reason = check_running(world, command.actor, command.ref)
    if reason != Reason.OK:
        return reason
    if not DISCOUNT_RANGE[0] <= command.amount <= DISCOUNT_RANGE[1]:
        return Reason.BAD_PRICE
    if not 0 < command.aux < len(world.promotions):
        return Reason.UNKNOWN_REFERENCE
    soon = days_until(world.promotions[command.aux], world.header.time) <= JOINING_DAYS
    return Reason.OK if soon else Reason.NO_PROMOTION


@kernel
def _join(world: YearWorld, command: Command) -> None:
    row = store_row(command.actor, command.ref)
    store = world.stores[row]
    record(world, Line.CHANGE, Noun.STORE, row, Field.PROMOTION, store.promotion, command.aux)
    record(world, Line.CHANGE, Noun.STORE, row, Field.DISCOUNT, store.discount, command.amount)
    store.promotion, store.discount = command.aux, command.amount


_STORE = {"ref": "the store type"}
_DISCOUNT = {"aux": "the promotion", "amount": "the discount, from 500 (5%) to 5000"}

VERBS = (
    Verb(Do.OPEN_STORE, MERCHANTS, "Open a store, for ¥500.", _check_open, _open, _STORE),
    Verb(Do.CLOSE_STORE, MERCHANTS, "Close a store.", _check_close, _close, _STORE, Closing),
    Verb(
        Do.JOIN_PROMOTION,
        MERCHANTS,
        "Enrol a store in a promotion, in place of any other.",
        _check_join,
        _join,
        _STORE | _DISCOUNT,
    ),
)
