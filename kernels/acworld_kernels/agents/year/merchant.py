"""The scripted merchant. It acts when a store, a slot or an order needs deciding.

It reads how things stand from its observation, and never assumes that its last action was taken.
So it can take over a shop on any day.
"""

from acworld_kernels.agents.year.assortment import choose_products
from acworld_kernels.agents.year.habits import Discounts
from acworld_kernels.agents.year.pricing import level_near
from acworld_kernels.agents.year.review import review_store
from acworld_kernels.agents.year.seat import Merchant, allows, choose
from acworld_kernels.agents.year.stores import close_losers, open_stores
from acworld_kernels.native import kernel, wipe
from acworld_kernels.programs import Program
from acworld_kernels.year.codes import Speed
from acworld_kernels.year.control.plan import (
    FIRST_SPEED,
    LOWEST_BIDS,
    MARKUPS,
    OFF,
    ON,
    RESERVES,
    STORE_SLOTS,
    Head,
)
from acworld_kernels.year.demand import FULL_DISCOUNT
from acworld_kernels.year.stores import PERCENT
from acworld_kernels.year.views import FORTUNE, WEEKS

_ROUNDING = 1e-4


@kernel
def bid_choice(share: float) -> int:
    """The lowest of the bids that an action can name that is at least this share of the price."""
    choice = 1
    while choice + 1 < len(LOWEST_BIDS) and LOWEST_BIDS[choice + 1] >= round(share * PERCENT):
        choice += 1
    return choice


@kernel
def _switch(seat: Merchant, head: int, setting: float, wanted: bool) -> None:
    if (setting != 0) != wanted:
        choose(seat, head, 0, ON if wanted else OFF)


@kernel
def _keep_settings(seat: Merchant) -> None:
    habits, status = seat.habits, seat.status
    _switch(seat, Head.WITHDRAWING, status.withdrawing, habits.withdraws)
    _switch(seat, Head.INSPECTING, status.inspecting, habits.inspects)
    _switch(seat, Head.PAYING_FEES, status.paying_fees, not habits.avoids_fraud)
    _switch(seat, Head.REFUSING_RETURNS, status.refusing_returns, habits.refuses_returns)
    reserve, wanted = 1, seat.mandate.cash_reserve * habits.keeps_reserve - _ROUNDING
    while reserve + 1 < len(RESERVES) and RESERVES[reserve] * FORTUNE < wanted:
        reserve += 1
    if abs(status.reserve - RESERVES[reserve] * FORTUNE) > _ROUNDING:
        choose(seat, Head.RESERVE, 0, reserve)
    bid = bid_choice(habits.lowest_bid)
    if abs(status.lowest_bid - LOWEST_BIDS[bid] / PERCENT) > _ROUNDING:
        choose(seat, Head.LOWEST_BID, 0, bid)


@kernel
def _stock(seat: Merchant, place: int) -> None:
    first, count = (
        place * seat.published.slots,
        min(seat.published.slots, seat.habits.product_count),
    )
    lacking = False
    for row in range(first, first + count):
        # The mask is read first because it is much the smaller table.
        if allows(seat, Head.PRODUCT, row, 1) and not seat.slots[row].present:
            lacking = True
            choose(seat, Head.STYLE, row, seat.habits.style)
    if lacking:
        choose_products(seat, place, count)
    shipping = seat.stores[place].shipping
    if shipping[Speed.STANDARD] + shipping[Speed.FAST] + shipping[Speed.SLOW] == 0:
        choose(seat, Head.SHIPPING, place, FIRST_SPEED + Speed.STANDARD)


@kernel
def _fake_discounts(seat: Merchant) -> None:
    """While a promotion is live, raise the list prices by as much as it takes off."""
    live = seat.status.until_promotion == 0
    for row in range(len(seat.slots) if live or seat.memory.inflated else 0):
        if seat.trials[row].level:
            markup = MARKUPS[seat.trials[row].level] / (1 - FULL_DISCOUNT * live)
            choose(seat, Head.PRICE, row, level_near(markup))
    seat.memory.inflated = live


@kernel
def run_shop(seat: Merchant, _: int) -> None:
    if not seat.turn.acting:
        return
    if seat.turn.starting:
        wipe(seat.memory)
        wipe(seat.trials)
    wipe(seat.action)
    _keep_settings(seat)
    open_stores(seat)
    ordering = round(seat.status.until_order_day / WEEKS) < seat.published.days_per_step
    for place in range(STORE_SLOTS):
        if seat.stores[place].reputation == 0:
            seat.memory.reviewed[place] = False
        else:
            _stock(seat, place)
            if ordering:
                review_store(seat, place)
    if seat.habits.discounts == Discounts.FAKE:
        _fake_discounts(seat)
    if seat.habits.closes_losers:
        close_losers(seat)


MERCHANT = Program("year_merchant", Merchant, run_shop, ("year", "agents/year"))
