"""Choosing store types and products, from the published demand and the observed tastes."""

import numpy as np
from numpy.typing import NDArray

from acworld_env.core.columns import Rows
from acworld_env.scenarios.year.policies.economics import Floats, unit_cost, unit_profit
from acworld_kernels.year.control.plan import CANDIDATES
from acworld_kernels.year.demand import CATEGORY_NOISE, PRODUCT_NOISE, TASTE_SPREAD
from acworld_kernels.year.views import LOGARITHM
from acworld_tasks.year.market.sectors import SECTORS
from acworld_tasks.year.rules import Rules

_SECTORS = tuple(SECTORS.items())
_USUAL_MARKUP = 1.15
_TRUST_IN_CATEGORY, _TRUST_IN_PRODUCT = (
    TASTE_SPREAD**2 / (TASTE_SPREAD**2 + noise**2) for noise in (CATEGORY_NOISE, PRODUCT_NOISE)
)
_SWEEPS = 2
_MONTHLY_OVER_DAILY = 300
"""A product's base demand is a tenth of its category's monthly sales, over 30 days."""


def _base_demand(rows: Rows, scale: float | Floats) -> Floats:
    daily: Floats = np.exp(rows["volume"] / LOGARITHM) / _MONTHLY_OVER_DAILY * scale
    return daily


def rate_types(types: Rows, rules: Rules, slots: int, reads_tastes: bool) -> Floats:
    """Log profit by store type. Types with a set spend per customer differ only by tastes."""
    capacity = np.array([sector.capacity for _, sector in _SECTORS])
    units = slots * _base_demand(types, np.array([sector.demand_scale for _, sector in _SECTORS]))
    margin = (1 - unit_cost(types)) * (1 - types["return_rate"]) - types["freight"]
    takings = units * capacity / (capacity + 2 * units) * np.exp(types["price"] / LOGARITHM)
    prospect: Floats = np.log(np.maximum(takings * margin, 1e-9))
    prospect[[name in rules.baskets for name, _ in _SECTORS]] = 0
    return prospect + types["appeal"] if reads_tastes else prospect


def choose_products(
    candidates: Rows, store: int, categories: int, rules: Rules
) -> NDArray[np.intp]:
    """One store's product for each slot, from 1. Coordinate ascent, as slots share demand caps."""
    name, sector = _SECTORS[store - 1]
    present = candidates["present"] > 0
    base = _base_demand(candidates, sector.demand_scale) * present
    taste = _TRUST_IN_CATEGORY * candidates["category_appeal"]
    taste = np.exp(taste + _TRUST_IN_PRODUCT * candidates["appeal"])
    spend = rules.baskets.get(name) or np.exp(candidates["price"] / LOGARITHM)
    value = spend * taste * unit_profit(candidates, unit_cost(candidates), _USUAL_MARKUP)
    category = np.arange(candidates.size).reshape(candidates.shape) % categories
    share = min(1, max(0.35, 1.2 / categories))  # the published cap on one category
    room = share * sector.capacity if share < 1 else 1e9

    slots = np.arange(len(candidates))
    chosen: NDArray[np.intp] = np.where(present, base * value, -np.inf).argmax(axis=1)
    for slot in np.tile(slots, _SWEEPS):
        trials = np.tile(chosen, (CANDIDATES, 1))
        trials[:, slot] = np.arange(CANDIDATES)
        loads, kinds = base[slots, trials], category[slots, trials]
        crowd = ((kinds[:, :, None] == kinds[:, None, :]) * loads[:, None, :]).sum(axis=2)
        units = loads * room / (room + crowd)
        profit = (units * value[slots, trials]).sum(axis=1) / (sector.capacity + units.sum(axis=1))
        chosen[slot] = np.where(present[slot], profit, -np.inf).argmax()
    return chosen + 1
