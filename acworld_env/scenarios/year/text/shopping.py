"""A named buyer's tools."""

from acworld_env.scenarios.year.text.context import Name, Result, ToolContext, tool
from acworld_env.scenarios.year.text.names import Index, RefusalError, whole, yuan
from acworld_env.scenarios.year.text.research import product_label
from acworld_env.text.tools import Arguments
from acworld_kernels.journal import Line
from acworld_kernels.tables import Place
from acworld_kernels.year.buyers.needs import asking_price, days_to_order, shopper_of
from acworld_kernels.year.buyers.rows import OrderState
from acworld_kernels.year.codes import AccountKind, Do, Happening, ReturnsPolicy
from acworld_kernels.year.goods import units_at
from acworld_kernels.year.tables import in_business, live_goods, store_of
from acworld_tasks.year.market.calendar import date_of


class Window(Arguments):
    store_type: Name = ""
    """By default, the one that your need calls for."""


class Bid(Arguments):
    seller: Name
    product_id: Name
    quantity: int
    price: float
    """For one unit."""


class Parcel(Arguments):
    quantity: int


def _sellers(context: ToolContext) -> tuple[str, ...]:
    """By actor."""
    return ("", *context.game.scenario.roles[0].agents)


def _declined(lines: list[list[int]]) -> bool:
    return any(line[:2] == [Line.EVENT, Happening.DECLINED] for line in lines)


@tool(None)
def check_need(context: ToolContext, _: Arguments) -> Result:
    """See your current need, your open order and your cash."""
    world, shopper = context.world, shopper_of(context.world, context.actor)
    result = {"need": None, "order": None} | context.funds(AccountKind.BANK)
    if days := days_to_order(world, shopper):
        result["need"] = {
            "store_type": context.market.store_type_ids[shopper.wants],
            "lacking_at_reference_prices": yuan(shopper.basket - shopper.filled),
            "order_by": date_of(world.header.time + days - 1),
        }
    if shopper.state != OrderState.NONE:
        result["order"] = {
            "seller": _sellers(context)[shopper.merchant],
            "quantity": shopper.order.units,
            "paid": yuan(shopper.order.revenue),
            "state": OrderState(shopper.state).name.lower(),
        } | ({"faulty": shopper.faulty} if shopper.state == OrderState.ARRIVED else {})
    return result


def _listing(context: ToolContext, merchant: int, row: int) -> Result:
    world, good = context.world, context.world.goods[row]
    result = product_label(context, good.product) | {
        "seller": _sellers(context)[merchant],
        "price": yuan(asking_price(world, merchant, row)),
        "reference_price": yuan(good.reference),
        "available": units_at(world, row, Place.SHELF),
        "return_rate": round(good.return_rate, 3),
    }
    if world.header.time < shopper_of(world, context.actor).informed_until:
        result["reputation"] = round(store_of(world, merchant, good.store).reputation, 3)
        result["refuses_returns"] = world.shops[merchant].returns_policy == ReturnsPolicy.REFUSE
    return result


@tool(None, Window)
def browse_stores(context: ToolContext, window: Window) -> Result:
    """See what every seller has on the shelves of one type of store."""
    world, kind, listings = context.world, shopper_of(context.world, context.actor).wants, []
    if window.store_type:
        kind = context.directory.types.row(window.store_type)
    if not kind:
        raise RefusalError("no_need", "You have no need just now; name a store_type.")
    for merchant in range(1, world.rules.merchants + 1):
        goods = live_goods(world, merchant)
        for row in sorted(goods[n] for n in range(len(goods)) if in_business(world, merchant)):
            if world.goods[row].store == kind and units_at(world, row, Place.SHELF):
                listings.append(_listing(context, merchant, row))
    listings.sort(key=lambda listing: listing["price"] / listing["reference_price"])
    return {"listings": listings}


@tool(Do.CHECK_SELLERS)
def check_sellers(context: ToolContext, _: Arguments) -> Result:
    """For two weeks, have listings show each store's reputation and returns policy."""
    context.send(Do.CHECK_SELLERS)
    until = shopper_of(context.world, context.actor).informed_until
    return {"informed_through": date_of(until - 1)}


@tool(Do.BID, Bid)
def place_bid(context: ToolContext, bid: Bid) -> Result:
    """Bid for units on a shelf, once a day and with no order open. The seller answers at once,
    and a bid that it takes is paid."""
    merchant = Index("seller", "unknown_seller", _sellers(context)).row(bid.seller)
    product, units = context.directory.products.row(bid.product_id), whole(bid.quantity)
    lines = context.send(Do.BID, product, aux=merchant, units=units, amount=whole(bid.price, 100))
    return {"accepted": not _declined(lines)} | context.funds(AccountKind.BANK)


@tool(Do.SEND_BACK, Parcel)
def send_back(context: ToolContext, parcel: Parcel) -> Result:
    """Return units for a refund, the faulty ones first, within two days of their arrival."""
    lines = context.send(Do.SEND_BACK, units=whole(parcel.quantity))
    return {"refunded": not _declined(lines)} | context.funds(AccountKind.BANK)


TOOLS = (check_need, browse_stores, check_sellers, place_bid, send_back)
