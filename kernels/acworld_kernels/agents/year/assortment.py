"""Choosing a store's products, from the published demand and the observed tastes."""

import math

from acworld_kernels.agents.year.economics import expected_cost, from_logarithm, unit_profit
from acworld_kernels.agents.year.habits import Pick
from acworld_kernels.agents.year.seat import Merchant, Prospect, Sector, Whim, store_in
from acworld_kernels.agents.year.stores import base_demand
from acworld_kernels.chance import draw, uniform
from acworld_kernels.maths import clip, exp
from acworld_kernels.native import kernel, span
from acworld_kernels.schema import Int16, Table
from acworld_kernels.year.control.plan import CANDIDATES, Head
from acworld_kernels.year.demand import CATEGORY_NOISE, PRODUCT_NOISE, TASTE_SPREAD
from acworld_kernels.year.views import CandidateView

_USUAL_MARKUP = 1.15
_TRUST_IN_CATEGORY, _TRUST_IN_PRODUCT = (
    TASTE_SPREAD**2 / (TASTE_SPREAD**2 + noise**2) for noise in (CATEGORY_NOISE, PRODUCT_NOISE)
)
_SWEEPS = 2
_NO_CAP = 1e9


@kernel
def _count_categories(views: Table[CandidateView]) -> int:
    """Categories take turns among a store's candidates, so their columns repeat at this period."""
    for period in range(1, len(views)):
        repeats = True
        for row in range(period, len(views)):
            one, other = views[row - period], views[row]
            if one.present and other.present:
                repeats &= one.volume == other.volume
                repeats &= one.category_appeal == other.category_appeal
        if repeats:
            return period
    return len(views)


@kernel
def _appraise(seat: Merchant, sector: Sector, view: CandidateView, prospect: Prospect) -> None:
    taste = exp(_TRUST_IN_CATEGORY * view.category_appeal + _TRUST_IN_PRODUCT * view.appeal)
    spend = sector.basket or from_logarithm(view.price)
    profit = unit_profit(seat, view, expected_cost(view.margin), _USUAL_MARKUP)
    prospect.demand = base_demand(sector, view.volume) * view.present
    prospect.value = spend * taste * profit


@kernel
def _attraction(seat: Merchant, row: int, view: CandidateView, prospect: Prospect) -> float:
    """Of one candidate by itself."""
    pick = seat.habits.products
    if pick == Pick.BEST:
        return prospect.demand * prospect.value
    if pick == Pick.RANDOM:
        return uniform(draw(seat.turn.key, Whim.PRODUCT, row))
    return view.price if pick == Pick.DEAREST else -view.price if pick == Pick.CHEAPEST else 0.0


@kernel
def _candidate_row(choices: Table[Int16], slot: int) -> int:
    """A slot without a choice stands for its first candidate, which is blank."""
    return slot * CANDIDATES + max(0, choices[slot] - 1)


@kernel
def _store_profit(seat: Merchant, sector: Sector, categories: int, choices: Table[Int16]) -> float:
    """Up to a constant factor, after the published caps on a category and on the store."""
    share = clip(1.2 / categories, 0.35, 1.0)
    room = share * sector.capacity if share < 1 else _NO_CAP
    profit = sold = 0.0
    for slot in range(len(choices)):
        row, crowd = _candidate_row(choices, slot), 0.0
        for other in range(len(choices)):
            neighbour = _candidate_row(choices, other)
            if (neighbour - row) % categories == 0:
                crowd += seat.prospects[neighbour].demand
        units = seat.prospects[row].demand * room / (room + crowd)
        profit, sold = profit + units * seat.prospects[row].value, sold + units
    return profit / (sector.capacity + sold)


@kernel
def _improve(
    seat: Merchant, sector: Sector, views: Table[CandidateView], choices: Table[Int16]
) -> None:
    """Coordinate ascent, as the slots share the caps on demand."""
    categories = _count_categories(views)
    for _ in range(_SWEEPS):
        for slot in range(len(choices)):
            best, highest = 0, -math.inf
            for choice in range(1, CANDIDATES + 1):
                if views[slot * CANDIDATES + choice - 1].present:
                    choices[slot] = choice
                    profit = _store_profit(seat, sector, categories, choices)
                    if profit > highest:
                        best, highest = choice, profit
            choices[slot] = best


@kernel
def choose_products(seat: Merchant, place: int, count: int) -> None:
    """For those of a store's first `count` slots that are empty."""
    first = place * seat.published.slots
    sector = seat.published.sectors[store_in(seat, place) - 1]
    views = span(seat.candidates, first * CANDIDATES, seat.published.slots * CANDIDATES)
    choices = span(seat.action, seat.published.layout.action[Head.PRODUCT] + first, count)
    for slot in range(count):
        highest = -math.inf
        for choice in range(1, CANDIDATES + 1):
            row = slot * CANDIDATES + choice - 1
            view, prospect = views[row], seat.prospects[row]
            _appraise(seat, sector, view, prospect)
            attraction = _attraction(seat, first * CANDIDATES + row, view, prospect)
            if view.present and attraction > highest:
                choices[slot], highest = choice, attraction
    if seat.habits.products == Pick.BEST:
        _improve(seat, sector, views, choices)
    for slot in range(count):
        if seat.slots[first + slot].present:
            choices[slot] = 0
