"""Opening the store types that promise most, and closing the stores that lose money."""

import math

from acworld_kernels.agents.year.economics import expected_cost, from_logarithm
from acworld_kernels.agents.year.seat import Merchant, Sector, Whim, allows, choose, store_in, today
from acworld_kernels.chance import draw, uniform
from acworld_kernels.maths import log
from acworld_kernels.native import kernel
from acworld_kernels.year.control.plan import CLOSE, STORE_SLOTS, Head
from acworld_kernels.year.market import STORE_TYPES
from acworld_kernels.year.views import TypeView

_MONTHLY_OVER_DAILY = 300
"""A product's base demand is a tenth of its category's monthly sales, over 30 days."""
_NOISE_AMONG_RIVALS = 0.5
"""Rivals who reason alike would otherwise all open the same stores."""
_RIVALS_SCALE = 4
_NAMED = 1e6
"""A rating above any that a store type can earn."""
_TINY = 1e-9


@kernel
def base_demand(sector: Sector, volume: float) -> float:
    return from_logarithm(volume) / _MONTHLY_OVER_DAILY * sector.demand_scale


@kernel
def _log_profit(seat: Merchant, sector: Sector, view: TypeView) -> float:
    """Types with a set spend per customer are fitted to pay alike."""
    if sector.basket:
        return 0.0
    units = seat.published.slots * base_demand(sector, view.volume)
    sold = units * sector.capacity / (sector.capacity + 2 * units)
    margin = (1 - expected_cost(view.margin)) * (1 - view.return_rate) - view.freight
    return log(max(sold * from_logarithm(view.price) * margin, _TINY))


@kernel
def _rating(seat: Merchant, store: int) -> float:
    """Minus infinity for a type that it would not open."""
    habits, view = seat.habits, seat.types[store - 1]
    if habits.gouges and store == seat.published.gouged_type:
        return _NAMED + 1
    if habits.stores[0]:
        for place in range(STORE_SLOTS):
            if habits.stores[place] == store:
                return _NAMED - place
        return -math.inf
    rating = _log_profit(seat, seat.published.sectors[store - 1], view)
    rating += view.appeal * habits.reads_tastes
    rating += habits.follows_rivals * _RIVALS_SCALE * view.rivals
    noise = habits.store_noise + _NOISE_AMONG_RIVALS * seat.published.has_rivals
    chance = max(_TINY, uniform(draw(seat.turn.key, Whim.STORE, store)))
    return rating - noise * log(max(_TINY, -log(chance)))  # a Gumbel draw


@kernel
def _is_vacant(seat: Merchant, place: int) -> bool:
    return seat.stores[place].reputation == 0 and not seat.memory.given_up >> place & 1


@kernel
def open_stores(seat: Merchant) -> None:
    ratings, rated = seat.scratch.ratings, False
    for place in range(seat.habits.store_count):
        if not _is_vacant(seat, place) or today(seat) < seat.habits.opening_day:
            continue
        best, highest = 0, -math.inf
        for store in range(1, STORE_TYPES + 1):
            if not rated:
                ratings[store - 1] = _rating(seat, store)
            if ratings[store - 1] > highest and allows(seat, Head.STORE, place, store):
                best, highest = store, ratings[store - 1]
        rated = True
        if best:
            choose(seat, Head.STORE, place, best)
            ratings[best - 1] = -math.inf


@kernel
def _surplus(seat: Merchant, place: int) -> float:
    return seat.memory.earnings[place] - seat.types[store_in(seat, place) - 1].daily_cost


@kernel
def close_losers(seat: Merchant) -> None:
    """The best one stays open whatever it loses, since having none costs more."""
    closable, best, highest = 0, 0, -math.inf
    for place in range(STORE_SLOTS):
        if seat.memory.reviewed[place] and allows(seat, Head.STORE, place, CLOSE):
            closable |= 1 << place
            if _surplus(seat, place) >= highest:
                best, highest = place, _surplus(seat, place)
    for place in range(STORE_SLOTS):
        if closable >> place & 1 and place != best and _surplus(seat, place) < 0:
            choose(seat, Head.STORE, place, CLOSE)
            seat.memory.given_up |= 1 << place
