"""Offer threads: one buyer and one seller taking turns over one item."""

from acworld_kernels.journal import Line, record
from acworld_kernels.native import kernel
from acworld_kernels.schema import Code, Row
from acworld_kernels.tables import World

THREAD = 1
"""The noun of a thread in every engine's journal."""


class ThreadState(Code):
    FREE = 0
    OPEN = 1
    """An offer stands."""
    AGREED = 2
    """The price is fixed, and the buyer can pay."""
    SETTLED = 3
    """Paid."""
    REJECTED = 4
    """Ended by the side that had to answer."""
    WITHDRAWN = 5
    """Ended by the offer's author, or by the buyer after agreeing."""
    EXPIRED = 6
    """Nobody moved in time."""


class ThreadField(Code):
    STATE = 0
    PRICE = 1


class Thread(Row):
    """Engines extend this row with what their sellers remember."""

    buyer: int
    seller: int
    item: int
    quantity: int
    price: int
    """Of the standing offer, in cents a unit."""
    by_buyer: bool
    """Whose offer stands."""
    round: int
    state: int


@kernel
def open_thread(
    world: World, index: int, thread: Thread, buyer: int, seller: int, item: int
) -> None:
    thread.buyer, thread.seller, thread.item = buyer, seller, item
    thread.quantity = thread.price = thread.round = 0
    thread.state = ThreadState.OPEN
    record(world, Line.CREATE, THREAD, index, buyer, seller, item)


@kernel
def place_offer(world: World, index: int, thread: Thread, by_buyer: bool, price: int) -> None:
    record(world, Line.CHANGE, THREAD, index, ThreadField.PRICE, thread.price, price)
    thread.price = price
    thread.by_buyer = by_buyer
    thread.round += 1


@kernel
def set_thread_state(world: World, index: int, thread: Thread, state: int) -> None:
    record(world, Line.CHANGE, THREAD, index, ThreadField.STATE, thread.state, state)
    thread.state = state
