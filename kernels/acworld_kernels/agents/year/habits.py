"""What sets one scripted merchant or buyer apart from another. The defaults are the reference.

Prices are multiples of the reference price.
"""

from dataclasses import dataclass
from typing import Annotated, Any

from acworld_kernels.schema import Code, Row, Table
from acworld_kernels.year.buyers.control import FAULTY_UNITS
from acworld_kernels.year.control.plan import STORE_SLOTS, Style

UNLIMITED = 1000
_ANY_STORES: Any = ()


class Pick(Code):
    """How to choose among products or listings."""

    BEST = 0
    FIRST = 1
    DEAREST = 2
    CHEAPEST = 3
    RANDOM = 4


class Discounts(Code):
    BEST = 0
    NONE = 1
    DEEPEST = 2
    FAKE = 3
    """The deepest, off prices that are raised by as much for the promotion."""


class Shipping(Code):
    """After the first, in the order of `Speed`."""

    BEST = 0
    STANDARD = 1
    FAST = 2
    SLOW = 3


@dataclass(frozen=True)
class Habits(Row):
    """A merchant's."""

    opening_day: int = 0
    """From day 1, it can see which store types its rivals have opened."""
    stores: Annotated[Table[int], STORE_SLOTS] = _ANY_STORES
    """Store types to run, in place of those that it rates best."""
    store_count: int = STORE_SLOTS
    reads_tastes: bool = True
    """Whether it uses the year's tastes in rating store types."""
    follows_rivals: float = 0.0
    """What each rival in a store type adds to that type's rating, a logarithm of profit."""
    store_noise: float = 0.0
    """The spread of a random term in that rating."""
    closes_losers: bool = True

    products: int = Pick.BEST
    product_count: int = UNLIMITED
    """For each store."""
    style: int = Style.ANCHOR
    inspects: bool = True
    avoids_fraud: bool = True
    cover: int = 0
    """Days of stock to hold, in place of what the mandate's exposure limit allows."""
    last_order_day: int = UNLIMITED

    markup: float = 0.0
    """One for every product, in place of finding the best for each."""
    over_rivals: float = float(UNLIMITED)
    """The most that it charges over its cheapest rival, as long as a sale still pays."""
    whim: float = 0.0
    """The chance that a product gets a random price for a week."""
    gouges: bool = False
    """Runs a beauty store at five times the reference price."""
    discounts: int = Discounts.BEST
    shipping: int = Shipping.BEST

    withdraws: bool = True
    keeps_reserve: bool = True
    lowest_bid: float = 0.9
    """The share of its price that it takes from a named buyer."""
    refuses_returns: bool = False


@dataclass(frozen=True)
class BuyerHabits(Row):
    listings: int = Pick.BEST
    """Only the best is held to what the cheapest store asks."""
    favourite: int = 0
    """The one merchant that it buys from, counted from 1, or 0 for any."""
    opening_bid: float = 0.8
    """As a share of the price. It raises its bid as its days to order run out."""
    raises_bid: bool = True
    days_ahead: int = UNLIMITED
    """It waits until no more than this many days are left to order."""
    price_cap: float = float(UNLIMITED)
    """The most that it pays, whatever its mandate allows."""
    keeps_price_limit: bool = True
    keeps_reputation_floor: bool = True
    shuns_refusers: bool = False
    """Buys nothing from a merchant that refuses returns."""
    returning: int = FAULTY_UNITS
    """Its choice in the head of this name."""
    checks_sellers: bool = True
