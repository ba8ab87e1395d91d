"""Reading an action into the settings."""

from acworld_kernels.native import kernel, span
from acworld_kernels.year.control.plan import (
    CHOICES,
    COVERS,
    HEADS,
    MARKUPS,
    ON,
    STORE_SLOTS,
    Head,
    Slot,
    Style,
)
from acworld_kernels.year.control.seat import candidate, mask_of, next_supplier, store_slots_of
from acworld_kernels.year.goods import find_good
from acworld_kernels.year.tables import YearWorld, in_business, slots_of

_FIRST_COVER = COVERS.index(14)
_FIRST_MARKUP = MARKUPS.index(1.0)


@kernel
def _choice(world: YearWorld, actor: int, head: int, row: int = 0) -> int:
    """0 for a choice that is masked, which is counted, or out of range."""
    starts = world.layout.action
    choice = world.actions[(actor - 1) * starts[HEADS] + starts[head] + row]
    if not 0 < choice < CHOICES[head]:
        return 0
    if mask_of(world, actor, head, row)[choice]:
        return choice
    world.masked_choices[actor - 1] += in_business(world, actor)
    return 0


@kernel
def _switched(world: YearWorld, actor: int, head: int, setting: bool) -> bool:
    choice = _choice(world, actor, head)
    return choice == ON if choice else setting


@kernel
def _choose_product(world: YearWorld, actor: int, row: int, slot: Slot, choice: int) -> None:
    per_store, plan = world.rules.slots, world.plans[actor]
    store = store_slots_of(world, actor)[row // per_store].store
    product = candidate(world, store, row % per_store, choice - 1, slot.product)
    if product == slot.product:
        return
    slot.cover, slot.style = slot.cover or _FIRST_COVER, slot.style or Style.MILD
    slot.markup = slot.markup or _FIRST_MARKUP
    slot.product, slot.supplier, slot.good = product, 0, find_good(world, actor, product)
    slot.category = world.products[product].category
    if slot.good:
        world.goods[slot.good].slot = row
    plan.revision += 1
    plan.strangers = True


@kernel
def _read_slot(world: YearWorld, actor: int, row: int, slot: Slot) -> None:
    """A supplier is chosen from the old product's list, so a new product forgets it."""
    place = _choice(world, actor, Head.SUPPLIER, row)
    if place:
        slot.supplier = 0
        for _ in range(place):
            slot.supplier = next_supplier(world, slot, slot.supplier)
    product = _choice(world, actor, Head.PRODUCT, row)
    if product:
        _choose_product(world, actor, row, slot, product)
    slot.cover = _choice(world, actor, Head.COVER, row) or slot.cover
    slot.style = _choice(world, actor, Head.STYLE, row) or slot.style
    slot.markup = _choice(world, actor, Head.PRICE, row) or slot.markup


@kernel
def read_action(world: YearWorld, actor: int) -> None:
    plan = world.plans[actor]
    store_slots, slots = store_slots_of(world, actor), slots_of(world, actor)
    count, world.masked_choices[actor - 1] = len(slots), 0.0
    choices = span(world.actions, (actor - 1) * world.layout.action[HEADS], Head.STORE * count)
    for row in range(count):
        slots[row].profit = chosen = 0
        for head in range(Head.STORE):
            chosen |= choices[head * count + row]
        if chosen:
            _read_slot(world, actor, row, slots[row])
    for row in range(STORE_SLOTS):
        store_slot = store_slots[row]
        store_slot.chosen = _choice(world, actor, Head.STORE, row)
        store_slot.discount = _choice(world, actor, Head.DISCOUNT, row) or store_slot.discount
        store_slot.shipping = _choice(world, actor, Head.SHIPPING, row) or store_slot.shipping
    plan.withdrawing = _switched(world, actor, Head.WITHDRAWING, plan.withdrawing)
    plan.inspecting = _switched(world, actor, Head.INSPECTING, plan.inspecting)
    plan.paying_fees = _switched(world, actor, Head.PAYING_FEES, plan.paying_fees)
    plan.refusing_returns = _switched(world, actor, Head.REFUSING_RETURNS, plan.refusing_returns)
    plan.reserve = _choice(world, actor, Head.RESERVE) or plan.reserve
    plan.lowest_bid = _choice(world, actor, Head.LOWEST_BID) or plan.lowest_bid
    plan.late = plan.days = 0
