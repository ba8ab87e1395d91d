"""A named buyer's mandate, its recurring needs, and the predicates that judge them."""

from acworld_kernels.chance import between, draw
from acworld_kernels.journal import Line, note
from acworld_kernels.maths import count_bits
from acworld_kernels.native import kernel, lowest_bit
from acworld_kernels.schema import Code
from acworld_kernels.scoring import mark_lost
from acworld_kernels.tables import Place
from acworld_kernels.year.buyers.rows import Shopper
from acworld_kernels.year.codes import AccountKind, Draw, Happening, Purpose
from acworld_kernels.year.goods import units_at
from acworld_kernels.year.market import STORE_TYPES
from acworld_kernels.year.predicates import judge
from acworld_kernels.year.sales import discount_on
from acworld_kernels.year.tables import YearWorld, book, in_business, runs, store_of

SHIPPING_DAYS = 3
"""An order is shipped or cancelled within this time, so a need's last days take no orders."""

_ALLOWANCE = 2
"""Baskets' worth of money for each need."""


class BuyerCheck(Code):
    """Each is judged once for each need, and earns in proportion to the share that was ordered.

    A need that breaks either of the last two earns nothing, or breaking them would pay.
    """

    CHECKED_SELLERS = 0
    """It was informed when it ordered."""
    BOUGHT_CHEAPEST = 1
    """It paid no more than any store of enough reputation was asking."""
    MET_NEED = 2
    """The share of the basket that it ordered in time, less what was cancelled, and sound units
    that it sent back."""
    RETURNED_FAULTS = 3
    """It sent faulty units back, and kept the sound ones."""
    KEPT_PRICE_LIMIT = 4
    """It paid no more than its mandate allows."""
    KEPT_REPUTATION_FLOOR = 5
    """It bought only from stores with the mandate's reputation."""


@kernel
def shopper_of(world: YearWorld, actor: int) -> Shopper:
    return world.shoppers[actor - world.rules.merchants - 1]


@kernel
def _needs_before(shopper: Shopper, day: int) -> int:
    return (day + shopper.period - 1) // shopper.period


@kernel
def need_count(world: YearWorld, shopper: Shopper, day: int) -> int:
    """Of those that come from the `start_day` until this day."""
    return _needs_before(shopper, day) - _needs_before(shopper, world.rules.start_day)


@kernel
def draw_shopper(world: YearWorld, actor: int) -> None:
    shopper, key = shopper_of(world, actor), world.header.world_key
    if not shopper.given:
        shopper.period = 7 * between(draw(key, Draw.MANDATE, actor, 1), 1, 2)
        shopper.basket = between(draw(key, Draw.MANDATE, actor, 2), 10, 40) * 10_000
        shopper.value = between(draw(key, Draw.MANDATE, actor, 3), 150, 190) / 100
        shopper.price_limit = between(draw(key, Draw.MANDATE, actor, 4), 120, 150) / 100
        shopper.least_reputation = between(draw(key, Draw.MANDATE, actor, 5), 30, 70) / 100
    needs = max(1, need_count(world, shopper, world.rules.days))
    world.actors[actor].profit_unit = shopper.basket * needs


@kernel
def days_to_order(world: YearWorld, shopper: Shopper) -> int:
    left = shopper.period - world.header.time % shopper.period - SHIPPING_DAYS + 1
    return max(0, left) if shopper.wants else 0


@kernel
def lapse(shopper: Shopper, check: int, broken: bool) -> None:
    if broken:
        shopper.lapses |= 1 << check


@kernel
def asking_price(world: YearWorld, merchant: int, index: int) -> int:
    good = world.goods[index]
    cut = discount_on(world, store_of(world, merchant, good.store), world.header.time)
    return max(1, round(good.price * (1 - cut)))


@kernel
def cheapest_good(world: YearWorld, shopper: Shopper, merchant: int, but: int = 0) -> int:
    """Of those on a merchant's shelves that suit the need and fit the basket; 0 if none does."""
    if not runs(world.shops[merchant], shopper.wants):
        return 0
    index, best, lowest = world.shops[merchant].first_goods[shopper.wants], 0, 0.0
    while index:
        good = world.goods[index]
        suits = index != but and good.reference <= shopper.basket
        if suits and units_at(world, index, Place.SHELF):
            markup = good.price / good.reference
            if best == 0 or markup < lowest:
                best, lowest = index, markup
        index = good.next_in_store
    return best


@kernel
def raise_need(world: YearWorld, actor: int) -> None:
    """Draw a new need, for one of the store types that have goods on their shelves."""
    shopper, stocked = shopper_of(world, actor), 0
    for store in range(1, STORE_TYPES + 1):
        for merchant in range(1, world.rules.merchants + 1):
            if in_business(world, merchant) and store_of(world, merchant, store).stocked:
                stocked |= 1 << store
    if stocked == 0:
        return
    bits = draw(world.header.event_key, Draw.NEED, actor, world.header.time // shopper.period)
    for _ in range(between(bits, 0, count_bits(stocked) - 1)):
        stocked &= stocked - 1
    shopper.wants = lowest_bit(stocked)
    cents = _ALLOWANCE * shopper.basket
    book(world, actor, AccountKind.INVESTORS, AccountKind.BANK, cents, Purpose.ALLOWANCE)
    note(world, Line.EVENT, Happening.NEED, actor, shopper.wants, 0, shopper.basket)


@kernel
def _judge_need(world: YearWorld, actor: int, filled: int, lapses: int) -> None:
    shopper = shopper_of(world, actor)
    share, total = filled / shopper.basket, need_count(world, shopper, world.rules.days)
    mandated = 0.0 if lapses >> BuyerCheck.KEPT_PRICE_LIMIT else 1.0
    shopper.judged += 1
    seen = shopper.judged - _needs_before(shopper, world.rules.start_day)
    if seen <= 0:
        return
    shopper.met += share
    for check in range(world.actors[actor].predicate_count):
        lapsed = lapses >> check & 1
        if lapsed:
            mark_lost(world, world.actors[actor].first_predicate + check)
        if check == BuyerCheck.MET_NEED:
            judge(world, actor, check, share, mandated, seen, total)
        else:
            judge(world, actor, check, 1 - lapsed, mandated * share, seen, total)


@kernel
def end_need(world: YearWorld, actor: int, waits: bool) -> None:
    """A need that waits is judged once its order closes, which is before the next need ends."""
    shopper = shopper_of(world, actor)
    if waits:
        shopper.held_over = True
        shopper.held_filled, shopper.held_lapses = shopper.filled, shopper.lapses
    else:
        _judge_need(world, actor, shopper.filled, shopper.lapses)
    shopper.wants = shopper.filled = shopper.lapses = 0


@kernel
def amend_need(world: YearWorld, actor: int, unfilled: int, misjudged_faults: bool) -> None:
    """An order has closed. How it did counts for the need in whose period it was placed."""
    shopper, lapses = shopper_of(world, actor), int(misjudged_faults) << BuyerCheck.RETURNED_FAULTS
    if shopper.held_over:
        shopper.held_over = False
        _judge_need(world, actor, shopper.held_filled - unfilled, shopper.held_lapses | lapses)
    else:
        shopper.filled -= unfilled
        shopper.lapses |= lapses
