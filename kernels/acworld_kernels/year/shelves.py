"""A store's shelves: listing, pricing, unlisting and clearing products."""

from acworld_kernels.journal import Line, record
from acworld_kernels.ledger import move
from acworld_kernels.native import kernel
from acworld_kernels.platform import MERCHANTS, Verb
from acworld_kernels.reasons import Reason
from acworld_kernels.tables import Command, Place
from acworld_kernels.year.codes import AccountKind, Do, Field, Noun, Purpose
from acworld_kernels.year.goods import (
    check_units_and_price,
    find_good,
    known_product,
    take_off_shelf,
    units_at,
    use_lots,
)
from acworld_kernels.year.market import STORE_TYPES
from acworld_kernels.year.tables import YearWorld, book, runs, store_of


@kernel
def check_running(world: YearWorld, actor: int, store: int) -> int:
    if not 0 < store <= STORE_TYPES:
        return Reason.UNKNOWN_REFERENCE
    return Reason.OK if runs(world.shops[actor], store) else Reason.STORE_CLOSED


@kernel
def sell_off(world: YearWorld, actor: int, index: int, units: int, share: float) -> None:
    """Turn unlisted units into a share of their cost."""
    good = world.goods[index]
    move(world, index, Place.WAREHOUSE, Place.SCRAP, units)
    use_lots(world, actor, good, units)
    cents = round(share * good.cost * units)
    book(
        world, actor, AccountKind.SUPPLIERS, AccountKind.BANK, cents, Purpose.SALVAGE, good.product
    )
    good.cash += cents


@kernel
def set_price(world: YearWorld, index: int, price: int) -> None:
    good = world.goods[index]
    if price != good.price:
        record(world, Line.CHANGE, Noun.GOOD, index, Field.PRICE, good.price, price)
        good.price = price
        good.trial_units = good.trial_traffic = 0.0


@kernel
def _check_shelf(world: YearWorld, command: Command) -> int:
    reason = check_running(world, command.actor, command.aux)
    if reason != Reason.OK:
        return reason
    if not known_product(world, command.ref):
        return Reason.UNKNOWN_REFERENCE
    good = world.goods[find_good(world, command.actor, command.ref)]
    # The merchant's own row is likelier to be in the cache than the catalogue's.
    fits = (good.store or world.products[command.ref].store_type) == command.aux
    return Reason.OK if fits else Reason.WRONG_STORE


@kernel
def _check_publish(world: YearWorld, command: Command) -> int:
    reason = _check_shelf(world, command) or check_units_and_price(command)
    if reason != Reason.OK:
        return reason
    index = find_good(world, command.actor, command.ref)
    if units_at(world, index, Place.WAREHOUSE) < command.quantity:
        return Reason.OUT_OF_STOCK
    full = 0 < world.rules.shelf_limit <= store_of(world, command.actor, command.aux).stocked
    return Reason.SHELF_FULL if full and units_at(world, index, Place.SHELF) == 0 else Reason.OK


@kernel
def _publish(world: YearWorld, command: Command) -> None:
    index = find_good(world, command.actor, command.ref)
    if units_at(world, index, Place.SHELF) == 0:
        store_of(world, command.actor, command.aux).stocked += 1
    move(world, index, Place.WAREHOUSE, Place.SHELF, command.quantity)
    set_price(world, index, command.amount)


@kernel
def _check_listed(world: YearWorld, command: Command) -> int:
    reason = _check_shelf(world, command)
    if reason == Reason.OK and world.goods[find_good(world, command.actor, command.ref)].price == 0:
        return Reason.NOT_LISTED
    return reason


@kernel
def _check_reprice(world: YearWorld, command: Command) -> int:
    reason = _check_listed(world, command)
    return Reason.BAD_PRICE if reason == Reason.OK and command.amount == 0 else reason


@kernel
def _reprice(world: YearWorld, command: Command) -> None:
    set_price(world, find_good(world, command.actor, command.ref), command.amount)


@kernel
def _check_unlist(world: YearWorld, command: Command) -> int:
    reason = _check_listed(world, command)
    if reason != Reason.OK:
        return reason
    if command.quantity == 0:
        return Reason.BAD_QUANTITY
    shelf = units_at(world, find_good(world, command.actor, command.ref), Place.SHELF)
    return Reason.OUT_OF_STOCK if shelf < command.quantity else Reason.OK


@kernel
def _unlist(world: YearWorld, command: Command) -> None:
    index = find_good(world, command.actor, command.ref)
    take_off_shelf(world, command.actor, index, Place.WAREHOUSE, command.quantity)
    if units_at(world, index, Place.SHELF) == 0:
        set_price(world, index, 0)


@kernel
def _check_clear(world: YearWorld, command: Command) -> int:
    if world.rules.salvage == 0:
        return Reason.NOT_IN_RULES
    if not known_product(world, command.ref):
        return Reason.UNKNOWN_REFERENCE
    held = world.goods[find_good(world, command.actor, command.ref)].oldest_lot
    return Reason.OK if held else Reason.OUT_OF_STOCK


@kernel
def clear_good(world: YearWorld, actor: int, index: int) -> None:
    take_off_shelf(world, actor, index, Place.WAREHOUSE, units_at(world, index, Place.SHELF))
    sell_off(world, actor, index, units_at(world, index, Place.WAREHOUSE), world.rules.salvage)
    set_price(world, index, 0)


@kernel
def _clear(world: YearWorld, command: Command) -> None:
    clear_good(world, command.actor, find_good(world, command.actor, command.ref))


_LISTING = {"ref": "the product", "aux": "the store type"}
_UNITS, _PRICE = {"quantity": "units"}, {"amount": "the price"}

VERBS = (
    Verb(
        Do.PUBLISH,
        MERCHANTS,
        "Put unlisted units on the shelf, and set their price.",
        _check_publish,
        _publish,
        _LISTING | _UNITS | _PRICE,
    ),
    Verb(Do.SET_PRICE, MERCHANTS, "Change a price.", _check_reprice, _reprice, _LISTING | _PRICE),
    Verb(
        Do.UNLIST, MERCHANTS, "Take units off the shelf.", _check_unlist, _unlist, _LISTING | _UNITS
    ),
    Verb(
        Do.CLEAR,
        MERCHANTS,
        "Sell all units of a product for their salvage, if the rules have any.",
        _check_clear,
        _clear,
        {"ref": "the product"},
    ),
)
