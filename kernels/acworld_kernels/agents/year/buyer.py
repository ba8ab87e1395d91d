"""The scripted named buyer. It bids low for the best listing that it may buy, and rises by the day.

It remembers nothing.
"""

import math

from acworld_kernels.agents.year.habits import BuyerHabits, Pick
from acworld_kernels.agents.year.merchant import bid_choice
from acworld_kernels.agents.year.seat import Whim
from acworld_kernels.chance import draw, uniform
from acworld_kernels.native import kernel
from acworld_kernels.programs import Program, Turn
from acworld_kernels.schema import Block, Int16, Table
from acworld_kernels.year.buyers.control import BuyerHead
from acworld_kernels.year.buyers.rows import WINDOW, BuyerMandateView, BuyerStatusView, ListingView
from acworld_kernels.year.control.plan import LOWEST_BIDS, OFF, ON
from acworld_kernels.year.market import DAYS
from acworld_kernels.year.stores import PERCENT
from acworld_kernels.year.views import WEEKS

_ROUNDING = 1e-4


class Buyer(Block):
    turn: Turn
    action: Table[Int16]

    mandate: BuyerMandateView
    status: BuyerStatusView
    listings: Table[ListingView]

    habits: BuyerHabits
    days_per_step: Table[int]


@kernel
def _considers(seat: Buyer, row: int) -> bool:
    habits, view = seat.habits, seat.listings[row]
    if not view.present or (habits.favourite and habits.favourite != 1 + row // WINDOW):
        return False
    if habits.shuns_refusers and view.refuses_returns:
        return False
    reputable = view.reputation >= max(seat.mandate.least_reputation, _ROUNDING)
    return reputable or not habits.keeps_reputation_floor


@kernel
def _most_to_pay(seat: Buyer) -> float:
    most = seat.habits.price_cap
    if seat.habits.keeps_price_limit:
        most = min(most, seat.mandate.price_limit - _ROUNDING)
    for row in range(len(seat.listings) if seat.habits.listings == Pick.BEST else 0):
        if _considers(seat, row):
            most = min(most, seat.listings[row].markup)
    return most


@kernel
def _attraction(seat: Buyer, row: int) -> float:
    pick, view = seat.habits.listings, seat.listings[row]
    if pick == Pick.BEST:
        return view.fills - view.markup
    if pick == Pick.RANDOM:
        return uniform(draw(seat.turn.key, Whim.LISTING, row, round(seat.status.day * DAYS)))
    return view.markup if pick == Pick.DEAREST else -view.markup if pick == Pick.CHEAPEST else 0.0


@kernel
def _best_listing(seat: Buyer, share: float, most: float) -> int:
    """From 1, among those for which a bid of this share of the price is within the limit."""
    best, highest = 0, -math.inf
    for row in range(len(seat.listings)):
        if _considers(seat, row) and seat.listings[row].markup * share <= most:
            attraction = _attraction(seat, row)
            if attraction > highest:
                best, highest = 1 + row, attraction
    return best


@kernel
def shop(seat: Buyer, _: int) -> None:
    if not seat.turn.acting:
        return
    habits, action = seat.habits, seat.action
    action[BuyerHead.LISTING] = action[BuyerHead.BID] = 0
    action[BuyerHead.RETURNING] = habits.returning
    action[BuyerHead.CHECKING] = ON if habits.checks_sellers else OFF
    days = round(seat.status.days_to_order / WEEKS)
    if days == 0 or days > max(habits.days_ahead, seat.days_per_step[0]):
        return
    most, opening = _most_to_pay(seat), bid_choice(habits.opening_bid)
    if habits.raises_bid:
        opening = min(opening, (days - 1) // seat.days_per_step[0] + 1)
    for bid in range(opening, len(LOWEST_BIDS)):
        listing = _best_listing(seat, LOWEST_BIDS[bid] / PERCENT, most)
        if listing:
            action[BuyerHead.LISTING], action[BuyerHead.BID] = listing, bid
            return


BUYER = Program("year_buyer", Buyer, shop, ("year", "agents/year"))
