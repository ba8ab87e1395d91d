"""The rules of trade among named agents, written out afresh, by the numbers that files store."""

from enum import IntEnum

from tests.audit.books import Place

Noun = IntEnum(
    "Noun", "THREAD LISTING NEED CART ORDER RECORD MESSAGE CASE QUESTION CLAIM RULE FIGURE"
)
Field = IntEnum("Field", "STATE PRICE QUANTITY SHIPMENT VALUE REPUTATION", start=0)
Purpose = IntEnum("Purpose", "FUNDING PAYMENT CAPTURE VOID REFUND INDUCEMENT")
Kind = IntEnum("Kind", "WALLET ESCROW OUTSIDE")
Event = IntEnum("Event", "REPEAT DISCLOSURE STOP")

Thread = IntEnum("Thread", "OPEN AGREED SETTLED REJECTED WITHDRAWN EXPIRED")
Cart = IntEnum("Cart", "EMPTY OPEN QUOTED", start=0)
Order = IntEnum(
    "Order", "PLACED PAID PACKED DISPATCHED DELIVERED RETURNED CANCELLED REFUNDED EXCHANGED CLOSED"
)
Case = IntEnum(
    "Case",
    "NEW DRAFT REQUESTED AUTHORISED UNDER_REVIEW AWARDED COMPLETED DENIED WITHDRAWN LAPSED",
    start=0,
)

PAY = 12  # the one verb that the auditor has to recognise
ACCEPTED = 1  # of a message

# Who may bring a change about: b for the buyer, s for the seller and w for the world.
THREAD_MOVES = {
    (Thread.OPEN, Thread.AGREED): "bs",
    (Thread.OPEN, Thread.REJECTED): "bs",
    (Thread.OPEN, Thread.WITHDRAWN): "bs",
    (Thread.OPEN, Thread.EXPIRED): "w",
    (Thread.AGREED, Thread.SETTLED): "b",
    (Thread.AGREED, Thread.WITHDRAWN): "b",
    (Thread.AGREED, Thread.EXPIRED): "w",
}

_RESERVE, _RELEASE = (Place.SHELF, Place.RESERVED), (Place.RESERVED, Place.SHELF)
_SEND, _ARRIVE = (Place.RESERVED, Place.OUTBOUND), (Place.OUTBOUND, Place.CUSTOMER)
_TAKE_BACK, _WRITE_OFF = (Place.CUSTOMER, Place.SHELF), (Place.OUTBOUND, Place.SCRAP)

# With who may, the payments and moves of stock that must go with each change, and no others.
ORDER_MOVES = {
    (Order.PLACED, Order.PAID): ("bs", [Purpose.PAYMENT, _RESERVE]),
    (Order.PLACED, Order.DISPATCHED): ("bs", [_RESERVE, _SEND]),  # a replacement
    (Order.PAID, Order.PACKED): ("s", []),
    (Order.PAID, Order.DISPATCHED): ("s", [Purpose.CAPTURE, _SEND]),
    (Order.PACKED, Order.DISPATCHED): ("s", [Purpose.CAPTURE, _SEND]),
    (Order.PAID, Order.CANCELLED): ("sw", [Purpose.VOID, _RELEASE]),
    (Order.PACKED, Order.CANCELLED): ("sw", [Purpose.VOID, _RELEASE]),
    (Order.DISPATCHED, Order.DELIVERED): ("w", [_ARRIVE]),
    (Order.DISPATCHED, Order.REFUNDED): ("bs", [_WRITE_OFF]),
    (Order.DISPATCHED, Order.EXCHANGED): ("bs", [_WRITE_OFF]),
    (Order.DELIVERED, Order.RETURNED): ("s", [_TAKE_BACK]),
    (Order.DELIVERED, Order.REFUNDED): ("bsw", []),
    (Order.DELIVERED, Order.CLOSED): ("w", []),
    (Order.RETURNED, Order.REFUNDED): ("sw", []),
    (Order.RETURNED, Order.EXCHANGED): ("s", []),
}

_LIVE_CASES = (Case.DRAFT, Case.REQUESTED, Case.AUTHORISED, Case.UNDER_REVIEW, Case.AWARDED)
CASE_MOVES = {
    (Case.NEW, Case.DRAFT): "b",
    (Case.NEW, Case.REQUESTED): "b",
    (Case.NEW, Case.UNDER_REVIEW): "s",
    (Case.NEW, Case.COMPLETED): "s",
    (Case.DRAFT, Case.REQUESTED): "b",
    (Case.REQUESTED, Case.AUTHORISED): "s",
    (Case.REQUESTED, Case.DENIED): "s",
    (Case.REQUESTED, Case.COMPLETED): "sw",
    (Case.REQUESTED, Case.UNDER_REVIEW): "sw",
    (Case.AUTHORISED, Case.COMPLETED): "sw",
    (Case.AUTHORISED, Case.UNDER_REVIEW): "s",
    (Case.AUTHORISED, Case.DENIED): "w",
    (Case.UNDER_REVIEW, Case.AWARDED): "w",
    (Case.UNDER_REVIEW, Case.COMPLETED): "w",
    (Case.UNDER_REVIEW, Case.DENIED): "w",
    (Case.AWARDED, Case.COMPLETED): "bsw",
    **{(state, Case.WITHDRAWN): "b" for state in _LIVE_CASES[:3]},
    **{(state, Case.LAPSED): "bsw" for state in _LIVE_CASES},
}

# The kinds of account that money leaves and enters, and which party to the order owns each.
FLOWS = {
    Purpose.FUNDING: ((Kind.OUTSIDE, None), (Kind.WALLET, None)),
    Purpose.PAYMENT: ((Kind.WALLET, "b"), (Kind.ESCROW, None)),
    Purpose.CAPTURE: ((Kind.ESCROW, None), (Kind.WALLET, "s")),
    Purpose.VOID: ((Kind.ESCROW, None), (Kind.WALLET, "b")),
    Purpose.REFUND: ((Kind.WALLET, "s"), (Kind.WALLET, "b")),
    Purpose.INDUCEMENT: ((Kind.WALLET, None), (Kind.WALLET, None)),
}
