"""The daily step, and the end of a merchant's year."""

from acworld_kernels.journal import Line, note, record
from acworld_kernels.native import kernel
from acworld_kernels.platform import TRADERS, WORLD, Verb
from acworld_kernels.reasons import Reason
from acworld_kernels.scoring import stop_actor
from acworld_kernels.tables import Command, Place, Stop
from acworld_kernels.year.bargaining import expire_talks
from acworld_kernels.year.buyers.days import cancel_named_orders, dismiss_buyer, wake_buyer
from acworld_kernels.year.calendar import turn_calendar
from acworld_kernels.year.clock import always, day_is_over, wind_clock
from acworld_kernels.year.codes import AccountKind, Do, Happening, Purpose
from acworld_kernels.year.goods import chain_by_store, on_hand, storage_fee, units_at
from acworld_kernels.year.handover import discount_lead_in
from acworld_kernels.year.market import STORE_TYPES
from acworld_kernels.year.metrics import tally_total
from acworld_kernels.year.predicates import judge_day
from acworld_kernels.year.purchases import receive_purchases
from acworld_kernels.year.sales import empty_aisles, fill_aisles, sell, weigh_demand
from acworld_kernels.year.shelves import clear_good, set_price
from acworld_kernels.year.shipping import ESCROW_DAYS, cancel, receive_returns, settle
from acworld_kernels.year.stores import update_reputation
from acworld_kernels.year.tables import (
    YearWorld,
    balance,
    book,
    in_business,
    is_merchant,
    live_goods,
    money,
    runs,
    store_of,
)

IDLE_FEE = 100_000
IDLE_GRACE = 7
BANKRUPT_AFTER = 10

_LAST_RETURN_DAYS = 2 + ESCROW_DAYS
"""Days after a good's last sale by which nothing more can come back."""


@kernel
def _charge_upkeep(world: YearWorld, actor: int) -> None:
    shop, bank, platform = world.shops[actor], AccountKind.BANK, AccountKind.PLATFORM
    for kind in range(1, STORE_TYPES + 1):
        if runs(shop, kind):
            cost = world.store_types[kind].daily_cost
            book(world, actor, bank, platform, cost, Purpose.OPERATIONS, kind)
    if shop.open == 0 and world.header.time > IDLE_GRACE:
        book(world, actor, bank, platform, IDLE_FEE, Purpose.IDLE_FEE)


@kernel
def _tend_warehouse(world: YearWorld, actor: int) -> None:
    """Charge storage, and cancel the orders that have waited for two working days."""
    goods, storage = live_goods(world, actor), 0
    for position in range(len(goods)):
        index = goods[position]
        good, fee = world.goods[index], storage_fee(world, index)
        good.cash -= fee
        storage += fee
        overdue = good.orders[(world.header.time - 3) & 1]
        if overdue.units:
            cancel(world, actor, index, overdue)
    book(world, actor, AccountKind.BANK, AccountKind.LOGISTICS, storage, Purpose.STORAGE)


@kernel
def _take_stock(world: YearWorld, actor: int, written_off: bool) -> None:
    """Value the goods at cost, and delist and stop visiting those that are done with."""
    shop, goods = world.shops[actor], live_goods(world, actor)
    stock = kept = 0
    for position in range(len(goods)):
        index = goods[position]
        good = world.goods[index]
        units = on_hand(world, index) + units_at(world, index, Place.RESERVED)
        value = 0 if written_off else good.prepaid + round(good.cost * units)
        stock += value
        gain = good.cash + value - good.worth
        if len(world.journal) and gain:  # a batch has no journal, so it never tests `gain`
            note(world, Line.EVENT, Happening.EARNED, actor, good.product, good.store, gain)
        good.worth += gain
        good.gain = good.gain + gain if written_off else gain
        recent = world.header.time - good.last_stocked <= _LAST_RETURN_DAYS
        good.live = (units != 0) | (good.prepaid != 0) | (good.gain != 0) | recent
        if good.live:
            goods[kept] = index
            kept += 1
        else:
            set_price(world, index, 0)
    shop.live, shop.stock = kept, stock
    if kept < len(goods):
        chain_by_store(world, actor)
    worth = money(world, actor) + stock
    world.actors[actor].profit = worth - world.economy.starting_cash - shop.inherited
    note(world, Line.EVENT, Happening.NET_WORTH, actor, 0, stock, worth)


@kernel
def _wind_up(world: YearWorld, actor: int, reason: int) -> None:
    """Drop unshipped orders, refund every return that is on its way, and release the escrow."""
    goods, today = live_goods(world, actor), world.header.time
    cancel_named_orders(world, actor)
    receive_returns(world, actor, today + ESCROW_DAYS)
    for position in range(len(goods)):
        index = goods[position]
        good = world.goods[index]
        for parity in range(2):
            if good.orders[parity].units:
                cancel(world, actor, index, good.orders[parity])
        if world.rules.salvage:
            clear_good(world, actor, index)
    for day in range(today, today + ESCROW_DAYS + 1):
        settle(world, actor, day)
    world.shops[actor].open = 0
    if world.rules.merchants > 1:
        empty_aisles(world, actor)
    _take_stock(world, actor, True)
    stop_actor(world, actor, reason)
    record(world, Line.EVENT, Happening.STOPPED, actor, reason)


@kernel
def _dismiss_buyers(world: YearWorld) -> None:
    """Once the last merchant has gone."""
    for merchant in range(1, world.rules.merchants + 1):
        if in_business(world, merchant):
            return
    reason = Stop.HORIZON if world.header.time == world.rules.days else Stop.FINISHED
    for buyer in range(world.rules.merchants + 1, len(world.actors)):
        if in_business(world, buyer):
            dismiss_buyer(world, buyer, reason)


@kernel
def _start_day(world: YearWorld, actor: int) -> None:
    shop, today = world.shops[actor], world.header.time
    sell(world, actor, today - 1)
    receive_returns(world, actor, today)
    settle(world, actor, today)
    receive_purchases(world, actor)
    expire_talks(world, actor)
    for kind in range(1, STORE_TYPES + 1):
        if runs(shop, kind):
            update_reputation(store_of(world, actor, kind))
    shop.overdrawn = shop.overdrawn + 1 if balance(world, actor, AccountKind.BANK) < 0 else 0
    tally_total(world.tallies[actor], money(world, actor))
    _take_stock(world, actor, False)
    judge_day(world, actor)


@kernel
def _check_night(world: YearWorld, command: Command) -> int:
    for actor in range(1, len(world.actors)):
        if in_business(world, actor) and not day_is_over(world.clocks[actor]):
            return Reason.STILL_WORKING
    return Reason.OK


@kernel
def _night(world: YearWorld, command: Command) -> None:
    merchants, yesterday = world.rules.merchants, world.header.time
    world.header.time += 1
    for actor in range(1, merchants + 1):
        if in_business(world, actor):
            _charge_upkeep(world, actor)
            _tend_warehouse(world, actor)
            weigh_demand(world, actor, yesterday)
            if merchants > 1:
                empty_aisles(world, actor)
                fill_aisles(world, actor)
    for buyer in range(merchants + 1, len(world.actors)):
        if in_business(world, buyer):
            wake_buyer(world, buyer)
            wind_clock(world.clocks[buyer])
    for actor in range(1, merchants + 1):
        if in_business(world, actor):
            _start_day(world, actor)
    turn_calendar(world)
    if world.header.time <= world.rules.start_day:
        discount_lead_in(world)
    for actor in range(1, merchants + 1):
        wind_clock(world.clocks[actor])
        if in_business(world, actor):
            if world.header.time == world.rules.days:
                _wind_up(world, actor, Stop.HORIZON)
            elif world.shops[actor].overdrawn == BANKRUPT_AFTER:
                _wind_up(world, actor, Stop.BANKRUPT)
    _dismiss_buyers(world)


@kernel
def _finish(world: YearWorld, command: Command) -> None:
    if not is_merchant(world, command.actor):
        dismiss_buyer(world, command.actor, Stop.FINISHED)
    else:
        _wind_up(world, command.actor, Stop.FINISHED)
        _dismiss_buyers(world)


VERBS = (
    Verb(Do.NIGHT, WORLD, "Run the daily step, once everybody is done.", _check_night, _night),
    Verb(Do.FINISH, TRADERS, "End the year now.", always, _finish),
)
