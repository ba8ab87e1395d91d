"""A merchant's flat observation and mask. Each column is scaled to about ±1."""

from acworld_kernels.flat.seat import open_head, squashed
from acworld_kernels.flat.year.picks import (
    NO_PLACE,
    closable_place,
    is_suspect,
    pick_product,
    rank_openings,
    takes_product,
)
from acworld_kernels.flat.year.tables import (
    CLOSING,
    CRITERIA,
    DECISIONS,
    HEADS,
    OPENINGS,
    Decision,
    FlatMerchant,
    Goods,
    OwnStore,
    StoreType,
)
from acworld_kernels.native import copy, kernel, wipe
from acworld_kernels.year.control.plan import CANDIDATES, SHORTLIST, STORE_SLOTS
from acworld_kernels.year.market import DAYS
from acworld_kernels.year.views import ProductView, TypeView

_ENDING = 42 / DAYS
_USUAL_LOGARITHM, _USUAL_MARGIN = 0.6, 0.3


@kernel
def _add_product(goods: Goods, product: ProductView, share: float) -> None:
    goods.present += share
    goods.price += share * 4 * (product.price - _USUAL_LOGARITHM)
    goods.volume += share * 4 * (product.volume - _USUAL_LOGARITHM)
    goods.margin += share * 4 * (product.margin - _USUAL_MARGIN)
    goods.return_rate += share * 4 * product.return_rate
    goods.freight += share * 4 * product.freight
    goods.appeal += share * (product.category_appeal + product.appeal)


@kernel
def _describe_type(seen: TypeView, kind: StoreType) -> None:
    goods = kind.goods
    goods.present, goods.appeal = 1.0, seen.appeal
    goods.price = 4 * (seen.price - _USUAL_LOGARITHM)
    goods.volume = 4 * (seen.volume - _USUAL_LOGARITHM)
    goods.margin = 4 * (seen.margin - _USUAL_MARGIN)
    goods.return_rate, goods.freight = 4 * seen.return_rate, 4 * seen.freight
    kind.daily_cost, kind.season, kind.rivals = 4 * seen.daily_cost, seen.season - 1, seen.rivals


@kernel
def _add_slot(seat: FlatMerchant, row: int, store: OwnStore, share: float) -> None:
    slot = seat.slots[row]
    _add_product(store.goods, slot, share)
    store.markup += share * 2 * (slot.markup - 1)
    store.cost += share * slot.cost
    store.stock += share * squashed(slot.stock)
    store.inbound += share * squashed(slot.inbound)
    store.sold += share * squashed(slot.sold)
    store.pace += share * squashed(slot.pace)
    store.profit += share * squashed(4 * slot.profit)
    store.sold_out += share * (slot.stock == 0)
    store.shunned += share * slot.shunned
    store.rival_markup += share * slot.rival_markup
    for place in range(row * SHORTLIST, (row + 1) * SHORTLIST):
        supplier = seat.suppliers[place]
        store.suspects += share * supplier.current * is_suspect(supplier)


@kernel
def _describe_store(seat: FlatMerchant, place: int) -> None:
    seen, store = seat.stores[place], seat.features.stores[place]
    slots = len(seat.slots) // STORE_SLOTS
    store.reputation = seen.reputation
    store.season, store.next_season = seen.season - 1, seen.next_season - 1
    store.event_demand, store.event_delay = seen.event_demand - 1, seen.event_delay
    for row in range(place * slots, (place + 1) * slots):
        if seat.slots[row].present:
            _add_slot(seat, row, store, 1 / slots)


@kernel
def _describe_picks(seat: FlatMerchant) -> bool:
    """Returns whether any slot can take a product."""
    choosing = 0
    for slot in range(len(seat.slots)):
        choosing += takes_product(seat, slot)
    for slot in range(len(seat.slots) if choosing else 0):
        for criterion in range(CRITERIA * takes_product(seat, slot)):
            choice = pick_product(seat, slot, criterion)
            if choice:
                product = seat.candidates[slot * CANDIDATES + choice - 1]
                _add_product(seat.features.picks[criterion], product, 1 / choosing)
    return choosing > 0


@kernel
def _describe_shop(seat: FlatMerchant) -> None:
    status, features = seat.status, seat.features
    copy(features.mandate, seat.mandate)
    features.mandate.exposure_limit = squashed(seat.mandate.exposure_limit)
    features.selling, features.day = 1.0, 2 * status.day - 1
    features.ending = max(0.0, 1 - status.days_left / _ENDING)
    features.promotion, features.promotion_lift = 1 - status.until_promotion, status.promotion_lift
    features.overdrawn, features.rivals = status.overdrawn, status.rivals
    features.money[0] = squashed(status.bank + status.wallet)
    features.money[1] = squashed(status.escrow + status.unshipped)
    features.money[2], features.money[3] = squashed(status.stock), squashed(status.sales)


@kernel
def observe(seat: FlatMerchant) -> None:
    wipe(seat.features)
    _describe_shop(seat)
    rank_openings(seat)
    seat.mask[0], seat.mask[CLOSING], trading = 1, closable_place(seat) != NO_PLACE, False
    for rank in range(OPENINGS):
        store = seat.openings.types[rank]
        seat.mask[1 + rank] = store != 0
        if store:
            _describe_type(seat.types[store - 1], seat.features.types[rank])
    for place in range(STORE_SLOTS):
        if seat.stores[place].reputation:
            trading = True
            _describe_store(seat, place)
    start, choosing = HEADS[Decision.STORE], _describe_picks(seat)
    for head in range(Decision.GOODS, DECISIONS):
        opened = choosing if head == Decision.GOODS else trading
        start = open_head(seat.mask, start, HEADS[head], opened)
