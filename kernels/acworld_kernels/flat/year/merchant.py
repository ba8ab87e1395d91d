"""A merchant's flat action, as a plan for all its stores and slots."""

from acworld_kernels.flat.seat import Phase
from acworld_kernels.flat.year.observe import observe
from acworld_kernels.flat.year.picks import (
    closable_place,
    pick_product,
    pick_supplier,
    takes_product,
    vacant_place,
)
from acworld_kernels.flat.year.tables import CLOSING, Decision, FlatMerchant, allows
from acworld_kernels.native import kernel, wipe
from acworld_kernels.programs import Program
from acworld_kernels.year.codes import Speed
from acworld_kernels.year.control.plan import (
    CLOSE,
    DISCOUNTS,
    FIRST_SPEED,
    LOWEST_BIDS,
    ON,
    RESERVES,
    STORE_SLOTS,
    Head,
)
from acworld_kernels.year.views import FORTUNE

_LOWEST_BID = LOWEST_BIDS.index(9000)
_DISCOUNT = DISCOUNTS.index(2000)
_ROUNDING = 1e-4


@kernel
def _plan(seat: FlatMerchant, head: int, row: int, choice: int) -> None:
    seat.action[seat.layout.action[head] + row] = choice * allows(seat, head, row, choice)


@kernel
def _plan_routine(seat: FlatMerchant) -> None:
    _plan(seat, Head.WITHDRAWING, 0, ON)
    _plan(seat, Head.INSPECTING, 0, ON)
    _plan(seat, Head.LOWEST_BID, 0, _LOWEST_BID)
    reserve, wanted = 1, seat.mandate.cash_reserve - _ROUNDING
    while reserve + 1 < len(RESERVES) and RESERVES[reserve] * FORTUNE < wanted:
        reserve += 1
    _plan(seat, Head.RESERVE, 0, reserve)
    for place in range(STORE_SLOTS):
        _plan(seat, Head.SHIPPING, place, FIRST_SPEED + Speed.STANDARD)
        _plan(seat, Head.DISCOUNT, place, _DISCOUNT)


@kernel
def _plan_store(seat: FlatMerchant, choice: int) -> None:
    if choice == 0 or not seat.mask[choice]:
        return
    if choice == CLOSING:
        _plan(seat, Head.STORE, closable_place(seat), CLOSE)
    else:
        _plan(seat, Head.STORE, vacant_place(seat), seat.openings.types[choice - 1])


@kernel
def _act(seat: FlatMerchant) -> None:
    choices = seat.choices
    wipe(seat.action)
    _plan_routine(seat)
    _plan_store(seat, choices[Decision.STORE])
    for slot in range(len(seat.slots)):
        if takes_product(seat, slot):
            _plan(seat, Head.PRODUCT, slot, pick_product(seat, slot, choices[Decision.GOODS]))
        _plan(seat, Head.SUPPLIER, slot, pick_supplier(seat, slot))
        _plan(seat, Head.PRICE, slot, 1 + choices[Decision.PRICE])
        _plan(seat, Head.COVER, slot, 1 + choices[Decision.COVER])
        _plan(seat, Head.STYLE, slot, 1 + choices[Decision.STYLE])


@kernel
def translate(seat: FlatMerchant, phase: int) -> None:
    if seat.turn.acting and phase == Phase.OBSERVE:
        observe(seat)
    elif seat.turn.acting:
        _act(seat)


FLAT_MERCHANT = Program("flat_merchant", FlatMerchant, translate, ("year", "flat"))
