"""The store, product or supplier that a merchant's flat choice stands for."""

import math

from acworld_kernels.flat.year.tables import Criterion, FlatMerchant, allows
from acworld_kernels.native import kernel, wipe
from acworld_kernels.year.control.plan import CANDIDATES, CLOSE, SHORTLIST, STORE_SLOTS, Head
from acworld_kernels.year.market import STORE_TYPES
from acworld_kernels.year.views import ProductView, SupplierView

NO_PLACE = -1
_USUAL_EXCESS_RETURNS = 0.04


@kernel
def vacant_place(seat: FlatMerchant) -> int:
    for place in range(STORE_SLOTS):
        if seat.stores[place].reputation == 0:
            return place
    return NO_PLACE


@kernel
def rank_openings(seat: FlatMerchant) -> None:
    """Sort the types that can be opened now by their appeal."""
    ranked, place, count = seat.openings.types, vacant_place(seat), 0
    wipe(ranked)
    for store in range(1, 1 + STORE_TYPES * (place != NO_PLACE)):
        if allows(seat, Head.STORE, place, store):
            rank = count
            while rank and seat.types[ranked[rank - 1] - 1].appeal < seat.types[store - 1].appeal:
                ranked[rank] = ranked[rank - 1]
                rank -= 1
            ranked[rank], count = store, count + 1


@kernel
def _merit(product: ProductView, criterion: int) -> float:
    if criterion == Criterion.APPEAL:
        return product.category_appeal + product.appeal
    if criterion == Criterion.MARGIN:
        return product.margin - product.freight
    return product.volume if criterion == Criterion.VOLUME else -product.return_rate


@kernel
def closable_place(seat: FlatMerchant) -> int:
    """That of the least profitable store, if it can be closed now."""
    slots, worst, lowest = len(seat.slots) // STORE_SLOTS, NO_PLACE, math.inf
    for place in range(STORE_SLOTS):
        if allows(seat, Head.STORE, place, CLOSE):
            profit = 0.0
            for slot in range(place * slots, (place + 1) * slots):
                profit += seat.slots[slot].profit
            if profit < lowest:
                worst, lowest = place, profit
    return worst


@kernel
def takes_product(seat: FlatMerchant, slot: int) -> bool:
    """An empty slot does, and at a review so does its store's least profitable one."""
    if not allows(seat, Head.PRODUCT, slot, 1):
        return False
    slots = len(seat.slots) // STORE_SLOTS
    worst = first = slot - slot % slots
    for other in range(first, first + slots):
        if seat.slots[other].profit < seat.slots[worst].profit:
            worst = other
    return slot == worst or not seat.slots[slot].present


@kernel
def pick_product(seat: FlatMerchant, slot: int, criterion: int) -> int:
    """A choice of the slot's product head."""
    best, highest = 0, -math.inf
    for choice in range(1, CANDIDATES + 1):
        if allows(seat, Head.PRODUCT, slot, choice):
            merit = _merit(seat.candidates[slot * CANDIDATES + choice - 1], criterion)
            if merit > highest:
                best, highest = choice, merit
    return best


@kernel
def is_suspect(supplier: SupplierView) -> bool:
    cheated = supplier.short > 0 or supplier.returns > _USUAL_EXCESS_RETURNS
    return cheated or supplier.pitch + supplier.wants_fee > 0


@kernel
def pick_supplier(seat: FlatMerchant, slot: int) -> int:
    """A choice of the slot's supplier head: the first to trust, unless the current one will do."""
    first = 0
    for place in range(SHORTLIST):
        supplier = seat.suppliers[slot * SHORTLIST + place]
        if supplier.present and not is_suspect(supplier):
            if supplier.current:
                return 0
            first = first or 1 + place
    return first
