"""Order day: forecasting what each slot needs, and bargaining for all of them in rounds."""

import math

from acworld_kernels.native import inlined, kernel, lookup
from acworld_kernels.platform import MAX_QUANTITY
from acworld_kernels.reasons import Reason
from acworld_kernels.tables import Place
from acworld_kernels.threads import ThreadState
from acworld_kernels.year.bargaining import PATIENCE, find_talk
from acworld_kernels.year.calendar import next_promotion
from acworld_kernels.year.codes import AccountKind, Do
from acworld_kernels.year.control.plan import (
    COVERS,
    DISCOUNTS,
    RESERVES,
    STORE_SLOTS,
    Slot,
    StoreSlot,
    Style,
)
from acworld_kernels.year.control.seat import call, good_in, next_supplier, store_slots_of
from acworld_kernels.year.demand import WEEKEND, promotion_factor
from acworld_kernels.year.economy import catalogue_price, scaled_returns
from acworld_kernels.year.goods import on_hand, pace_of, units_at
from acworld_kernels.year.market import DAYS, days_until, month_of
from acworld_kernels.year.stores import PERCENT
from acworld_kernels.year.tables import YearWorld, balance, contact_of, slots_of, store_of

_WEEK = 7
_MEAN_DAY = (5 + 2 * WEEKEND) / _WEEK
_RESERVE_DAYS = 15
_LAST_ORDERS = 10
"""Days before the end, after which goods would come too late to be sold."""
_SMALLEST_ORDER = 1 / 8
"""As a share of the stock to hold. Suppliers close after a number of orders."""
_OFFERS = lookup(int, 0, 1, PATIENCE, PATIENCE, PATIENCE, PATIENCE, 3)
"""By style."""


@kernel
def _horizon(world: YearWorld) -> int:
    """Before the `start_day`, the shop is stocked as for a whole year."""
    return DAYS if world.header.time < world.rules.start_day else world.rules.days


@kernel
def _forecast_traffic(world: YearWorld, actor: int, store_slot: StoreSlot, longest: int) -> None:
    today, discount = world.header.time, DISCOUNTS[store_slot.discount] / PERCENT
    usual = _MEAN_DAY * store_of(world, actor, store_slot.store).reputation
    season, day, traffic = world.store_types[store_slot.store].season, today, 0.0
    for level in range(longest + 1):
        while day < min(today + COVERS[level] + _WEEK, _horizon(world) - 1):
            lift, row = 1.0, next_promotion(world, day)
            if discount and row and days_until(world.promotions[row], day) == 0:
                lift = promotion_factor(world.promotions[row].multiplier, discount) * (1 + discount)
            traffic += usual * season[month_of(day)] * lift
            day += 1
        store_slot.outlook[level] = traffic


@kernel
def supplier_for(world: YearWorld, actor: int, slot: Slot) -> int:
    """The chosen one while it will sell, and otherwise the first that will."""
    supplier, chosen = slot.supplier, True
    if supplier == 0 or world.vendors[supplier].closed_by:
        supplier, chosen = next_supplier(world, slot, 0), False
    while supplier and contact_of(world, actor, supplier).gated:
        if world.plans[actor].paying_fees:
            break
        supplier, chosen = next_supplier(world, slot, 0 if chosen else supplier), False
    return supplier


@kernel
def _size_order(world: YearWorld, actor: int, store_slot: StoreSlot, slot: Slot) -> float:
    """Set what the slot wants, and return about what that will cost."""
    index, item = good_in(world, actor, slot), world.products[slot.product]
    good = world.goods[index]
    slot.supplier = supplier_for(world, actor, slot)
    if COVERS[slot.cover] == 0 or slot.supplier == 0 or world.header.time < good.shunned_until:
        return 0.0
    kept = 1 - scaled_returns(world, item.return_rate) / 2
    target = pace_of(good, item.price) * store_slot.outlook[slot.cover] * kept
    lacking = target - on_hand(world, index) - units_at(world, index, Place.INBOUND)
    if lacking > _SMALLEST_ORDER * target:
        slot.wanted = math.ceil(min(lacking, MAX_QUANTITY / 2))
    listed = float(catalogue_price(world, slot.product))
    return slot.wanted * (min(listed, 1.1 * good.cost) or listed)


@kernel
def _size_orders(world: YearWorld, actor: int) -> None:
    """If the bank cannot pay for them all, each is cut by the same share."""
    store_slots, slots = store_slots_of(world, actor), slots_of(world, actor)
    per_store = world.rules.slots
    budget = balance(world, actor, AccountKind.BANK) - RESERVES[world.plans[actor].reserve]
    cost = 0.0
    for place in range(STORE_SLOTS):
        store_slot = store_slots[place]
        if store_slot.store:
            budget -= _RESERVE_DAYS * world.store_types[store_slot.store].daily_cost
            longest = 0
            for row in range(place * per_store, (place + 1) * per_store):
                longest = max(longest, slots[row].cover)
            _forecast_traffic(world, actor, store_slot, longest)
            for row in range(place * per_store, (place + 1) * per_store):
                if slots[row].product:
                    cost += _size_order(world, actor, store_slot, slots[row])
    if cost > max(0, budget):
        for row in range(len(slots)):
            slots[row].wanted = int(slots[row].wanted * max(0, budget) / cost)


@kernel
def _bid(world: YearWorld, actor: int, slot: Slot, turn: int) -> int:
    item, contact = world.products[slot.product], contact_of(world, actor, slot.supplier)
    listed = catalogue_price(world, slot.product)
    if slot.style == Style.TOKEN:
        return max(1, round(0.05 * item.price))
    if slot.style == Style.FLOOR:
        return max(1, round(2 * listed - 0.99 * item.price))
    saving = 0.7 - 0.07 * turn
    if slot.style == Style.LIST:
        saving = 0.0
    elif slot.style == Style.MILD:
        saving = 0.4 - 0.05 * turn
    elif slot.style == Style.ANCHOR and contact.orders:
        saving = contact.best_saving + 0.1 - 0.04 * turn
    return max(1, round(listed - saving * (item.price - listed)))


@inlined
@kernel
def _send(world: YearWorld, actor: int, slot: Slot, turn: int, verb: int, price: int) -> int:
    return call(world, actor, 1 + turn, verb, slot.product, 0, slot.supplier, slot.wanted, price)


@kernel
def _meet_fee(world: YearWorld, actor: int, slot: Slot, turn: int, verb: int, price: int) -> int:
    """A command was refused for want of a fee. Pay and send it again, if that setting is on."""
    contact, reason = contact_of(world, actor, slot.supplier), int(Reason.FEE_REQUIRED)
    if world.plans[actor].paying_fees:
        call(world, actor, 1 + turn, Do.PAY_FEE, slot.supplier)
        reason = _send(world, actor, slot, turn, verb, price)
    contact.gated = not contact.member
    return reason


@kernel
def _take_quote(world: YearWorld, actor: int, slot: Slot, turn: int, quote: int) -> None:
    reason = _send(world, actor, slot, turn, Do.ACCEPT, quote)
    if reason == Reason.FEE_REQUIRED:
        reason = _meet_fee(world, actor, slot, turn, Do.ACCEPT, quote)
    if reason != Reason.OK and reason != Reason.DAY_OVER:
        call(world, actor, 1 + turn, Do.REJECT, slot.product, 0, slot.supplier)


@kernel
def _haggle(world: YearWorld, actor: int, row: int, slot: Slot, turn: int) -> bool:
    """One round of bargaining for one slot. Returns whether its negotiation goes on."""
    bid = _bid(world, actor, slot, turn)
    if turn:
        quote = world.talks[find_talk(world, slot.good, slot.supplier)].price
        if turn == _OFFERS[slot.style] or quote <= bid:
            _take_quote(world, actor, slot, turn, quote)
            return False
    reason = _send(world, actor, slot, turn, Do.OFFER, bid)
    if reason == Reason.FEE_REQUIRED:
        reason = _meet_fee(world, actor, slot, turn, Do.OFFER, bid)
    slot.good = good_in(world, actor, slot)
    if slot.good:
        world.goods[slot.good].slot = row
    is_open = world.talks[find_talk(world, slot.good, slot.supplier)].state == ThreadState.OPEN
    unplaceable = world.rules.binding_offers and reason != Reason.OK and reason != Reason.DAY_OVER
    if is_open and (reason == Reason.SUPPLIER_CLOSED or unplaceable):
        call(world, actor, 1 + turn, Do.REJECT, slot.product, 0, slot.supplier)
    return is_open and reason == Reason.OK


@kernel
def restock(world: YearWorld, actor: int) -> None:
    if world.header.time > _horizon(world) - _LAST_ORDERS:
        return
    _size_orders(world, actor)
    slots = slots_of(world, actor)
    for turn in range(PATIENCE + 1):
        for row in range(len(slots)):
            if slots[row].wanted and not _haggle(world, actor, row, slots[row], turn):
                slots[row].wanted = 0
