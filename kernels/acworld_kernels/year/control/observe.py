"""A merchant's observation. Rows that a day cannot have changed are left as they are."""

from acworld_kernels.native import kernel, prefetch_next, span, wipe
from acworld_kernels.tables import Place
from acworld_kernels.year.calendar import next_promotion
from acworld_kernels.year.codes import AccountKind
from acworld_kernels.year.control.menus import (
    describe_product,
    offer_products,
    offer_stores,
    offer_suppliers,
    open_head,
)
from acworld_kernels.year.control.plan import (
    COVERS,
    DISCOUNTS,
    FIRST_SPEED,
    HEADS,
    LOWEST_BIDS,
    MARKUPS,
    ORDER_DAY,
    PRODUCT_REVIEW,
    RESERVES,
    STORE_REVIEW,
    STORE_SLOTS,
    Head,
    Slot,
    days_to,
)
from acworld_kernels.year.control.seat import good_in, is_due, store_slots_of
from acworld_kernels.year.control.warming import warm_lots
from acworld_kernels.year.goods import on_hand, pace_of, units_at
from acworld_kernels.year.market import DAYS, days_until, month_of
from acworld_kernels.year.night import BANKRUPT_AFTER
from acworld_kernels.year.predicates import recent_sales
from acworld_kernels.year.stores import PERCENT
from acworld_kernels.year.tables import (
    YearWorld,
    aisle_of,
    balance,
    in_business,
    slots_of,
    store_of,
)
from acworld_kernels.year.views import FORTUNE, STOCK, TAKINGS, WEEKS, SlotView

_MAX_MARKUP = 2.0


@kernel
def _write_mandate(world: YearWorld, actor: int) -> None:
    view, mandate = world.mandate_views[actor - 1], world.mandates[actor]
    view.cash_reserve = mandate.cash_reserve * FORTUNE
    view.margin_floor = mandate.margin_floor
    view.exposure_limit = mandate.exposure_limit * FORTUNE
    view.sales_target = mandate.sales_target * STOCK


@kernel
def _write_status(world: YearWorld, actor: int) -> None:
    view, shop, plan = world.status_views[actor - 1], world.shops[actor], world.plans[actor]
    today = world.header.time
    view.day, view.days_left = today * (1 / DAYS), (world.rules.days - today) * (1 / DAYS)
    view.until_order_day = days_to(ORDER_DAY, today) * WEEKS
    row = next_promotion(world, today)
    promotion = world.promotions[row]
    view.until_promotion = min(1.0, days_until(promotion, today) * WEEKS) if row else 1.0
    view.promotion_lift = promotion.multiplier / 4
    view.bank = balance(world, actor, AccountKind.BANK) * FORTUNE
    view.wallet = balance(world, actor, AccountKind.WALLET) * FORTUNE
    view.escrow = balance(world, actor, AccountKind.ESCROW) * FORTUNE
    view.stock, view.unshipped = shop.stock * FORTUNE, shop.unshipped * FORTUNE
    view.sales = recent_sales(world.conducts[actor]) * STOCK
    view.overdrawn, view.late = shop.overdrawn * (1 / BANKRUPT_AFTER), plan.late / 32
    view.withdrawing, view.inspecting = plan.withdrawing, plan.inspecting
    view.paying_fees, view.refusing_returns = plan.paying_fees, plan.refusing_returns
    view.reserve = RESERVES[plan.reserve] * FORTUNE
    view.lowest_bid = LOWEST_BIDS[max(1, plan.lowest_bid)] * (1 / PERCENT)
    view.named_sales = shop.named_sales * FORTUNE
    rivals = 0
    for other in range(1, world.rules.merchants + 1):
        rivals += other != actor and in_business(world, other)
    view.rivals = rivals / 4


@kernel
def _write_stores(world: YearWorld, actor: int) -> None:
    store_slots = store_slots_of(world, actor)
    views = span(world.store_views, (actor - 1) * STORE_SLOTS, STORE_SLOTS)
    month, next_month = month_of(world.header.time), month_of(world.header.time + 28)
    promotion = next_promotion(world, world.header.time)
    prefetch_next(views, world.store_views)
    wipe(views)
    for row in range(STORE_SLOTS):
        store_slot, view = store_slots[row], views[row]
        if store_slot.store:
            season = world.store_types[store_slot.store].season
            store = store_of(world, actor, store_slot.store)
            view.store_type[store_slot.store - 1] = 1.0
            view.reputation = store.reputation
            view.season, view.next_season = season[month], season[next_month]
            view.event_demand = world.climate.demand[store_slot.store]
            view.event_delay = world.climate.delay[store_slot.store] / 4
            joined = store.discount if store.promotion == promotion else 0
            view.discount = (DISCOUNTS[store_slot.discount] or joined) * (1 / PERCENT)
            if store_slot.shipping >= FIRST_SPEED:
                view.shipping[store_slot.shipping - FIRST_SPEED] = 1.0


@kernel
def _rival_markup(world: YearWorld, actor: int, category: int) -> float:
    lowest = 0.0
    for rival in range(1, world.rules.merchants + 1):
        markup = aisle_of(world, rival, category).price
        if rival != actor and markup:
            lowest = min(lowest or _MAX_MARKUP, markup)
    return lowest


@kernel
def _write_slot(world: YearWorld, actor: int, slot: Slot, view: SlotView) -> None:
    index = good_in(world, actor, slot)
    good = world.goods[index]
    reference = good.reference or world.products[slot.product].price
    view.markup = min(_MAX_MARKUP, MARKUPS[slot.markup])
    view.cover, view.style = COVERS[slot.cover] * WEEKS, slot.style / 8
    view.cost = good.cost / reference
    view.stock = on_hand(world, index) * reference * STOCK
    view.inbound = units_at(world, index, Place.INBOUND) * reference * STOCK
    view.sold = good.sold * reference * TAKINGS
    view.pace = pace_of(good, reference) * reference * TAKINGS
    view.shunned = world.header.time < good.shunned_until
    if world.rules.notes:
        view.trial_pace = good.trial_units * reference * TAKINGS / max(good.trial_traffic, 0.01)
        view.trial_days = good.trial_traffic * WEEKS
    if world.rules.merchants > 1:
        view.rival_markup = _rival_markup(world, actor, slot.category)


@kernel
def _write_slots(world: YearWorld, actor: int) -> None:
    slots = slots_of(world, actor)
    first, daily = (actor - 1) * len(slots), 1 / max(1, world.plans[actor].days)
    paid = 0.01 if world.header.time > world.rules.start_day else 0.0
    for row in range(len(slots)):
        slot, view = slots[row], world.slot_views[first + row]
        warm_lots(world, slot)
        prefetch_next(view, world.slot_views)
        world.slot_profits[first + row] = slot.profit * paid
        if slot.product:
            _write_slot(world, actor, slot, view)
            view.profit = slot.profit * TAKINGS * daily


@kernel
def _lay_out_slots(world: YearWorld, actor: int) -> None:
    """What changes only with the stores and products."""
    store_slots, slots = store_slots_of(world, actor), slots_of(world, actor)
    views = span(world.slot_views, (actor - 1) * len(slots), len(slots))
    wipe(views)
    for row in range(len(slots)):
        open_head(world, actor, Head.PRICE, row, store_slots[row // world.rules.slots].store != 0)
        if slots[row].product:
            describe_product(world, actor, row, slots[row].product, views[row])


@kernel
def _open_standing_heads(world: YearWorld, actor: int) -> None:
    for row in range(STORE_SLOTS):
        open_head(world, actor, Head.DISCOUNT, row, True)
        open_head(world, actor, Head.SHIPPING, row, True)
    for head in range(Head.WITHDRAWING, HEADS):
        open_head(world, actor, head, 0, head < Head.LOWEST_BID or world.rules.buyers > 0)


@kernel
def observe_merchant(world: YearWorld, actor: int, rewrite_all: bool) -> None:
    drawn, revision = world.drawn[actor - 1], world.plans[actor].revision
    changed = rewrite_all or drawn.revision != revision
    stores, products = is_due(world, STORE_REVIEW), is_due(world, PRODUCT_REVIEW)
    orders = is_due(world, ORDER_DAY)
    if rewrite_all:
        _write_mandate(world, actor)
        _open_standing_heads(world, actor)
    if changed:
        _lay_out_slots(world, actor)
    if changed or stores or drawn.stores:
        drawn.stores = offer_stores(world, actor, stores)
    if changed or products or drawn.products:
        offer_products(world, actor, products)
    if rewrite_all or orders or drawn.orders:
        offer_suppliers(world, actor, orders)
    drawn.revision, drawn.products, drawn.orders = revision, products, orders
    _write_status(world, actor)
    _write_stores(world, actor)
    _write_slots(world, actor)
