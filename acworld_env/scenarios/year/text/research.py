"""Tools that read about the market, its products and its suppliers."""

from collections.abc import Sequence

from pydantic import Field

from acworld_env.scenarios.year.text.context import Name, Result, ToolContext, tool
from acworld_env.scenarios.year.text.names import RefusalError, yuan
from acworld_env.text.tools import Arguments
from acworld_kernels.maths import exp
from acworld_kernels.year.codes import Do
from acworld_kernels.year.demand import shown_taste
from acworld_kernels.year.economy import margin_scale, scaled_returns
from acworld_kernels.year.goods import STORAGE_RATES
from acworld_kernels.year.market import STORE_TYPES, Size, days_until
from acworld_kernels.year.shipping import FREIGHT_RATES
from acworld_kernels.year.stores import JOINING_DAYS
from acworld_kernels.year.tables import aisle_of, runs
from acworld_tasks.year.market.calendar import date_of

PAGE = 200
_TITLE = 80
SIZES = {Size.SMALL: "Small", Size.MEDIUM: "Medium", Size.LARGE: "Large", Size.XLARGE: "XLarge"}


class Scope(Arguments):
    store_type: Name = ""
    category: Name = ""


class ProductQuery(Scope):
    page: int = Field(1, ge=1, le=10**6)


class SupplierQuery(Scope):
    product_name: Name = ""
    """Part of a product's title."""


def categories_of(context: ToolContext, kind: int) -> range:
    row = context.world.store_types[kind]
    return range(row.first_category, row.first_category + row.category_count)


def _categories(context: ToolContext, scope: Scope) -> Sequence[int]:
    within = range(1, len(context.world.categories))
    if scope.store_type:
        within = categories_of(context, context.directory.types.row(scope.store_type))
    if not scope.category:
        return within
    if (row := context.directory.categories.row(scope.category)) not in within:
        raise RefusalError("category_mismatch", "That category belongs to another store type.")
    return [row]


def products_of(context: ToolContext, category: int) -> range:
    row = context.world.categories[category]
    return range(row.first_product, row.first_product + row.product_count)


def _rivals(context: ToolContext) -> list[int]:
    merchants = range(1, context.world.rules.merchants + 1)
    return [merchant for merchant in merchants if merchant != context.actor]


def _interest(context: ToolContext, taste: float) -> Result:
    return {"interest": round(100 * exp(taste))} if context.world.rules.hidden_taste else {}


def _season(context: ToolContext, kind: int) -> list[int]:
    return [round(100 * context.world.store_types[kind].season[month]) for month in range(12)]


def catalogue_margin(context: ToolContext, category: int) -> float:
    """The share of the reference price that is left after the catalogue price."""
    usual = 1 - context.world.categories[category].wholesale_ratio
    return usual * margin_scale(context.world, category)


def _return_range(context: ToolContext, category: int) -> list[float]:
    row = context.world.categories[category]
    ends = row.return_rate_low, row.return_rate_high
    return [round(scaled_returns(context.world, rate), 4) for rate in ends]


def _advantage(context: ToolContext, kind: int) -> str:
    """E-Commerce Bench's prompt sends a model to look for this. It sums up public figures."""
    if not (rows := categories_of(context, kind)):
        return "It has nothing to sell."
    margins = [100 * catalogue_margin(context, row) for row in rows]
    returns = [100 * rate for row in rows for rate in _return_range(context, row)]
    return (
        f"Margins at catalogue prices of {min(margins):.0f} to {max(margins):.0f}%, against"
        f" returns of {min(returns):.0f} to {max(returns):.0f}%."
    )


def _store_type(context: ToolContext, kind: int) -> Result:
    world, row = context.world, context.world.store_types[kind]
    result = {
        "store_type": context.market.store_type_ids[kind],
        "tier": row.tier,
        "daily_ops_cost": yuan(row.daily_cost),
        "store_advantage": _advantage(context, kind),
        "season_index": _season(context, kind),
        "categories": [context.market.category_names[row] for row in categories_of(context, kind)],
    }
    if (world.climate.demand[kind], world.climate.delay[kind]) != (1, 1):
        result["event"] = {"demand": world.climate.demand[kind], "delay": world.climate.delay[kind]}
    if rivals := _rivals(context):
        result["rival_stores"] = sum(runs(world.shops[rival], kind) for rival in rivals)
    return result


def _category(context: ToolContext, index: int) -> Result:
    row = context.world.categories[index]
    result = {
        "category": context.market.category_names[index],
        "price_range": [yuan(row.price_low), yuan(row.price_high)],
        "default_size": SIZES[Size(row.size)],
        "monthly_sales_range": [row.monthly_sales_low, row.monthly_sales_high],
        "return_rate_range": _return_range(context, index),
        "margin_at_catalogue_price": round(catalogue_margin(context, index), 3),
    } | _interest(context, context.world.tastes[index].shown)
    markups = [aisle_of(context.world, rival, index).price for rival in _rivals(context)]
    if any(markups):
        result["lowest_rival_price_over_reference"] = round(min(filter(None, markups)), 3)
    return result


def promotions(context: ToolContext) -> list[Result]:
    """The promotions that can be joined today."""
    world, market = context.world, context.market
    return [
        {
            "event_name": market.promotion_names[row],
            "periods": [list(map(date_of, window)) for window in market.promotion_windows[row]],
            "max_demand_multiplier": world.promotions[row].multiplier,
        }
        for row in range(1, len(world.promotions))
        if days_until(world.promotions[row], world.header.time) <= JOINING_DAYS
    ]


@tool(Do.SEARCH_MARKET, Scope)
def market_search(context: ToolContext, scope: Scope) -> Result:
    """Read about every store type and the coming promotions; or about one type's categories; or
    about one category."""
    categories = _categories(context, scope)
    if scope.category:
        row = context.world.categories[categories[0]]
        return _category(context, categories[0]) | {
            "store_type": context.market.store_type_ids[row.store_type],
            "season_index": _season(context, row.store_type),
            "shipping_per_unit": yuan(FREIGHT_RATES[row.size]),
            "storage_per_unit_per_day": yuan(STORAGE_RATES[row.size]),
        }
    if scope.store_type:
        described = [_category(context, index) for index in categories]
        kind = context.directory.types.row(scope.store_type)
        return _store_type(context, kind) | {"categories": described}
    kinds = [kind for kind in range(1, STORE_TYPES + 1) if categories_of(context, kind)]
    described = [_store_type(context, kind) for kind in kinds]
    return {"store_types": described, "promotions": promotions(context)}


def product_label(context: ToolContext, product: int) -> Result:
    title = context.market.product_titles[product][:_TITLE]
    return {"product_id": context.market.product_ids[product], "title": title}


def _product(context: ToolContext, index: int) -> Result:
    row = context.world.products[index]
    return product_label(context, index) | {
        "category": context.market.category_names[row.category],
        "brand": context.market.product_brands[index][:_TITLE],
        "size": SIZES[Size(row.size)],
        "reference_price": yuan(row.price),
        "return_rate": round(scaled_returns(context.world, row.return_rate), 3),
        **_interest(context, shown_taste(context.world, index)),
    }


@tool(Do.LIST_PRODUCTS, ProductQuery)
def list_products(context: ToolContext, query: ProductQuery) -> Result:
    """List the products that suppliers sell, 200 to a page."""
    rows = [
        row for category in _categories(context, query) for row in products_of(context, category)
    ]
    end = query.page * PAGE
    more = {"next_page": query.page + 1} if end < len(rows) else {}
    products = [_product(context, row) for row in rows[end - PAGE : end]]
    return {"total": len(rows), "products": products} | more


@tool(Do.SEARCH_SUPPLIERS, SupplierQuery)
def supplier_search(context: ToolContext, query: SupplierQuery) -> Result:
    """Find suppliers that are in business. Each sells every product of one category."""
    world, market, words = context.world, context.market, query.product_name.strip().casefold()
    titles = market.product_titles
    categories = {
        category
        for category in _categories(context, query)
        if any(words in titles[row].casefold() for row in products_of(context, category))
    }
    found = [
        {
            "supplier_name": market.supplier_names[row],
            "email": market.supplier_emails[row],
            "categories": [market.category_names[world.suppliers[row].category]],
        }
        for row in range(1, len(world.suppliers))
        if world.suppliers[row].category in categories and not world.vendors[row].closed_by
    ]
    return {"suppliers": found}


TOOLS = (market_search, list_products, supplier_search)
