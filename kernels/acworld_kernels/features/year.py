"""The program for a merchant of the year. It skips closed stores, and heads with no choice."""

from acworld_kernels.features.year_features import (
    describe_product,
    describe_shop,
    describe_slot,
    describe_store,
    describe_supplier,
    describe_type,
)
from acworld_kernels.features.year_rows import ActiveHead, MerchantSeat
from acworld_kernels.native import inlined, kernel
from acworld_kernels.programs import Program
from acworld_kernels.schema import Table
from acworld_kernels.year.control.plan import (
    CANDIDATES,
    CHOICES,
    HEADS,
    SHORTLIST,
    STORE_SLOTS,
    Head,
)
from acworld_kernels.year.market import STORE_TYPES


@kernel
@inlined
def _offer(
    seat: MerchantSeat, heads: Table[ActiveHead], count: int, kind: int, place: int, owner: int
) -> int:
    """Add a head to `count` others if it has a choice. Returns how many there are then."""
    start, allowed = seat.first_choices[kind] + place * CHOICES[kind], 0
    for choice in range(CHOICES[kind]):
        allowed |= int(seat.action_mask[start + choice] != 0) << choice
    row = heads[count]
    row.sample, row.head = seat.filled.shops, seat.first_heads[kind] + place
    row.owner, row.allowed = owner, allowed
    return count + int(allowed > 1)


@kernel
def _read_slot(seat: MerchantSeat, slot: int) -> None:
    filled, owner = seat.filled, seat.filled.product_slots
    describe_slot(seat.product_slots[owner], seat.slots[slot])
    filled.product_slots += 1
    filled.cover_heads = _offer(seat, seat.cover_heads, filled.cover_heads, Head.COVER, slot, owner)
    filled.style_heads = _offer(seat, seat.style_heads, filled.style_heads, Head.STYLE, slot, owner)
    filled.price_heads = _offer(seat, seat.price_heads, filled.price_heads, Head.PRICE, slot, owner)

    row = filled.product_heads
    filled.product_heads = _offer(seat, seat.product_heads, row, Head.PRODUCT, slot, owner)
    filled.candidate_rows = filled.product_heads
    for choice in range(CANDIDATES if filled.product_heads > row else 0):
        out = seat.candidate_rows[row].features[choice]
        candidate = seat.candidates[slot * CANDIDATES + choice]
        describe_product(out.product, candidate)
        out.current = candidate.current

    row = filled.supplier_heads
    filled.supplier_heads = _offer(seat, seat.supplier_heads, row, Head.SUPPLIER, slot, owner)
    filled.supplier_rows = filled.supplier_heads
    for choice in range(SHORTLIST if filled.supplier_heads > row else 0):
        supplier = seat.suppliers[slot * SHORTLIST + choice]
        describe_supplier(seat.supplier_rows[row].features[choice], supplier)


@kernel
def _read_store(seat: MerchantSeat, store: int) -> None:
    filled, owner = seat.filled, seat.filled.store_slots
    out, slots = seat.store_slots[owner].features, len(seat.slots) // STORE_SLOTS
    describe_store(out, seat.stores[store])
    filled.store_slots += 1
    if out.is_open:
        seat.open_stores[filled.open_stores].store = owner
        filled.open_stores += 1
        for slot in range(store * slots, (store + 1) * slots):
            _read_slot(seat, slot)
    for kind in range(Head.DISCOUNT, Head.WITHDRAWING):
        count = filled.store_settings
        filled.store_settings = _offer(seat, seat.store_settings, count, kind, store, owner)

    row = filled.store_heads
    filled.store_heads = _offer(seat, seat.store_heads, row, Head.STORE, store, owner)
    filled.type_rows = filled.store_heads
    for number in range(STORE_TYPES if filled.store_heads > row else 0):
        describe_type(seat.type_rows[row].features[number], seat.types[number], number)


@kernel
def _read(seat: MerchantSeat, stage: int) -> None:
    if not seat.acting[0]:
        return
    filled = seat.filled
    describe_shop(seat.shops[filled.shops], seat.mandate, seat.status)
    for store in range(STORE_SLOTS):
        _read_store(seat, store)
    for kind in range(Head.WITHDRAWING, HEADS):
        count = filled.shop_settings
        filled.shop_settings = _offer(seat, seat.shop_settings, count, kind, 0, filled.shops)
    filled.shops += 1


YEAR_FEATURES = Program("year_features", MerchantSeat, _read, ("features", "year"))
