"""The features of each row of a merchant's observation.

They are spread to about ±1. None depends on the day of the week, so that a network trained on
weekly steps can play daily ones.
"""

import math

from acworld_kernels.features import year_rows as rows
from acworld_kernels.features.scales import asinh, tanh
from acworld_kernels.features.year_rows import PRICE_LEVELS
from acworld_kernels.maths import exp, log
from acworld_kernels.native import kernel, lookup
from acworld_kernels.year import views
from acworld_kernels.year.control.plan import MARKUPS
from acworld_kernels.year.market import STORE_TYPES

_YEAR = 365
_SINES = lookup(float, *(math.sin(2 * math.pi * day / _YEAR) for day in range(_YEAR)))
_COSINES = lookup(float, *(math.cos(2 * math.pi * day / _YEAR) for day in range(_YEAR)))
_EPSILON = 0.02
"""Keeps the logarithm of no sales finite."""
_HORIZON = _YEAR / 100
"""Converts the days left, as a share of a year, to units of the 100-day discount horizon."""


@kernel
def describe_shop(row: rows.Shop, mandate: views.MandateView, status: views.StatusView) -> None:
    out, day = row.features, round(status.day * _YEAR) % _YEAR
    row.horizon = 1 - exp(-_HORIZON * status.days_left)
    out.cash_reserve, out.margin_floor = 4 * mandate.cash_reserve, 4 * mandate.margin_floor
    out.sales_target = mandate.sales_target
    out.over_exposure = tanh(status.stock - mandate.exposure_limit)
    out.over_reserve = tanh(4 * (status.bank - mandate.cash_reserve))
    out.season[0], out.season[1] = _SINES[day], _COSINES[day]
    out.season[2], out.season[3] = _SINES[2 * day % _YEAR], _COSINES[2 * day % _YEAR]
    out.days_left, out.ending = status.days_left, exp(-12 * status.days_left)
    out.starting, out.promotion_lift = exp(-24 * status.day), status.promotion_lift
    out.until_promotion, out.promotion_near = status.until_promotion, status.until_promotion < 0.25
    out.bank, out.wallet = asinh(2 * status.bank) / 2, asinh(2 * status.wallet) / 2
    out.escrow, out.stock = asinh(2 * status.escrow) / 2, asinh(2 * status.stock) / 2
    out.sales, out.overdrawn, out.late = asinh(status.sales), status.overdrawn, tanh(status.late)
    out.withdrawing, out.inspecting = status.withdrawing, status.inspecting
    out.paying_fees, out.refusing_returns = status.paying_fees, status.refusing_returns
    out.lowest_bid, out.reserve, out.rivals = status.lowest_bid, 2 * status.reserve, status.rivals


@kernel
def describe_store(out: rows.StoreFeatures, store: views.StoreView) -> None:
    is_open = 0.0
    for kind in range(STORE_TYPES):
        out.store_type[kind] = store.store_type[kind]
        is_open += store.store_type[kind]
    for speed in range(len(out.shipping)):
        out.shipping[speed] = store.shipping[speed]
    out.is_open, out.reputation = is_open, store.reputation
    out.event_delay, out.discount = store.event_delay, 3 * store.discount
    out.season = 2 * log(max(store.season, 0.1)) * is_open
    out.next_season = 2 * log(max(store.next_season, 0.1)) * is_open
    out.event_demand = 2 * log(max(store.event_demand, 0.1)) * is_open


@kernel
def _describe_goods(
    out: rows.GoodsFeatures,
    price: float,
    volume: float,
    margin: float,
    return_rate: float,
    freight: float,
    appeal: float,
) -> None:
    present = price != 0
    out.price, out.volume = (6 * price - 3.5) * present, (6 * volume - 6) * present
    out.margin, out.return_rate = 8 * margin - 2 * present, 5 * return_rate
    out.freight, out.appeal = tanh(5 * freight), 1.5 * appeal


@kernel
def describe_type(out: rows.TypeFeatures, row: views.TypeView, number: int) -> None:
    _describe_goods(
        out.goods, row.price, row.volume, row.margin, row.return_rate, row.freight, row.appeal
    )
    out.daily_cost, out.season = 5 * row.daily_cost, 3 * (row.season - 1)
    out.mine, out.rivals = row.mine, 2 * row.rivals
    out.store_type[number] = 1.0  # no other row is ever written here, so the rest stay 0


@kernel
def describe_product(out: rows.ProductFeatures, row: views.ProductView) -> None:
    _describe_goods(
        out.goods, row.price, row.volume, row.margin, row.return_rate, row.freight, row.appeal
    )
    out.storage, out.category_appeal = tanh(5 * row.storage), 1.5 * row.category_appeal
    out.siblings = 3 * row.siblings


@kernel
def describe_slot(row: rows.ProductSlot, slot: views.SlotView) -> None:
    out, pace, held = row.features, slot.pace, 10 * (slot.stock + slot.inbound)
    row.earning = pace * max(slot.markup - slot.cost - slot.freight, 0.0)
    out.earning, out.present = 2 * asinh(2 * row.earning), slot.present
    describe_product(out.product, slot)
    out.markup = 4 * (slot.markup - 1.1) * slot.present
    for level in range(PRICE_LEVELS):
        out.price_level[level] = abs(slot.markup - MARKUPS[level + 1]) < 0.01
    out.cover, out.style, out.has_cost = slot.cover, slot.style, slot.cost > 0
    out.cost, out.in_stock = 5 * (slot.cost - 0.6) * (slot.cost > 0), slot.stock > 0
    out.months_held, out.held = tanh(held / (28 * pace + _EPSILON)), asinh(held) / 2
    out.pace, out.profit = log(pace + _EPSILON) + 1.5, asinh(5 * slot.profit)
    change = (slot.trial_pace + _EPSILON) / (pace + _EPSILON)
    fourth = change * change * change * change
    out.trial = (fourth - 1) / (fourth + 1) * (slot.trial_days > 0)  # tanh(2 log(change))
    out.trial_days = tanh(2 * slot.trial_days)
    out.shunned, out.rival_markup = slot.shunned, slot.rival_markup


@kernel
def describe_supplier(out: rows.SupplierFeatures, row: views.SupplierView) -> None:
    out.current, out.heard, out.pitch, out.wants_fee = (
        row.current,
        row.heard,
        row.pitch,
        row.wants_fee,
    )
    out.used, out.orders = row.orders > 0, tanh(3 * row.orders)
    out.saving = 4 * (row.saving - 0.8) * (row.orders > 0)
    out.short, out.returns = tanh(8 * row.short), tanh(12 * row.returns)
