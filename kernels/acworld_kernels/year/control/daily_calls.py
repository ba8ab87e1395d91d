"""A day's calls, in their order of priority."""

from acworld_kernels.native import kernel, span, wipe
from acworld_kernels.reasons import Reason
from acworld_kernels.tables import Place
from acworld_kernels.year.calendar import next_promotion
from acworld_kernels.year.codes import AccountKind, Closing, Do
from acworld_kernels.year.control.ordering import restock
from acworld_kernels.year.control.plan import (
    CLOSE,
    DISCOUNTS,
    FIRST_SPEED,
    LOWEST_BIDS,
    MARKUPS,
    ORDER_DAY,
    STORE_SLOTS,
    Slot,
    days_to,
)
from acworld_kernels.year.control.seat import call, good_in, next_supplier, store_slots_of
from acworld_kernels.year.control.warming import warm_books, warm_settings
from acworld_kernels.year.goods import on_hand, units_at
from acworld_kernels.year.market import days_until
from acworld_kernels.year.stores import PERCENT
from acworld_kernels.year.tables import (
    YearWorld,
    balance,
    contact_of,
    live_goods,
    pick,
    runs,
    slots_of,
    store_of,
)

_MOST_INSPECTED = 16
"""Suppliers of one category."""
_TOP_UP = 4
"""Warehouse units are published once the shelf holds at most this multiple of them."""


@kernel
def _ship(world: YearWorld, actor: int) -> None:
    store_slots = store_slots_of(world, actor)
    for row in range(STORE_SLOTS):
        store, speed = store_slots[row].store, store_slots[row].shipping - FIRST_SPEED
        if store and speed >= 0 and store_of(world, actor, store).waiting:
            call(world, actor, speed, Do.SHIP, store, speed)


@kernel
def _change_store(world: YearWorld, actor: int, row: int) -> None:
    store_slot, per_store = store_slots_of(world, actor)[row], world.rules.slots
    chosen, store_slot.chosen = store_slot.chosen, 0
    if chosen != CLOSE and runs(world.shops[actor], chosen):
        return
    world.plans[actor].revision += 1
    if store_slot.store:
        reason = call(world, actor, row, Do.CLOSE_STORE, store_slot.store, Closing.LIQUIDATE)
        if reason != Reason.OK:
            return
        store_slot.store = 0
        wipe(span(slots_of(world, actor), row * per_store, per_store))
    if chosen != CLOSE and call(world, actor, row, Do.OPEN_STORE, chosen) == Reason.OK:
        store_slot.store = chosen


@kernel
def _retire_goods(world: YearWorld, actor: int) -> None:
    """A replaced product sells until its successor arrives. Without salvage, it sells out."""
    goods, slots = live_goods(world, actor), slots_of(world, actor)
    for position in range(len(goods)):
        index = goods[position]
        good = world.goods[index]
        slot = slots[good.slot]
        if slot.product == good.product or on_hand(world, index) == 0:
            continue
        selling = runs(world.shops[actor], good.store)
        unlisted = units_at(world, index, Place.WAREHOUSE)
        if world.rules.salvage:
            if not selling or slot.product == 0 or on_hand(world, good_in(world, actor, slot)):
                call(world, actor, 0, Do.CLEAR, good.product)
        elif selling and unlisted and units_at(world, index, Place.SHELF) == 0:
            price, store = good.price or good.reference, good.store
            batch = STORE_SLOTS + store
            call(world, actor, batch, Do.PUBLISH, good.product, 0, store, unlisted, price)


@kernel
def _price_of(slot: Slot, reference: int) -> int:
    return max(1, round(MARKUPS[slot.markup] * reference))


@kernel
def _publish_and_reprice(world: YearWorld, actor: int, row: int, store: int) -> None:
    slots = span(slots_of(world, actor), row * world.rules.slots, world.rules.slots)
    topped_up, mispriced = 0, False
    for place in range(len(slots)):
        index = good_in(world, actor, slots[place])
        good, unlisted = world.goods[index], units_at(world, index, Place.WAREHOUSE)
        low = (unlisted > 0) & (_TOP_UP * unlisted >= units_at(world, index, Place.SHELF))
        topped_up = pick(world, topped_up, place, low)
        price = _price_of(slots[place], good.reference)
        mispriced |= (not low) & (good.price > 0) & (good.price != price)
    for turn in range(topped_up):
        slot = slots[world.picks[turn]]
        index = good_in(world, actor, slot)
        good, unlisted = world.goods[index], units_at(world, index, Place.WAREHOUSE)
        price = _price_of(slot, good.reference)
        call(world, actor, row, Do.PUBLISH, good.product, 0, store, unlisted, price)
    for place in range(len(slots) if mispriced else 0):
        good = world.goods[good_in(world, actor, slots[place])]
        price = _price_of(slots[place], good.reference)
        if good.price and good.price != price:
            call(world, actor, row, Do.SET_PRICE, good.product, 0, store, 0, price)


@kernel
def _join_promotion(world: YearWorld, actor: int, row: int, promotion: int) -> None:
    store_slot = store_slots_of(world, actor)[row]
    store, discount = store_of(world, actor, store_slot.store), DISCOUNTS[store_slot.discount]
    if discount and (store.promotion != promotion or store.discount != discount):
        call(world, actor, row, Do.JOIN_PROMOTION, store_slot.store, 0, promotion, 0, discount)


@kernel
def _inspect(world: YearWorld, actor: int) -> None:
    slots = slots_of(world, actor)
    for row in range(len(slots)):
        supplier = 0
        for _ in range(_MOST_INSPECTED if slots[row].product else 0):
            supplier = next_supplier(world, slots[row], supplier)
            if supplier == 0:
                break
            known = contact_of(world, actor, supplier).enquired
            if not known and call(world, actor, 0, Do.ENQUIRE, supplier) != Reason.OK:
                return
    world.plans[actor].strangers = False


@kernel
def _post_terms(world: YearWorld, actor: int) -> None:
    plan, shop = world.plans[actor], world.shops[actor]
    lowest, policy = LOWEST_BIDS[max(1, plan.lowest_bid)], int(plan.refusing_returns)
    if lowest != (shop.lowest or PERCENT) or policy != shop.returns_policy:
        call(world, actor, 0, Do.SET_TERMS, 0, policy, 0, 0, lowest)


@kernel
def work(world: YearWorld, actor: int) -> None:
    plan, store_slots, today = world.plans[actor], store_slots_of(world, actor), world.header.time
    _ship(world, actor)
    warm_settings(world, actor)
    if plan.withdrawing and balance(world, actor, AccountKind.WALLET):
        call(world, actor, 0, Do.WITHDRAW)
    for row in range(STORE_SLOTS):
        if store_slots[row].chosen:
            _change_store(world, actor, row)
    _retire_goods(world, actor)
    promotion = next_promotion(world, today)
    live = promotion != 0 and days_until(world.promotions[promotion], today) == 0
    for row in range(STORE_SLOTS):
        if store_slots[row].store:
            _publish_and_reprice(world, actor, row, store_slots[row].store)
            if live:
                _join_promotion(world, actor, row, promotion)
    if world.rules.buyers:
        _post_terms(world, actor)
    if plan.inspecting and plan.strangers:
        _inspect(world, actor)
    if days_to(ORDER_DAY, today) == 0:
        restock(world, actor)
    warm_books(world, actor)


@kernel
def count_profits(world: YearWorld, actor: int) -> None:
    """After a night, credit each slot with what its products made, the replaced ones too."""
    goods, slots = live_goods(world, actor), slots_of(world, actor)
    for position in range(len(goods)):
        good = world.goods[goods[position]]
        slots[good.slot].profit += good.gain
    world.plans[actor].days += 1
