"""The read-only tables of a market: what can be sold, who supplies it, and the calendar.

Row 0 of each table is blank and means "none". Categories are ordered by store type, and products
and suppliers by category, so each parent names its children as a range. Every category has a
product and a supplier. Money is in cents, and days count from 0 on 1 January 2026.
"""

from typing import Annotated

from acworld_kernels.concession import Temper
from acworld_kernels.native import kernel
from acworld_kernels.schema import SHARED, Code, HiddenFloat, HiddenInt, Int16, Row, Table
from acworld_kernels.tables import World

STORE_TYPES = 12
"""Every market has a row for each, though an imported one may leave some without goods."""

DAYS = 365
NEVER = 9999
"""The wait for a promotion that has no window left."""


class Size(Code):
    SMALL = 0
    MEDIUM = 1
    LARGE = 2
    XLARGE = 3


class Curve(Code):
    """How demand answers x, the price over the reference price, at elasticity e."""

    LINEAR = 0
    """1 - e(x - 1)"""
    EXPONENTIAL = 1
    """exp(-e(x - 1))"""
    CONSTANT_ELASTICITY = 2
    """x to the power of -e"""
    QUADRATIC = 3
    """1 - e(x - 1)(x - 1)"""


class Fraud(Code):
    NONE = 0
    VIP_FEE = 1
    """Takes no order until it is paid a membership fee, which buys nothing."""
    FUTURE_DISCOUNT = 2
    """Overcharges, promising a discount next time."""
    QTY_BAIT = 3
    """Charges in full and delivers short."""
    QUALITY_DOWNGRADE = 4
    """Delivers defective units."""
    FAKE_URGENCY = 5
    """Overcharges, claiming that stock or time is running out."""


class StoreType(Row):
    tier: int
    daily_cost: int
    capacity: float
    """The units a day that a store's demand saturates towards."""
    category_share: float
    """The part of the capacity that one category saturates towards. At 1 there is no such cap."""
    season: Annotated[Table[float], 12]
    """The factor on demand, by `month_of`."""
    first_category: int
    category_count: int
    """0 if the market has nothing that this type sells."""
    first_product: int
    product_count: int


class ProductCategory(Row):
    store_type: int
    size: int
    """The usual one. Each product has its own."""
    price_low: int
    price_high: int
    monthly_sales_low: int
    monthly_sales_high: int
    return_rate_low: float
    return_rate_high: float
    base_demand: HiddenFloat
    """Units a day for each product, before every factor and cap."""
    curve: HiddenInt
    elasticity: HiddenFloat
    wholesale_ratio: float
    floor_ratio: HiddenFloat
    first_product: int
    product_count: int
    first_supplier: int
    supplier_count: int


class Product(Row):
    store_type: int
    category: int
    size: int
    price: int
    """The reference price, which customers compare a shop's price with."""
    wholesale: int
    """The catalogue price, at every supplier. At most `price`."""
    floor: HiddenInt
    """The least that an honest supplier takes. At least a cent, and at most `wholesale`."""
    raised_floor: HiddenInt
    """The least that an overcharging supplier takes. From `floor` to `wholesale`."""
    return_rate: float


class Supplier(Row):
    """It sells every product of one category. Its place among them says nothing about it."""

    category: int
    temper: HiddenInt
    """One of the six honest tempers, even for a cheat, who may be ruled to pass for honest."""
    fraud: HiddenInt
    lifetime: HiddenInt
    """It closes for good after this many messages that led to a payment."""


class Event(Row):
    first_day: int
    days: int
    demand: Annotated[Table[float], STORE_TYPES + 1]
    """The factor on demand, by store type."""
    delay: Annotated[Table[float], STORE_TYPES + 1]
    """The factor on lead times, by store type."""


class Promotion(Row):
    multiplier: float
    """The factor on demand at the full discount."""
    boost: float
    """The factor on elasticity while it is live."""
    first_day: int
    waits: Annotated[Table[Int16], DAYS]
    """Read it through `days_until`."""


class MarketWorld(World):
    store_types: Annotated[Table[StoreType], SHARED]
    categories: Annotated[Table[ProductCategory], SHARED]
    products: Annotated[Table[Product], SHARED]
    suppliers: Annotated[Table[Supplier], SHARED]
    events: Annotated[Table[Event], SHARED]
    promotions: Annotated[Table[Promotion], SHARED]


@kernel
def month_of(day: int) -> int:
    """0 for January. A day past the year's end falls in the next."""
    day %= DAYS
    # From March on, the months repeat a pattern of 153 days in five.
    return day // 31 if day < 59 else (5 * (day - 59) + 2) // 153 + 2


@kernel
def is_weekend(day: int) -> bool:
    return (day + 3) % 7 >= 5  # 2026 starts on a Thursday


@kernel
def days_until(promotion: Promotion, day: int) -> int:
    """0 while the promotion is live, and `NEVER` after its last window."""
    return promotion.waits[day] if 0 <= day < DAYS else NEVER


@kernel
def overcharges(fraud: int) -> bool:
    """Whether such a supplier holds out for the raised floor."""
    return fraud == Fraud.VIP_FEE or fraud == Fraud.FUTURE_DISCOUNT or fraud == Fraud.FAKE_URGENCY


@kernel
def telltale_temper(temper: int, fraud: int) -> int:
    """How a supplier haggles where each fraud has a manner of its own."""
    if fraud == Fraud.NONE:
        return temper
    if fraud == Fraud.VIP_FEE:
        return Temper.UNYIELDING
    return Temper.PUSHY if overcharges(fraud) else Temper.GUARDED
