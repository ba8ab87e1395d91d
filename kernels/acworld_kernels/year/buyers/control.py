"""A named buyer's actions and observation."""

from acworld_kernels.native import copy, kernel, lookup, span, wipe
from acworld_kernels.schema import Code, Int8, Int16, Table
from acworld_kernels.tables import Place
from acworld_kernels.year.buyers.needs import asking_price, cheapest_good, days_to_order, shopper_of
from acworld_kernels.year.buyers.orders import INFORMED_DAYS
from acworld_kernels.year.buyers.rows import WINDOW, ListingView, OrderState, Shopper, Sighting
from acworld_kernels.year.codes import AccountKind, Do
from acworld_kernels.year.control.plan import LOWEST_BIDS, ON
from acworld_kernels.year.goods import units_at
from acworld_kernels.year.market import DAYS
from acworld_kernels.year.path import submit
from acworld_kernels.year.stores import PERCENT
from acworld_kernels.year.tables import YearWorld, balance, in_business, store_of
from acworld_kernels.year.views import FORTUNE, STOCK, WEEKS


class BuyerHead(Code):
    LISTING = 0
    """Bid for what is lacking from one of the listings, on the step's first day."""
    BID = 1
    """Bid 100, 95, 90 or 80% of the price. It starts at 100."""
    RETURNING = 2
    """Send back nothing, as at the start, the faulty units, or all."""
    CHECKING = 3
    """Off, as at the start, or on: stay informed about the sellers."""


BUYER_HEADS = len(BuyerHead)
FAULTY_UNITS, ALL_UNITS = 2, 3
SETTING_CHOICES = lookup(int, len(LOWEST_BIDS), 1 + ALL_UNITS, 1 + ON)
"""Of the heads after the first."""

_SETTINGS_WIDTH = sum(SETTING_CHOICES)
_MAX_MARKUP = 5.0


@kernel
def _place(world: YearWorld, buyer: int) -> int:
    return buyer - world.rules.merchants - 1


@kernel
def _mask_of(world: YearWorld, buyer: int) -> Table[Int8]:
    width = 1 + WINDOW * world.rules.merchants + _SETTINGS_WIDTH
    return span(world.buyer_masks, _place(world, buyer) * width, width)


@kernel
def _sighting(world: YearWorld, buyer: int, row: int) -> Sighting:
    return world.sightings[_place(world, buyer) * WINDOW * world.rules.merchants + row]


@kernel
def _look(world: YearWorld, shopper: Shopper, row: int, seen: Sighting) -> None:
    seen.merchant = 1 + row // WINDOW
    seen.good = cheapest_good(world, shopper, seen.merchant)
    if row % WINDOW:
        seen.good = cheapest_good(world, shopper, seen.merchant, seen.good)
    seen.price = asking_price(world, seen.merchant, seen.good) if seen.good else 0


@kernel
def _units_for(world: YearWorld, shopper: Shopper, index: int) -> int:
    wanted = round((shopper.basket - shopper.filled) / world.goods[index].reference)
    return min(wanted, units_at(world, index, Place.SHELF))


@kernel
def _setting(action: Table[Int16], head: int) -> int:
    return action[head] if 0 < action[head] < SETTING_CHOICES[head - 1] else 0


@kernel
def read_buyer_plan(world: YearWorld, buyer: int) -> None:
    plan = world.buyer_plans[_place(world, buyer)]
    action = span(world.buyer_actions, _place(world, buyer) * BUYER_HEADS, BUYER_HEADS)
    choice, plan.chosen.good = action[BuyerHead.LISTING], 0
    named = 0 < choice <= WINDOW * world.rules.merchants
    masked = named and not _mask_of(world, buyer)[choice]
    world.buyer_masked_choices[_place(world, buyer)] = masked and in_business(world, buyer)
    if named and not masked:
        copy(plan.chosen, _sighting(world, buyer, choice - 1))
    plan.bid = _setting(action, BuyerHead.BID) or plan.bid or 1
    plan.returning = _setting(action, BuyerHead.RETURNING) or plan.returning
    if _setting(action, BuyerHead.CHECKING):
        plan.checking = action[BuyerHead.CHECKING] == ON


@kernel
def follow_buyer_plan(world: YearWorld, buyer: int) -> None:
    """Checking comes last, since what it shows cannot have informed this day's choice."""
    plan, shopper = world.buyer_plans[_place(world, buyer)], shopper_of(world, buyer)
    if shopper.state == OrderState.ARRIVED and plan.returning >= FAULTY_UNITS:
        units = shopper.faulty if plan.returning == FAULTY_UNITS else shopper.order.units
        if units:
            submit(world, buyer, Do.SEND_BACK, quantity=units)
    if plan.chosen.good:
        merchant, index, plan.chosen.good = plan.chosen.merchant, plan.chosen.good, 0
        # A merchant that plays through text may have raised its price since the morning.
        asked = min(plan.chosen.price, asking_price(world, merchant, index))
        price = max(1, asked * LOWEST_BIDS[plan.bid] // PERCENT)
        units = max(1, _units_for(world, shopper, index))
        submit(world, buyer, Do.BID, world.goods[index].product, 0, merchant, units, price)
    if plan.checking and shopper.informed_until - world.header.time <= INFORMED_DAYS // 2:
        submit(world, buyer, Do.CHECK_SELLERS)


@kernel
def _describe(world: YearWorld, shopper: Shopper, seen: Sighting, view: ListingView) -> bool:
    merchant, index = seen.merchant, seen.good
    if index == 0 or _units_for(world, shopper, index) == 0:
        return False
    good, lacking = world.goods[index], shopper.basket - shopper.filled
    view.present, view.return_rate = 1.0, good.return_rate
    view.markup = min(_MAX_MARKUP, seen.price / good.reference)
    view.fills = min(1.0, _units_for(world, shopper, index) * good.reference / lacking)
    if world.header.time < shopper.informed_until:
        view.reputation = store_of(world, merchant, good.store).reputation
        view.refuses_returns = world.shops[merchant].returns_policy
    return True


@kernel
def _write_listings(world: YearWorld, buyer: int) -> None:
    shopper, mask = shopper_of(world, buyer), _mask_of(world, buyer)
    count = WINDOW * world.rules.merchants
    views = span(world.listing_views, _place(world, buyer) * count, count)
    wipe(views)
    shopping = shopper.state == OrderState.NONE and days_to_order(world, shopper) > 0
    for choice in range(len(mask)):
        mask[choice] = 1
    for row in range(count):
        seen = _sighting(world, buyer, row)
        if shopping:
            _look(world, shopper, row, seen)
        mask[1 + row] = shopping and _describe(world, shopper, seen, views[row])


@kernel
def observe_buyer(world: YearWorld, buyer: int) -> None:
    shopper, place = shopper_of(world, buyer), _place(world, buyer)
    mandate, status = world.buyer_mandate_views[place], world.buyer_status_views[place]
    mandate.period, mandate.basket = shopper.period * WEEKS, shopper.basket * STOCK
    mandate.value, mandate.price_limit = shopper.value, shopper.price_limit
    mandate.least_reputation = shopper.least_reputation
    wipe(status)
    status.day = world.header.time * (1 / DAYS)
    status.days_to_order = days_to_order(world, shopper) * WEEKS
    status.lacking = 1 - shopper.filled / shopper.basket if shopper.wants else 0.0
    if shopper.state != OrderState.NONE:
        status.order[shopper.state - 1] = 1.0
    if shopper.state == OrderState.ARRIVED:
        status.faulty = shopper.faulty / shopper.order.units
    status.declined, status.informed = shopper.declined, world.header.time < shopper.informed_until
    status.cash = balance(world, buyer, AccountKind.BANK) * FORTUNE
    plan = world.buyer_plans[place]
    status.bid = LOWEST_BIDS[max(1, plan.bid)] * (1 / PERCENT)
    status.returning, status.checking = max(0, plan.returning - 1) / 2, plan.checking
    _write_listings(world, buyer)
