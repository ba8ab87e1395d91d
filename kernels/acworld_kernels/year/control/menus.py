"""Observations and masks of the stores, products and suppliers that can be chosen now."""

from acworld_kernels.maths import log
from acworld_kernels.native import either, kernel, prefetch_next, span, wipe
from acworld_kernels.schema import Table
from acworld_kernels.year.control.ordering import supplier_for
from acworld_kernels.year.control.plan import CANDIDATES, CLOSE, SHORTLIST, STORE_SLOTS, Head
from acworld_kernels.year.control.seat import (
    candidate,
    good_in,
    mask_of,
    next_supplier,
    store_slots_of,
)
from acworld_kernels.year.demand import shown_taste
from acworld_kernels.year.economy import catalogue_price, margin_scale, scaled_returns
from acworld_kernels.year.goods import STORAGE_RATES
from acworld_kernels.year.market import STORE_TYPES, month_of
from acworld_kernels.year.rows import Contact, Good
from acworld_kernels.year.shipping import FREIGHT_RATES
from acworld_kernels.year.tables import YearWorld, contact_of, runs, slots_of
from acworld_kernels.year.views import (
    LOGARITHM,
    TAKINGS,
    WEEKS,
    ProductView,
    SupplierView,
    TypeView,
)

_PRIOR_UNITS = 30.0
"""A supplier's return rate is smoothed with this many imagined units at the normal rate."""


@kernel
def open_head(world: YearWorld, actor: int, head: int, row: int, opened: bool) -> None:
    mask = mask_of(world, actor, head, row)
    mask[0] = 1
    for choice in range(1, len(mask)):
        mask[choice] = opened


@kernel
def _describe_type(world: YearWorld, actor: int, store: int, view: TypeView) -> None:
    kind = world.store_types[store]
    share = 1 / kind.category_count
    for row in range(kind.first_category, kind.first_category + kind.category_count):
        facts = world.category_facts[row]
        view.price += share * facts.price
        view.volume += share * facts.volume
        view.margin += share * facts.margin * margin_scale(world, row)
        view.return_rate += share * scaled_returns(world, facts.return_rate)
        view.freight += share * facts.freight
        view.appeal += share * world.tastes[row].shown
    view.daily_cost = kind.daily_cost * TAKINGS
    for month in range(3):
        view.season += kind.season[month_of(world.header.time + 14 + 28 * month)] / 3
    view.mine = runs(world.shops[actor], store)
    for rival in range(1, world.rules.merchants + 1):
        if rival != actor and runs(world.shops[rival], store):
            view.rivals += 1 / 4


@kernel
def offer_stores(world: YearWorld, actor: int, due: bool) -> bool:
    """Returns whether any store can be chosen."""
    store_slots, offered = store_slots_of(world, actor), False
    for row in range(STORE_SLOTS):
        opened = due or store_slots[row].store == 0
        offered |= opened
        mask = mask_of(world, actor, Head.STORE, row)
        mask[0], mask[CLOSE] = 1, opened and store_slots[row].store != 0
        for store in range(1, STORE_TYPES + 1):
            stocked = world.store_types[store].category_count > 0
            mask[store] = opened and stocked and not runs(world.shops[actor], store)
    views = span(world.type_views, (actor - 1) * STORE_TYPES, STORE_TYPES)
    wipe(views)
    for store in range(1, STORE_TYPES + 1):
        if offered and world.store_types[store].category_count:
            _describe_type(world, actor, store, views[store - 1])
    return offered


@kernel
def describe_product(
    world: YearWorld, actor: int, row: int, product: int, view: ProductView
) -> None:
    item, slots, per_store = world.products[product], slots_of(world, actor), world.rules.slots
    view.present = 1.0
    view.price = log(item.price / 100) * LOGARITHM
    view.volume = world.category_facts[item.category].volume
    view.margin = 1 - catalogue_price(world, product) / item.price
    view.return_rate = scaled_returns(world, item.return_rate)
    view.freight = FREIGHT_RATES[item.size] / item.price
    view.storage = STORAGE_RATES[item.size] / WEEKS / item.price
    view.category_appeal = world.tastes[item.category].shown
    view.appeal = shown_taste(world, product)
    siblings, first = 0, row - row % per_store
    for other in range(first, first + per_store):
        siblings += (other != row) & (slots[other].category == item.category)
    view.siblings = siblings / 8


@kernel
def offer_products(world: YearWorld, actor: int, due: bool) -> None:
    store_slots, slots = store_slots_of(world, actor), slots_of(world, actor)
    per_store = world.rules.slots
    count = len(slots) * CANDIDATES
    views = span(world.candidate_views, (actor - 1) * count, count)
    wipe(views)
    for row in range(len(slots)):
        store, held = store_slots[row // per_store].store, slots[row].product
        open_head(world, actor, Head.PRODUCT, row, False)
        for choice in range(CANDIDATES if store and (due or held == 0) else 0):
            product = candidate(world, store, row % per_store, choice, held)
            if product:
                view = views[row * CANDIDATES + choice]
                describe_product(world, actor, row, product, view)
                view.current = product == held
                mask_of(world, actor, Head.PRODUCT, row)[1 + choice] = 1


@kernel
def _write_history(contact: Contact, good: Good, latest: bool, view: SupplierView) -> None:
    shipped = contact.shipped + either(latest, good.shipped, 0.0)
    excess = contact.excess_returns + either(latest, good.excess_returns, 0.0)
    view.orders = contact.orders / 16
    view.saving = contact.best_saving
    view.short = contact.missing / max(1.0, contact.due)
    view.returns = excess / (shipped + _PRIOR_UNITS)


@kernel
def _list_suppliers(world: YearWorld, actor: int, row: int, views: Table[SupplierView]) -> None:
    slot, mask = slots_of(world, actor)[row], mask_of(world, actor, Head.SUPPLIER, row)
    good, current = world.goods[good_in(world, actor, slot)], supplier_for(world, actor, slot)
    supplier = 0
    for place in range(SHORTLIST):
        supplier = next_supplier(world, slot, supplier)
        if supplier == 0:
            return
        contact, view = contact_of(world, actor, supplier), views[place]
        mask[1 + place] = 1
        view.present, view.current = 1.0, supplier == current
        view.heard, view.pitch, view.wants_fee = contact.heard, contact.pitch != 0, contact.gated
        if world.rules.notes:
            _write_history(contact, good, good.source == supplier, view)


@kernel
def offer_suppliers(world: YearWorld, actor: int, due: bool) -> None:
    """Cover and style are open for an empty slot too, since it may get its product this step."""
    store_slots, slots = store_slots_of(world, actor), slots_of(world, actor)
    per_store = world.rules.slots
    first = (actor - 1) * len(slots)
    if due:
        prefetch_next(world.masks, world.masks)
    for place in range(STORE_SLOTS):
        opened = due and store_slots[place].store != 0
        for row in range(place * per_store, (place + 1) * per_store):
            views = span(world.supplier_views, (first + row) * SHORTLIST, SHORTLIST)
            prefetch_next(views, world.supplier_views)
            wipe(views)
            open_head(world, actor, Head.SUPPLIER, row, False)
            open_head(world, actor, Head.COVER, row, opened)
            open_head(world, actor, Head.STYLE, row, opened)
            if due and slots[row].product:
                _list_suppliers(world, actor, row, views)
