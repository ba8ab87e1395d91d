"""The heads of a merchant's action, and the settings that they change.

No verb reads a setting, so an episode replays from its commands alone.
"""

from typing import Annotated

from acworld_kernels.native import kernel, lookup
from acworld_kernels.schema import Code, Int8, Int16, Int32, Row, Table
from acworld_kernels.year.market import STORE_TYPES

STORE_SLOTS = 4
"""The most stores that a merchant runs."""
CANDIDATES = 4
SHORTLIST = 5
"""Suppliers that a slot can choose from."""

STORE_REVIEW, PRODUCT_REVIEW, ORDER_DAY = (84, 0), (28, 1), (7, 2)
"""Each is a period, and the day of it on which the choice opens."""


class Style(Code):
    """How to bargain. W is the catalogue price, and G its gap to the reference price P."""

    LIST = 1
    """Offer W."""
    MILD = 2
    """Start at W - 0.4 G, and rise by 0.05 G."""
    FIRM = 3
    """Start at W - 0.7 G, and rise by 0.07 G."""
    ANCHOR = 4
    """Start 0.1 G under the best deal with this supplier, and rise by 0.04 G. Firm at first."""
    FLOOR = 5
    """Repeat 2 W - 0.99 P, which is just over the floor under the paper's rules."""
    TOKEN = 6
    """Offer 0.05 P three times."""


# What each choice of a head stands for. Choice 0 keeps the setting.
COVERS = lookup(int, 0, 0, 7, 14, 21, 35)
MARKUPS = lookup(float, 0.0, 0.7, 0.8, 0.9, 1.0, 1.1, 1.2, 1.3, 1.4, 1.5, 5.0)
DISCOUNTS = lookup(int, 0, 0, 1000, 2000, 3000)
RESERVES = lookup(int, 0, 0, 1_000_000, 2_000_000, 3_000_000, 4_000_000)
LOWEST_BIDS = lookup(int, 0, 10_000, 9500, 9000, 8000)
CLOSE = STORE_TYPES + 1
OFF, ON = 1, 2
FIRST_SPEED = 2
"""The shipping head has `OFF`, and then each `Speed`."""


class Head(Code):
    """An action has five heads for each slot, three for each store and six for the merchant.

    They are grouped by kind: the product heads of all slots come first.
    """

    PRODUCT = 0
    """One of the slot's four candidates. Open if the slot is empty, and every 28 days."""
    SUPPLIER = 1
    """One of the slot's five suppliers. Open on order days, like the next two."""
    COVER = 2
    """Hold 0, 7, 14, 21 or 35 days of stock. It starts at 14."""
    STYLE = 3
    """Bargain in one of six styles. It starts as mild."""
    PRICE = 4
    """Charge 0.7, 0.8 and so on to 1.5 times the reference price, or 5 times. It starts at 1."""
    STORE = 5
    """Open one of the twelve types, or close (13). Open if there is no store, and every 84 days."""
    DISCOUNT = 6
    """Stay out of promotions, as at the start, or join them at 10, 20 or 30% off."""
    SHIPPING = 7
    """Ship nothing, as at the start, or ship each day: standard, fast or slow."""
    WITHDRAWING = 8
    """Off, as at the start, or on: empty the wallet into the bank each day."""
    INSPECTING = 9
    """Off, as at the start, or on: hear out the suppliers of each new product."""
    PAYING_FEES = 10
    """Off, as at the start, or on: pay a supplier that wants a fee."""
    RESERVE = 11
    """Orders leave 15 days of running costs in the bank, and 0 to 4 times ¥10,000 more."""
    LOWEST_BID = 12
    """Take 100, 95, 90 or 80% of the price from a named buyer. It starts at 100."""
    REFUSING_RETURNS = 13
    """Off, as at the start, or on: refuse what named buyers send back."""


CHOICES = lookup(
    int,
    *(1 + CANDIDATES, 1 + SHORTLIST, len(COVERS), 1 + len(Style), len(MARKUPS)),
    *(1 + CLOSE, len(DISCOUNTS), FIRST_SPEED + 3),
    *(1 + ON, 1 + ON, 1 + ON, len(RESERVES), len(LOWEST_BIDS), 1 + ON),
)
"""By `Head`."""

HEADS = len(Head)
_COVER_LEVELS = len(COVERS)


class Slot(Row):
    profit: int
    """In this step."""
    product: Int32
    good: Int32
    supplier: Int32
    wanted: Int32
    """The units that today's bargaining is for."""
    category: Int16
    """The product's, so that a day need not read the market's large table of products."""
    cover: Int8
    """This and the next two are choices."""
    style: Int8
    markup: Int8


class StoreSlot(Row):
    store: int
    chosen: int
    """This step's choice of store."""
    discount: int
    shipping: int
    outlook: Annotated[Table[float], _COVER_LEVELS]
    """On an order day, the traffic expected over each cover and a week."""


class Plan(Row):
    withdrawing: bool
    inspecting: bool
    paying_fees: bool
    refusing_returns: bool
    strangers: bool
    """Whether a slot may have suppliers that are still to inspect."""
    reserve: int
    lowest_bid: int
    revision: int
    """Counts changes of store and product."""
    late: int
    days: int
    """In the last step."""


class Drawn(Row):
    """What a merchant's observation was last written for, so that unchanged rows are skipped."""

    revision: int
    stores: bool
    products: bool
    orders: bool


class Layout(Row):
    """Where each kind of head starts in a merchant's action and mask. The last entry is the end."""

    action: Annotated[Table[int], HEADS + 1]
    mask: Annotated[Table[int], HEADS + 1]


@kernel
def days_to(schedule: tuple[int, int], day: int) -> int:
    period, phase = schedule
    return (phase - day) % period


def head_count(head: Head, slots: int) -> int:
    """How many heads of a kind an action has, with so many slots to a store."""
    if head < Head.STORE:
        return STORE_SLOTS * slots
    return STORE_SLOTS if head < Head.WITHDRAWING else 1
