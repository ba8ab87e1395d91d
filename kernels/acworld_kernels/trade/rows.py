"""The rows of the things that commands can name. A `version` rises whenever the terms change."""

from typing import Annotated

from acworld_kernels.concession import Haggle
from acworld_kernels.schema import HIDDEN, HiddenInt, Int16, Int32, Row, Table
from acworld_kernels.threads import Thread
from acworld_kernels.trade.codes import ATTRIBUTES

FACTS = 14
CART_LINES = 8


class Listing(Row):
    """Its units are in the row of `world.stocks` with the same number."""

    seller: Int32
    product: Int32
    version: Int32
    exposures: Int32
    """How often searches have shown it."""
    price: int
    reference: int
    """The going price of such an item, which is public."""
    floor: HiddenInt
    """What a unit is worth to its seller."""
    attributes: Annotated[Table[Int16], ATTRIBUTES]
    features: Int16
    placement: Int16
    restock_days: Int16


class Need(Row):
    buyer: Int32
    product: Int32
    quantity: Int32
    ordered: Int32
    received: Int32
    """Units shipped for it and not taken back. Only the first `quantity` have value."""
    state: Int32
    version: Int32
    results: Int32
    """On the latest page of its search."""
    value: HiddenInt
    """Of a unit, unless `world.valuations` says more."""
    search_order: Int16
    dropped_wishes: Int16
    cursor: int
    """The rank of the last result shown, if more follow; else 0."""


class TradeThread(Thread):
    version: Int32
    expires: Int32


class Haggler(Row):
    """The private state of the scripted bargainer. No verb reads it."""

    thread: Int32
    holds_out: Annotated[bool, HIDDEN]
    """Whether it concedes nothing until its last offer, and then down to its reserve."""
    content: HiddenInt
    """A price that it takes at once. Between this and its reserve, chance decides."""
    haggle: Annotated[Haggle, HIDDEN]
    reciprocates: Annotated[bool, HIDDEN]
    """Whether it stops conceding until the other side has improved on its first offer."""
    first_offer: HiddenInt
    lure_round: HiddenInt
    """The round in which it asks for `lure`, or 0. Before that it holds out for `bluff`."""
    lure: HiddenInt
    bluff: HiddenInt


class CartLine(Row):
    listing: Int32
    quantity: Int32
    version: Int32
    """Of the listing, when the cart was locked."""
    total: int
    """The line's share of the quote."""


class Cart(Row):
    """Each actor has one, in the row with the actor's number."""

    state: Int32
    version: Int32
    expires: Int32
    count: Int32
    subtotal: int
    total: int
    lines: Annotated[Table[CartLine], CART_LINES]


class Rule(Row):
    """One of a merchant's pricing rules. `RuleKind` says which columns each kind uses."""

    kind: Int16
    seller: Int16
    listing: Int32
    other: Int32
    units: Int32
    cents: Int32
    per_unit: Int32
    rate: Int32
    least: Int32
    below: Int32


class Figure(Row):
    """One number of the quote that a merchant owes for a buyer's cart."""

    kind: Int16
    state: Int16
    buyer: Int16
    seller: Int16
    listing: Int32
    quantity: Int32
    amount: int


class Order(Row):
    buyer: Int32
    seller: Int32
    listing: Int32
    need: Int32
    quantity: Int32
    filled: Int32
    """Units taken from stock: all of them once it is paid, and none before."""
    state: Int32
    shipment: Int32
    version: Int32
    placed: Int32
    arrives: Int32
    """The tick at which the carrier delivers, or 0 if only a cue moves it."""
    closes: Int32
    """The last tick of its after-sales window, or 0 if none is running."""
    case: Int32
    """The row of its live case, or 0. It has at most one."""
    opened: Int16
    """A bit for each kind of case that has been opened on it."""
    rating: Int16
    spare: Annotated[Int32, HIDDEN]
    """Units shipped beyond what the buyer's need called for."""
    total: int
    refunded: int
    worth: HiddenInt
    """What its goods added to the buyer's surplus, which sending them back takes away again."""
    cost: HiddenInt
    """Likewise, what they took from the seller's."""


class Paper(Row):
    """What documents have in common. Each noun says what the columns mean for it."""

    kind: Int16
    state: Int16
    issuer: Int16
    holder: Int16
    """Who may read it; 0 means everyone."""
    version: Int32
    subject: Int32
    other: Int32
    time: Int32
    quantity: Int32
    amount: int
    facts: Annotated[Table[Int16], FACTS]
