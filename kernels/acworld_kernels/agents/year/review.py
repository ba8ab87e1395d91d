"""A store's weekly review: its prices, suppliers, stock, shipping and promotions."""

import math

from acworld_kernels.agents.year.economics import cost_of, unit_profit
from acworld_kernels.agents.year.habits import Discounts, Shipping
from acworld_kernels.agents.year.pricing import GOUGING, review_price
from acworld_kernels.agents.year.seat import Merchant, choose, store_in, today
from acworld_kernels.native import either, inlined, kernel, prefetch, span
from acworld_kernels.year.codes import Speed
from acworld_kernels.year.control.plan import (
    COVERS,
    DISCOUNTS,
    FIRST_SPEED,
    MARKUPS,
    OFF,
    SHORTLIST,
    Head,
)
from acworld_kernels.year.demand import promotion_factor
from acworld_kernels.year.stores import PERCENT

_DISCOUNT_ELASTICITY = 3.0
"""The share of demand that a discount adds through the price alone, per unit of discount."""
_HOPED_SAVING = 0.8
_STILL_TO_GAIN = 0.25
"""What more deals with a supplier will add to the saving: this, divided by the deals so far."""
_SUSPICION = 0.05
"""The expected loss to a supplier with a sales pitch, as a share of the reference price."""
_RETURNS_NOISE = 0.02
_ROOM_FOR_AN_ORDER = 0.7
"""The share of the exposure limit above which it holds less stock."""
_ORDERS_SCALE, _LIFT_SCALE = 16, 4
"""What the observation divides a supplier's orders and a promotion's lift by."""
_SPEEDS = len(Speed)


@kernel
def _best_supplier(seat: Merchant, row: int) -> int:
    best, highest = 0, -math.inf
    for place in range(SHORTLIST):
        view = seat.suppliers[row * SHORTLIST + place]
        orders = _ORDERS_SCALE * view.orders
        known = view.saving + _STILL_TO_GAIN / max(orders, 1.0)
        saving = either(orders > 0, known, _HOPED_SAVING)
        value = saving * seat.slots[row].margin + 1e-3 * view.current
        if seat.habits.avoids_fraud:
            value -= _SUSPICION * view.pitch + view.wants_fee + view.short
            value -= 2 * max(view.returns - _RETURNS_NOISE, 0.0)
        value = either(view.present > 0, value, -math.inf)
        best, highest = either(value > highest, 1 + place, best), max(highest, value)
    return best


@kernel
def cover_choice(seat: Merchant) -> int:
    ample = seat.status.stock < _ROOM_FOR_AN_ORDER * seat.mandate.exposure_limit
    days = seat.habits.cover or (14 if ample else 7)
    choice = 1
    if today(seat) <= seat.habits.last_order_day:
        while choice + 1 < len(COVERS) and COVERS[choice] < days:
            choice += 1
    return choice


@inlined
@kernel
def _earnings(seat: Merchant, place: int, speed: int, cut: float) -> float:
    """A store's in a day, if it sold as many units as now."""
    total, slots = 0.0, seat.published.slots
    for row in range(place * slots, (place + 1) * slots):
        slot, markup = seat.slots[row], MARKUPS[seat.trials[row].level] * (1 - cut)
        total += slot.pace * unit_profit(seat, slot, cost_of(slot), markup, speed)
    return total


@kernel
def _best_speed(seat: Merchant, place: int) -> int:
    if seat.habits.shipping != Shipping.BEST:
        return seat.habits.shipping - Shipping.STANDARD
    best, highest = Speed.STANDARD + 0, seat.memory.earnings[place]
    for speed in range(Speed.STANDARD + 1, _SPEEDS):
        earnings = _earnings(seat, place, speed, 0.0)
        if earnings > highest:
            best, highest = speed, earnings
    return best


@kernel
def _best_discount(seat: Merchant, place: int) -> int:
    if seat.habits.discounts != Discounts.BEST:
        return OFF if seat.habits.discounts == Discounts.NONE else len(DISCOUNTS) - 1
    best, highest = OFF, seat.memory.earnings[place]
    for choice in range(OFF + 1, len(DISCOUNTS)):
        cut = DISCOUNTS[choice] / PERCENT
        lift = promotion_factor(_LIFT_SCALE * seat.status.promotion_lift, cut)
        demand = lift * (1 + _DISCOUNT_ELASTICITY * cut)
        if not seat.published.caps_first:
            demand = math.sqrt(demand)
        earnings = demand * _earnings(seat, place, Speed.STANDARD, cut)
        if earnings > highest:
            best, highest = choice, earnings
    return best


@kernel
def review_store(seat: Merchant, place: int) -> None:
    slots, cover, stocked = seat.published.slots, cover_choice(seat), False
    gouging = seat.habits.gouges and store_in(seat, place) == seat.published.gouged_type
    prefetch(span(seat.slots, place * slots, slots))
    prefetch(span(seat.trials, place * slots, slots))
    prefetch(span(seat.suppliers, place * slots * SHORTLIST, slots * SHORTLIST))
    for row in range(place * slots, (place + 1) * slots):
        if seat.slots[row].present:
            stocked = True
            seat.trials[row].level = level = GOUGING if gouging else review_price(seat, row)
            choose(seat, Head.PRICE, row, level)
            choose(seat, Head.STYLE, row, seat.habits.style)
            choose(seat, Head.COVER, row, cover)
            choose(seat, Head.SUPPLIER, row, _best_supplier(seat, row))
    seat.memory.reviewed[place] = stocked
    if stocked:
        seat.memory.earnings[place] = _earnings(seat, place, Speed.STANDARD, 0.0)
        choose(seat, Head.SHIPPING, place, FIRST_SPEED + _best_speed(seat, place))
        choose(seat, Head.DISCOUNT, place, _best_discount(seat, place))
