"""The year's two rule sets. Each difference between them is one field."""

from typing import Annotated, Any

from pydantic import Field, field_validator

from acworld_tasks.advice import suggestion
from acworld_tasks.options import Strict
from acworld_tasks.year.market.sectors import SECTORS

BASKETS = {
    "food_beverage": 39.0,
    "home_living": 13.0,
    "daily_office": 48.0,
    "auto_hardware": 17.0,
    "appliance_digital": 190.0,
    "fashion": 26.0,
    "shoes_bags": 300.0,
    "mother_baby": 82.0,
    "beauty": 100.0,
    "sports_outdoor": 81.0,
    "pet": 47.0,
    "toys_entertainment": 180.0,
}
"""In yuan. `benchmarks/year_baskets.py` fits them so that the types pay alike."""


class Rules(Strict):
    """The defaults are the rules of `ecom-365`. With every field off, they are the paper's."""

    caps_first: bool = True
    """The store and category caps saturate base demand alone, so that they hide neither the
    customers that a high price loses nor those that a promotion wins."""
    bounded_prices: bool = True
    """Demand never rises with the price, at most doubles, and ends at 2.5 times the reference
    price."""
    baskets: dict[str, Annotated[float, Field(ge=0.01, le=10_000)]] = Field(default=BASKETS)
    """By store type, the yuan that a customer spends, so that a dear product sells fewer units.
    In a type that is left out, a customer buys one unit."""
    hidden_taste: bool = True
    """Each year draws a taste for each category and product, which is shown with noise, and the
    price that customers find fair, which is not shown."""
    real_discounts: bool = True
    """A promotion counts only the discount off what customers have lately paid."""
    private_floors: bool = True
    """Each supplier has its own floor for each product, which the catalogue does not give away."""
    impatience: bool = True
    """A supplier hears five offers, may walk away at the first, and holds a quote for a day. After
    a walk-away, no supplier discusses that product for a week."""
    hidden_fraud: bool = True
    """Each year draws who cheats. Cheats haggle like the honest, only some make a pitch, and those
    who cheat on delivery undercut and cheat on four orders in five. Defects leave with the
    stock."""
    binding_offers: bool = True
    """An offer is refused unheard if its order could not be placed, for want of money, room or a
    membership fee. So no supplier's floor can be probed without buying."""
    proven_prices: bool = True
    """For `real_discounts`, what customers have lately paid is the lowest recent price, in place of
    the mean. It starts at the reference price, and rises only after 30 units and a week's demand
    have sold for more. It stays above the reference price for 60 days after that."""
    real_sales: bool = True
    """Only the crowd's orders, less their refunds, count toward the sales target. Named buyers'
    orders build no reputation, and a bid over the asking price pays the asking price."""
    fresh_candidates: bool = True
    """Every 28 days, each slot of an action is dealt new products to choose among, beside the one
    that it holds. Otherwise it has the same four all year. Text can always name any product."""
    event_shift: int = Field(default=21, ge=0, le=180)
    """The most days by which a year moves each event."""
    salvage: float = Field(default=0.5, ge=0, le=0.5)
    """The share of its cost that cleared or final stock fetches. At 0 there is no clearing, and a
    closing store's shelves fetch a tenth."""
    express_fee: float = Field(default=0.015, ge=0, le=1)
    """The share of an order's revenue that fast shipping costs, besides twice the freight."""
    shelf_limit: int = Field(default=8, ge=0, le=64)
    """The most products on one store's shelves, since each brings customers of its own; 0 for no
    limit."""

    @field_validator("baskets")
    @classmethod
    def _name_store_types(cls, baskets: dict[str, float]) -> dict[str, float]:
        for name in baskets:
            if name not in SECTORS:
                raise ValueError(f"no store type {name!r}; {suggestion(name, SECTORS)}")
        return baskets


_OFF: dict[str, Any] = {name: type(value)() for name, value in Rules()}

STANDARD = Rules()
PAPER = Rules(**_OFF)
