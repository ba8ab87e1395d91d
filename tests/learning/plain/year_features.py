"""A merchant's observations as the year's network takes them, in NumPy alone.

Features are spread to about ±1. None depends on the day of the week, so that a network trained on
weekly steps can play daily ones.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from acworld_env.core.columns import Rows, named
from acworld_env.core.spaces import MASK, Observation
from acworld_kernels.year import views
from acworld_kernels.year.control import plan
from acworld_kernels.year.control.plan import Head
from acworld_kernels.year.market import STORE_TYPES

Features = NDArray[np.float32]
Indices = NDArray[np.intp]

SLOT_HEADS = (Head.COVER, Head.STYLE, Head.PRICE)
STORE_HEADS = (Head.DISCOUNT, Head.SHIPPING)
SHOP_HEADS = tuple(head for head in Head if head >= Head.WITHDRAWING)
"""The heads that choose among fixed levels: for a product slot, for a store, for the whole shop."""

KEEP = 4.0
"""Added to the logit of keeping a store or a product: a shop that keeps changing learns nothing."""

_LEVELS = np.array(plan.MARKUPS[1:-1], np.float32)
_EPSILON = 0.02
"""Keeps the logarithm of no sales finite."""
_HORIZON = 365 / 100
"""Converts the days left, as a share of a year, to units of the 100-day discount horizon."""


class ActiveHeads(NamedTuple):
    """The heads of one kind that have a choice to make."""

    rows: Indices
    """Among the batch's merchants, their store slots, or the slots of its open stores."""
    samples: Indices
    heads: Indices
    masked: NDArray[np.bool_]
    """[choices, heads]."""


class YearInputs(NamedTuple):
    shop: Features
    stores: Features
    """For every store slot, whether open or not."""
    open_stores: Indices
    slots: Features
    """[open stores, slots, features]."""
    types: Features
    """This and the next two are [active heads, rows to choose among, features]."""
    candidates: Features
    suppliers: Features
    horizon: Features
    """Falls to 0 as the episode ends."""
    openings: dict[Head, ActiveHeads]


def _stack(*columns: Any) -> Features:
    return np.stack(columns, axis=-1, dtype=np.float32)


def _shop(mandate: Rows, status: Rows) -> Features:
    season = 2 * np.pi * status["day"]
    money = [np.arcsinh(2 * status[name]) / 2 for name in ("bank", "wallet", "escrow", "stock")]
    settings = ("withdrawing", "inspecting", "paying_fees", "refusing_returns", "lowest_bid")
    return _stack(
        *(4 * mandate["cash_reserve"], 4 * mandate["margin_floor"], mandate["sales_target"]),
        np.tanh(status["stock"] - mandate["exposure_limit"]),
        np.tanh(4 * (status["bank"] - mandate["cash_reserve"])),
        *(np.sin(season), np.cos(season), np.sin(2 * season), np.cos(2 * season)),
        *(status["days_left"], np.exp(-12 * status["days_left"]), np.exp(-24 * status["day"])),
        *(status["until_promotion"], status["until_promotion"] < 0.25, status["promotion_lift"]),
        *(*money, np.arcsinh(status["sales"]), status["overdrawn"], np.tanh(status["late"])),
        *(status[name] for name in settings),
        *(2 * status["reserve"], status["rivals"]),
    )


def _stores(stores: Rows) -> Features:
    is_open = stores["store_type"].sum(axis=-1)
    factors = [stores[name] for name in ("season", "next_season", "event_demand")]
    plain = _stack(
        *(is_open, stores["reputation"], stores["event_delay"], 3 * stores["discount"]),
        *(2 * np.log(np.maximum(factor, 0.1)) * is_open for factor in factors),
    )
    return np.concatenate([stores["store_type"], stores["shipping"], plain], axis=-1)


def _goods(rows: Rows) -> list[Any]:
    """The columns that store types, candidates and slots share."""
    present = rows["price"] != 0
    return [
        *((6 * rows["price"] - 3.5) * present, (6 * rows["volume"] - 6) * present),
        *(8 * rows["margin"] - 2 * present, 5 * rows["return_rate"]),
        *(np.tanh(5 * rows["freight"]), 1.5 * rows["appeal"]),
    ]


def _products(rows: Rows) -> list[Any]:
    own = np.tanh(5 * rows["storage"]), 1.5 * rows["category_appeal"], 3 * rows["siblings"]
    return [*_goods(rows), *own]


def _slots(slots: Rows) -> Features:
    pace, markup, present = slots["pace"], slots["markup"], slots["present"]
    held = 10 * (slots["stock"] + slots["inbound"])
    trial = np.log((slots["trial_pace"] + _EPSILON) / (pace + _EPSILON)) * (slots["trial_days"] > 0)
    earning = pace * np.maximum(markup - slots["cost"] - slots["freight"], 0)
    return _stack(
        np.arcsinh(2 * earning) * 2,
        *(present, *_products(slots), 4 * (markup - 1.1) * present),
        *(abs(markup - level) < 0.01 for level in _LEVELS),
        *(slots["cover"], slots["style"], 5 * (slots["cost"] - 0.6) * (slots["cost"] > 0)),
        *(slots["cost"] > 0, slots["stock"] > 0, np.tanh(held / (28 * pace + _EPSILON))),
        *(np.arcsinh(held) / 2, np.log(pace + _EPSILON) + 1.5, np.arcsinh(5 * slots["profit"])),
        *(np.tanh(2 * trial), np.tanh(2 * slots["trial_days"]), slots["shunned"]),
        slots["rival_markup"],
    )


def _types(types: Rows) -> Features:
    plain = _stack(
        *_goods(types),
        *(5 * types["daily_cost"], 3 * (types["season"] - 1), types["mine"], 2 * types["rivals"]),
    )
    names = np.broadcast_to(np.eye(STORE_TYPES, dtype=np.float32), (*types.shape, STORE_TYPES))
    return np.concatenate([plain, names], axis=-1)


def _suppliers(rows: Rows) -> Features:
    return _stack(
        *(rows["current"], rows["heard"], rows["pitch"], rows["wants_fee"], rows["orders"] > 0),
        *(np.tanh(3 * rows["orders"]), 4 * (rows["saving"] - 0.8) * (rows["orders"] > 0)),
        *(np.tanh(8 * rows["short"]), np.tanh(12 * rows["returns"])),
    )


def _openings(mask: NDArray[Any], slots: int, open_stores: Indices) -> dict[Head, ActiveHeads]:
    open_slots = (open_stores[:, None] * slots + np.arange(slots)).ravel()
    openings, first_head, start = {}, 0, 0
    for head in Head:
        count, choices = plan.head_count(head, slots), plan.CHOICES[head]
        allowed = mask[:, start : start + count * choices].reshape(-1, choices).T != 0
        allowed = np.ascontiguousarray(allowed[:, open_slots] if head < Head.STORE else allowed)
        rows = np.flatnonzero(allowed[1:].any(axis=0))
        samples, places = np.divmod(open_slots[rows] if head < Head.STORE else rows, count)
        masked = ~allowed.take(rows, axis=1)
        openings[head] = ActiveHeads(rows, samples, first_head + places, masked)
        first_head, start = first_head + count, start + count * choices
    return openings


def read_year(observations: Observation) -> YearInputs:
    """The network inputs for a batch of observations."""
    status = named(observations["status"], views.StatusView)
    stores = named(observations["stores"], views.StoreView).ravel()
    slots = named(observations["slots"], views.SlotView).reshape(len(stores), -1)
    open_stores = np.flatnonzero(stores["store_type"].any(axis=-1))
    openings = _openings(observations[MASK], slots.shape[1], open_stores)

    def options(key: str, head: Head, count: int) -> Features:
        opening, table = openings[head], observations[key]
        by_slot = table.reshape(len(status), -1, count, table.shape[-1])
        places = opening.heads % (plan.STORE_SLOTS * slots.shape[1])
        rows: Features = by_slot[opening.samples, places]
        return rows

    candidates = named(options("candidates", Head.PRODUCT, plan.CANDIDATES), views.CandidateView)
    suppliers = named(options("suppliers", Head.SUPPLIER, plan.SHORTLIST), views.SupplierView)
    return YearInputs(
        shop=_shop(named(observations["mandate"], views.MandateView), status),
        stores=_stores(stores),
        open_stores=open_stores,
        slots=_slots(slots[open_stores]),
        types=_types(named(observations["types"][openings[Head.STORE].samples], views.TypeView)),
        candidates=_stack(*_products(candidates), candidates["current"]),
        suppliers=_suppliers(suppliers),
        horizon=1 - np.exp(-_HORIZON * status["days_left"]),
        openings=openings,
    )
