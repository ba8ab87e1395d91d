"""Finding one merchant's settings, masks and shortlists, and submitting its commands."""

from acworld_kernels.chance import between, draw
from acworld_kernels.native import inlined, kernel, span
from acworld_kernels.reasons import Reason
from acworld_kernels.schema import Int8, Table
from acworld_kernels.year.codes import Draw
from acworld_kernels.year.control.plan import (
    CANDIDATES,
    CHOICES,
    HEADS,
    PRODUCT_REVIEW,
    STORE_SLOTS,
    Slot,
    StoreSlot,
    days_to,
)
from acworld_kernels.year.goods import find_good
from acworld_kernels.year.path import submit
from acworld_kernels.year.tables import YearWorld

_KEYS_A_DAY = 64


@kernel
def store_slots_of(world: YearWorld, actor: int) -> Table[StoreSlot]:
    return span(world.store_slots, (actor - 1) * STORE_SLOTS, STORE_SLOTS)


@kernel
def mask_of(world: YearWorld, actor: int, head: int, row: int) -> Table[Int8]:
    starts = world.layout.mask
    first = (actor - 1) * starts[HEADS] + starts[head] + row * CHOICES[head]
    return span(world.masks, first, CHOICES[head])


@kernel
def is_due(world: YearWorld, schedule: tuple[int, int]) -> bool:
    """Whether the coming step holds one of the schedule's days."""
    return days_to(schedule, world.header.time) < world.rules.days_per_step


@kernel
def good_in(world: YearWorld, actor: int, slot: Slot) -> int:
    fresh = world.goods[slot.good].product == slot.product
    return slot.good if fresh else find_good(world, actor, slot.product)


@kernel
def _deal(world: YearWorld) -> int:
    """How often the candidates have been renewed, counting a review within the coming step."""
    period, phase = PRODUCT_REVIEW
    last_day = world.header.time + world.rules.days_per_step - 1
    return max(0, last_day - phase) // period if world.rules.fresh_candidates else 0


@kernel
def _dealt(world: YearWorld, store: int, turn: int, deal: int) -> int:
    """A store's categories take turns among its candidates, and each shares its products out
    among its turns. So no two turns ever get the same product, even in different deals."""
    kind, key = world.store_types[store], world.header.world_key
    offset, earlier = turn % kind.category_count, turn // kind.category_count
    row = kind.first_category + offset
    category = world.categories[row]
    if earlier >= category.product_count:
        return 0
    if deal:
        turns = (world.rules.slots * CANDIDATES - 1 - offset) // kind.category_count + 1
        earlier += turns * (deal % ((category.product_count - 1 - earlier) // turns + 1))
    start = between(draw(key, Draw.SHORTLIST, row), 0, category.product_count - 1)
    return category.first_product + (start + earlier) % category.product_count


@kernel
def candidate(world: YearWorld, store: int, slot: int, choice: int, held: int) -> int:
    """A product that only this slot of this type of store is offered, or 0 if they run out.

    Every merchant is dealt the same. A `held` product that was not dealt again takes the place of
    one that was, and the places take turns so that every category comes up.
    """
    deal, first = _deal(world), slot * CANDIDATES
    if held and deal and choice == deal % CANDIDATES:
        missing = True
        for turn in range(first, first + CANDIDATES):
            missing &= _dealt(world, store, turn, deal) != held
        if missing:
            return held
    return _dealt(world, store, first + choice, deal)


@kernel
def next_supplier(world: YearWorld, slot: Slot, after: int) -> int:
    """The next in the slot's category that is in business: the first after 0, and 0 at the end."""
    category = world.categories[slot.category]
    end = category.first_supplier + category.supplier_count
    for supplier in range(max(after + 1, category.first_supplier), end):
        if world.vendors[supplier].closed_by == 0:
            return supplier
    return 0


@inlined
@kernel
def call(
    world: YearWorld,
    actor: int,
    batch: int,
    verb: int,
    ref: int = 0,
    mode: int = 0,
    aux: int = 0,
    quantity: int = 0,
    amount: int = 0,
) -> int:
    """Submit a command. Consecutive ones with the same tool and batch are charged as one call."""
    key = 1 + world.header.time * _KEYS_A_DAY + batch
    reason = submit(world, actor, verb, ref, mode, aux, quantity, amount, key)
    world.plans[actor].late += reason == Reason.DAY_OVER
    return reason
