"""A market as plain records, which is what the generator and the loaders write."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from acworld_kernels.concession import Temper
from acworld_kernels.year.market import Curve, Fraud, Size

MAX_CATEGORIES = 1_000
MAX_PRODUCTS = 100_000
MAX_PRICE = 1_000_000_00


class ProductPlan(NamedTuple):
    id: str
    brand: str
    title: str
    size: Size
    price: int
    return_rate: float


class SupplierPlan(NamedTuple):
    name: str
    temper: Temper
    fraud: Fraud
    lifetime: int


class CategoryPlan(NamedTuple):
    name: str
    sector: str
    size: Size
    prices: tuple[int, int]
    monthly_sales: tuple[int, int]
    return_rates: tuple[float, float]
    curve: Curve
    elasticity: float
    wholesale_ratio: float
    floor_ratio: float
    raised_floor_cap: float
    """As a share of the reference price, like the two ratios."""
    products: Sequence[ProductPlan]
    suppliers: Sequence[SupplierPlan]


class EventPlan(NamedTuple):
    name: str
    first_day: int
    days: int
    demand: Mapping[str, float]
    """By store type. One that is absent has a factor of 1."""
    delay: Mapping[str, float]


class PromotionPlan(NamedTuple):
    name: str
    windows: Sequence[tuple[int, int]]
    """The first and last day of each."""
    multiplier: float
    boost: float
