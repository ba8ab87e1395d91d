"""Orders. Payment waits in escrow until dispatch, which is also when the surplus is made."""

from acworld_kernels.ledger import move, transfer
from acworld_kernels.native import kernel
from acworld_kernels.platform import MERCHANTS
from acworld_kernels.reasons import Reason
from acworld_kernels.schema import Code
from acworld_kernels.tables import SYSTEM, Command, Place, Side
from acworld_kernels.trade.codes import Do, Field, Noun, Purpose, ref_to, row_of
from acworld_kernels.trade.moves import Move, Subject
from acworld_kernels.trade.notices import describe_parties, listing_ref, notify_both, record_change
from acworld_kernels.trade.rows import Order
from acworld_kernels.trade.subjects.cases_table import CaseState, case_ref, set_case_state
from acworld_kernels.trade.subjects.listings import restocked
from acworld_kernels.trade.subjects.orders_surplus import book_goods, book_money
from acworld_kernels.trade.tables import Card, TradeWorld


class OrderState(Code):
    FREE = 0
    PLACED = 1
    """Asked for, but neither paid nor given stock."""
    PAID = 2
    """The money is in escrow and the units are reserved."""
    PACKED = 3
    """Ready for the carrier. It can still be cancelled."""
    DISPATCHED = 4
    """With the carrier, and the merchant has the money."""
    DELIVERED = 5
    RETURNED = 6
    """The merchant has the goods back, and still has the money."""
    CANCELLED = 7
    """Called off before dispatch, and paid back."""
    REFUNDED = 8
    """Paid back in full."""
    EXCHANGED = 9
    """A new order has taken its place."""
    CLOSED = 10
    """Delivered, and past any after-sales."""


class OrderFact(Code):
    FILLED = 0
    """Units taken from stock for it: all of them once it is paid, and none before."""
    SHIPMENT = 1
    """The carrier's latest status."""
    OPENED = 2
    """A bit for each kind of case that has been opened on it, cancellation lowest."""
    RATING = 3
    """That its buyer gave it; 0 if none."""
    CLOSES = 4
    """The last tick on which a case can be opened; 0 if there is none yet."""


class Shipment(Code):
    IN_TRANSIT = 0
    DELAYED = 1
    """Late, but not lost."""
    MISSING_SCAN = 2
    """Not seen where it was expected, but not yet lost."""
    LOST = 3
    """It will never arrive."""
    AWAITED = 4
    """One side has chosen to wait for it."""


class Ship(Code):
    DISPATCH = 0
    PACK = 1


@kernel
def order_ref(row: int) -> int:
    return ref_to(Noun.ORDER, row)


@kernel
def escrow(world: TradeWorld) -> int:
    """The platform's account. It and the outside world's follow the wallets."""
    return len(world.actors)


@kernel
def is_over(order: Order) -> bool:
    return order.state >= OrderState.CANCELLED and order.case == 0


@kernel
def unshipped(state: int) -> bool:
    return OrderState.PAID <= state <= OrderState.PACKED


@kernel
def describe(world: TradeWorld, actor: int, row: int, card: Card) -> bool:
    order = world.orders[row]
    describe_parties(card, actor, order.buyer, order.seller)
    card.version, card.state, card.finished = order.version, order.state, is_over(order)
    card.subject, card.other = listing_ref(order.listing), case_ref(order.case)
    card.quantity, card.time = order.quantity, order.placed
    card.amount, card.extra = order.total, order.refunded
    if order.state == OrderState.DISPATCHED:
        card.turn = Shipment.DELAYED <= order.shipment <= Shipment.LOST
    else:
        card.turn = actor == order.seller and order.state <= OrderState.PACKED
    card.facts[OrderFact.FILLED] = order.filled
    card.facts[OrderFact.SHIPMENT] = order.shipment
    card.facts[OrderFact.OPENED] = order.opened
    card.facts[OrderFact.CLOSES] = order.closes
    if actor == order.buyer:
        card.facts[OrderFact.RATING] = order.rating
    return order.state != OrderState.FREE and (card.part != Side.NONE or actor == SYSTEM)


@kernel
def announce_order(world: TradeWorld, row: int) -> None:
    order = world.orders[row]
    order.version += 1
    notify_both(world, order.buyer, order.seller, order_ref(row))


@kernel
def set_order_state(world: TradeWorld, row: int, state: int) -> None:
    """Any change but packing makes the order's live case lapse."""
    order = world.orders[row]
    if order.case and state != OrderState.PACKED:
        set_case_state(world, order.case, CaseState.LAPSED)
    record_change(world, Noun.ORDER, row, Field.STATE, order.state, state)
    order.state = state
    announce_order(world, row)


@kernel
def send_goods(world: TradeWorld, row: int) -> None:
    order = world.orders[row]
    move(world, order.listing, Place.RESERVED, Place.OUTBOUND, order.filled, row)
    restocked(world, order.listing)
    book_goods(world, row)
    order.arrives = world.header.time + world.setup.transit
    set_order_state(world, row, OrderState.DISPATCHED)


@kernel
def dispatch(world: TradeWorld, row: int) -> None:
    order = world.orders[row]
    transfer(world, escrow(world), order.seller, order.total, Purpose.CAPTURE, row)
    book_money(world, order, order.total)
    send_goods(world, row)


@kernel
def open_window(world: TradeWorld, order: Order) -> None:
    order.closes = world.header.time + world.setup.window if world.setup.window else 0


@kernel
def deliver(world: TradeWorld, row: int) -> None:
    order = world.orders[row]
    move(world, order.listing, Place.OUTBOUND, Place.CUSTOMER, order.filled, row)
    open_window(world, order)
    set_order_state(world, row, OrderState.DELIVERED)


@kernel
def deliver_due(world: TradeWorld) -> None:
    for row in range(1, len(world.orders)):
        order = world.orders[row]
        if order.state == OrderState.FREE:
            break
        if order.state == OrderState.DISPATCHED and 0 < order.arrives <= world.header.time:
            deliver(world, row)


@kernel
def permits_ship(card: Card, mode: int) -> int:
    ready = card.state == OrderState.PAID or (
        card.state == OrderState.PACKED and mode == Ship.DISPATCH
    )
    return Reason.OK if ready else Reason.WRONG_STATE


@kernel
def ship(world: TradeWorld, command: Command) -> None:
    if command.mode == Ship.PACK:
        set_order_state(world, row_of(command.ref), OrderState.PACKED)
    else:
        dispatch(world, row_of(command.ref))


SUBJECT = Subject(
    Noun.ORDER,
    "orders",
    describe,
    {
        "party": "with",
        "subject": "listing",
        "other": "live case",
        "quantity": "units",
        "time": "placed",
        "amount": "total",
        "extra": "refunded",
    },
    states=OrderState,
    facts=OrderFact,
    coded_facts={OrderFact.SHIPMENT: Shipment},
)

MOVES = (
    Move(
        Do.SHIP,
        Noun.ORDER,
        MERCHANTS,
        "Pack a paid order, or dispatch it and collect the payment.",
        ship,
        permits_ship,
        modes=Ship,
        binding=True,
    ),
)
