"""Tools that run the stores: opening and closing, shelves, prices and promotions."""

from collections.abc import Callable, Iterable
from typing import Annotated

from pydantic import Field

from acworld_env.core.wording import store_key
from acworld_env.scenarios.year.text.context import Name, Result, ToolContext, attempt, moved, tool
from acworld_env.scenarios.year.text.names import RefusalError, whole, yuan
from acworld_env.scenarios.year.text.research import categories_of
from acworld_env.text.tools import Arguments
from acworld_kernels.tables import Place
from acworld_kernels.year.codes import AccountKind, Closing, Do, Purpose, ReturnsPolicy
from acworld_kernels.year.goods import find_good, on_hand, units_at
from acworld_kernels.year.market import days_until
from acworld_kernels.year.stores import DISCOUNT_RANGE, PERCENT, SETUP_FEE


class Opening(Arguments):
    store_type: Name
    store_name: Name


class InStore(Arguments):
    store_id: Name


class Closure(InStore):
    liquidate: bool = False
    """Sell what is on the shelves for salvage, instead of moving it to the warehouse."""


class Item(Arguments):
    product_id: Name


class Units(Item):
    quantity: int


class Listing(Units):
    retail_price: float


class Price(Item):
    price: float


class Plan(InStore):
    plan: Annotated[list[Listing], Field(min_length=1)]


class Prices(InStore):
    prices: Annotated[list[Price], Field(min_length=1)]


class Removal(InStore):
    items: Annotated[list[Units], Field(min_length=1)]


class Enrolment(InStore):
    event_name: Name
    discount_rate: float
    """Off every price in the store while the promotion is live, from 0.05 to 0.5."""


class Clearance(Arguments):
    product_ids: Annotated[list[Name], Field(min_length=1)]


class Terms(Arguments):
    lowest_share: float
    """The least to take, as a share of your price, up to 1."""
    refuse_returns: bool = False


def _item_by_item(items: Iterable[Item], act: Callable[..., Result]) -> Result:
    results = [{"product_id": item.product_id} | attempt(act, item) for item in items]
    return {"success": all(result["success"] for result in results), "results": results}


def _good(context: ToolContext, item: Item) -> tuple[int, int]:
    """The product, and the merchant's row for it."""
    product = context.directory.products.row(item.product_id)
    return product, find_good(context.world, context.actor, product)


@tool(Do.OPEN_STORE, Opening)
def open_store(context: ToolContext, opening: Opening) -> Result:
    """Open a store, for ¥500. At most four are open, one of each type."""
    kind, notebook = context.directory.types.row(opening.store_type), context.notebook
    context.send(Do.OPEN_STORE, kind)
    reopened = kind in notebook.stores
    notebook.stores.append(kind)
    context.game.names[store_key(context.agent, kind)] = opening.store_name
    return {
        "store_id": notebook.store_id(kind),
        "setup_fee": yuan(SETUP_FEE),
        "daily_ops_cost": yuan(context.world.store_types[kind].daily_cost),
        "reopened": reopened,
        "categories": [context.market.category_names[row] for row in categories_of(context, kind)],
    } | context.funds(AccountKind.BANK)


@tool(Do.CLOSE_STORE, Closure)
def close_store(context: ToolContext, closure: Closure) -> Result:
    """Close a store for good. Its waiting orders can still be shipped."""
    kind = context.open_store(closure.store_id)
    rows = [row for row, good in context.goods().items() if good.store == kind]
    units = sum(units_at(context.world, row, Place.SHELF) for row in rows)
    lines = context.send(Do.CLOSE_STORE, kind, Closing(closure.liquidate))
    if closure.liquidate:
        return {"units_liquidated": units, "salvage": yuan(moved(lines, Purpose.SALVAGE))}
    return {"units_moved": units}


@tool(Do.PUBLISH, Plan)
def publish_to_store(context: ToolContext, plan: Plan) -> Result:
    """Move units from the warehouse to a store's shelf, and set their price."""
    kind = context.open_store(plan.store_id)

    def publish(item: Listing) -> Result:
        (product, row), price = _good(context, item), whole(item.retail_price, 100)
        context.send(Do.PUBLISH, product, aux=kind, units=whole(item.quantity), amount=price)
        return {"on_shelf": units_at(context.world, row, Place.SHELF), "price": yuan(price)}

    return _item_by_item(plan.plan, publish)


@tool(Do.SET_PRICE, Prices)
def set_prices(context: ToolContext, prices: Prices) -> Result:
    """Change the prices of listed products."""
    kind = context.open_store(prices.store_id)

    def reprice(item: Price) -> Result:
        (product, row), price = _good(context, item), whole(item.price, 100)
        old = context.world.goods[row].price
        context.send(Do.SET_PRICE, product, aux=kind, amount=price)
        return {"old_price": yuan(old), "new_price": yuan(price)}

    return _item_by_item(prices.prices, reprice)


@tool(Do.UNLIST, Removal)
def return_to_warehouse(context: ToolContext, removal: Removal) -> Result:
    """Move units from a shelf back to the warehouse. Emptying a shelf ends the listing."""
    kind = context.open_store(removal.store_id)

    def unlist(item: Units) -> Result:
        product, row = _good(context, item)
        context.send(Do.UNLIST, product, aux=kind, units=whole(item.quantity))
        return {"on_shelf": units_at(context.world, row, Place.SHELF)}

    return _item_by_item(removal.items, unlist)


@tool(Do.JOIN_PROMOTION, Enrolment)
def join_promotion(context: ToolContext, enrolment: Enrolment) -> Result:
    """Enrol a store in a promotion that is live or starts within 30 days, in place of any other."""
    kind, discount = context.open_store(enrolment.store_id), whole(enrolment.discount_rate, PERCENT)
    if not DISCOUNT_RANGE[0] <= discount <= DISCOUNT_RANGE[1]:
        raise RefusalError("bad_discount", "discount_rate runs from 0.05 to 0.5.")
    row = context.directory.promotions.row(enrolment.event_name)
    context.send(Do.JOIN_PROMOTION, kind, aux=row, amount=discount)
    promotion = context.world.promotions[row]
    return {
        "live_now": days_until(promotion, context.world.header.time) == 0,
        "max_demand_multiplier": promotion.multiplier,
    }


@tool(Do.CLEAR, Clearance)
def clear_stock(context: ToolContext, clearance: Clearance) -> Result:
    """Sell every unit of some products for salvage, listed or not."""

    def clear(item: Item) -> Result:
        product, row = _good(context, item)
        units = on_hand(context.world, row)
        lines = context.send(Do.CLEAR, product)
        return {"units": units, "salvage": yuan(moved(lines, Purpose.SALVAGE))}

    return _item_by_item([Item(product_id=name) for name in clearance.product_ids], clear)


@tool(Do.SET_TERMS, Terms)
def set_terms(context: ToolContext, terms: Terms) -> Result:
    """Set how named buyers' bids and returns are answered. At first you take only the full price,
    and refund returns."""
    policy = ReturnsPolicy(terms.refuse_returns)
    context.send(Do.SET_TERMS, mode=policy, amount=whole(terms.lowest_share, PERCENT))
    return {}


TOOLS = (open_store, close_store, publish_to_store, set_prices, return_to_warehouse, join_promotion)
