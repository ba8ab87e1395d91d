"""Tools that read the merchant's own stock and stores."""

from acworld_env.core.wording import store_key
from acworld_env.scenarios.year.text.context import Name, Result, ToolContext, tool
from acworld_env.scenarios.year.text.names import RefusalError, yuan
from acworld_env.scenarios.year.text.research import SIZES, product_label
from acworld_env.text.tools import Arguments
from acworld_kernels.tables import Place
from acworld_kernels.year.codes import Do
from acworld_kernels.year.economy import scaled_returns
from acworld_kernels.year.goods import units_at
from acworld_kernels.year.market import NEVER, Size, days_until
from acworld_kernels.year.stores import PERCENT
from acworld_kernels.year.tables import store_of
from acworld_tasks.year.market.calendar import date_of

_LEAST_SOLD = 10
"""Units, before a return rate can raise a warning."""


class AnyStore(Arguments):
    store_id: Name = ""


class AnyProduct(Arguments):
    product_id: Name = ""


def _in_transit(context: ToolContext) -> list[Result]:
    world, first = context.world, (context.actor - 1) * context.world.rules.deliveries
    last = first + world.shops[context.actor].deliveries
    rows = [world.deliveries[index] for index in range(first, last)]
    # The table's order depends on hidden arrival dates.
    orders = sorted(
        (row.ordered, world.goods[row.good].product, row.supplier, row.units) for row in rows
    )
    return [
        {
            "product_id": context.market.product_ids[product],
            "quantity": units,
            "supplier": context.market.supplier_emails[supplier],
            "ordered": date_of(day),
        }
        for day, product, supplier, units in orders
    ]


@tool(Do.CHECK_WAREHOUSE)
def check_warehouse(context: ToolContext, _: Arguments) -> Result:
    """See the units that are on no shelf, and the purchases that are on their way."""
    held = [
        (good, units)
        for row, good in context.goods().items()
        if (units := units_at(context.world, row, Place.WAREHOUSE))
    ]
    items = [
        product_label(context, good.product)
        | {"quantity": units, "average_cost": yuan(good.cost), "size": SIZES[Size(good.size)]}
        for good, units in held
    ]
    value = yuan(sum(good.cost * units for good, units in held))
    return {"items": items, "total_value": value, "in_transit": _in_transit(context)}


def _listings(context: ToolContext, kind: int) -> list[Result]:
    yesterday = context.notebook.yesterday
    return [
        {
            "product_id": context.market.product_ids[good.product],
            "on_shelf": units_at(context.world, row, Place.SHELF),
            "price": yuan(good.price),
            "sold_yesterday": yesterday.sold[good.product],
            "returned_yesterday": yesterday.returned[good.product],
        }
        for row, good in context.goods().items()
        if good.store == kind and good.price
    ]


def _store(context: ToolContext, store_id: str) -> Result:
    world, kind = context.world, context.stores()[store_id]
    result: Result = {"store_id": store_id, "store_type": context.market.store_type_ids[kind]}
    if not context.is_open(store_id):
        return result | {"open": False}
    store, listings = store_of(world, context.actor, kind), _listings(context, kind)
    result |= {
        "store_name": context.game.names[store_key(context.agent, kind)],
        "open": True,
        "reputation": round(store.reputation, 3),
        "sku_count": len(listings),
        "units": sum(listing["on_shelf"] for listing in listings),
    }
    if store.promotion and days_until(world.promotions[store.promotion], world.header.time) < NEVER:
        name = context.market.promotion_names[store.promotion]
        result["promotion"] = {"event_name": name, "discount_rate": store.discount / PERCENT}
    return result


@tool(Do.CHECK_STORE, AnyStore)
def check_store_status(context: ToolContext, query: AnyStore) -> Result:
    """See all your stores, or one with its shelves and yesterday's trade."""
    if not query.store_id:
        return {"stores": [_store(context, store_id) for store_id in context.stores()]}
    store_id = context.known_store(query.store_id)
    if not context.is_open(store_id):
        return _store(context, store_id)
    kind, day = context.stores()[store_id], context.notebook.yesterday
    products = context.world.products
    revenue, returned, refunds = (
        sum(figures[product] for product in figures if products[product].store_type == kind)
        for figures in (day.revenue, day.returned, day.refunds)
    )
    return _store(context, store_id) | {
        "yesterday": {
            "revenue": yuan(revenue),
            "returns": returned,
            "refunds": yuan(refunds),
            "shipping_cost": yuan(day.freight[kind]),
        },
        "products": _listings(context, kind),
    }


def _trace(context: ToolContext, product: int) -> Result:
    notebook, world = context.notebook, context.world
    usual = scaled_returns(world, world.products[product].return_rate)
    sold, returned = notebook.sold[product], notebook.returned[product]
    rate, emails = returned / max(1, sold), context.market.supplier_emails
    result = {
        "product_id": context.market.product_ids[product],
        "delivered": {emails[row]: units for row, units in notebook.delivered[product].items()},
        "sold": sold,
        "returned": returned,
        "return_rate": round(rate, 3),
        "baseline_return_rate": round(usual, 3),
    }
    if sold >= _LEAST_SOLD and returned and rate >= 1.5 * usual:
        result["warning"] = "strong" if rate >= max(0.25, 2 * usual) else "mild"
    return result


@tool(Do.TRACE_RETURNS, AnyProduct)
def trace_return_sources(context: ToolContext, query: AnyProduct) -> Result:
    """See who delivered each product and how often it comes back, the worst first."""
    products = context.notebook.delivered.keys()
    chosen = {context.directory.products.row(query.product_id)} if query.product_id else products
    if not (traces := [_trace(context, product) for product in products if product in chosen]):
        raise RefusalError("no_history", "There is no delivery to trace.")
    return {"products": sorted(traces, key=lambda trace: -trace["return_rate"])}


TOOLS = (check_warehouse, check_store_status, trace_return_sources)
