"""Tools that turn sales into money in the bank."""

from typing import Annotated, Literal

from acworld_env.scenarios.year.text.context import Result, ToolContext, attempt, moved, tool
from acworld_env.scenarios.year.text.names import refusal, whole, yuan
from acworld_env.text.tools import ANY_CASE, Arguments
from acworld_kernels.reasons import Reason
from acworld_kernels.year.buyers.needs import shopper_of
from acworld_kernels.year.buyers.rows import OrderState
from acworld_kernels.year.codes import AccountKind, Do, Purpose, Speed
from acworld_kernels.year.goods import find_good
from acworld_kernels.year.market import STORE_TYPES
from acworld_kernels.year.rows import ESCROW_RING, Order
from acworld_kernels.year.shipping import ESCROW_DAYS, commission_on
from acworld_kernels.year.tables import money, store_of
from acworld_tasks.year.market.calendar import date_of

_DEADLINE = 2
_SETTLEMENTS_SHOWN = 5


class Shipping(Arguments):
    action: Annotated[Literal["ship", "list"], ANY_CASE] = "ship"
    shipment_ids: list[int] | None = None
    """By default, every waiting order."""
    speed: Annotated[Literal["fast", "standard", "slow"], ANY_CASE] = "standard"


class Withdrawal(Arguments):
    amount: float | None = None
    """By default, all of it."""


def _order(context: ToolContext, product: int, order: Order) -> Result:
    return {
        "store_id": context.notebook.store_id(context.world.products[product].store_type),
        "product_id": context.market.product_ids[product],
        "units": order.units,
        "price": yuan(order.revenue / order.units),
        "net_value": yuan(order.revenue - commission_on(context.world, order)),
    }


def _waiting(context: ToolContext) -> Result:
    world, orders = context.world, []
    for number, (product, day) in context.notebook.shipments.items():
        if (order := world.goods[find_good(world, context.actor, product)].orders[day & 1]).units:
            dates = {"sale_date": date_of(day), "deadline": date_of(day + _DEADLINE)}
            orders.append({"shipment_id": number} | _order(context, product, order) | dates)
    buyers = range(world.rules.merchants + 1, len(world.actors))
    shoppers = [shopper_of(world, buyer) for buyer in buyers]
    named = [
        _order(context, world.goods[shopper.good].product, shopper.order)
        for shopper in shoppers
        if shopper.merchant == context.actor and shopper.state == OrderState.WAITING
    ]
    return {"pending": orders} | ({"named_orders": named} if shoppers else {})


@tool(Do.SHIP, Shipping)
def ship_orders(context: ToolContext, shipping: Shipping) -> Result:
    """Ship waiting orders, or list them. An order is cancelled unless it ships within two days of
    its sale. Faster shipping costs more, and brings fewer returns."""
    world, speed = context.world, Speed[shipping.speed.upper()]
    if shipping.action == "list":
        context.send(Do.LIST_ORDERS)
        return _waiting(context)
    stores = {kind: store_of(world, context.actor, kind) for kind in range(1, STORE_TYPES + 1)}
    before, lines = sum(store.waiting for store in stores.values()), []

    def ship(number: int) -> Result:
        if number not in context.notebook.shipments:
            raise refusal(Reason.NOTHING_TO_SHIP)
        product, day = context.notebook.shipments[number]
        kind = world.products[product].store_type
        lines.extend(context.send(Do.SHIP, kind, speed, product, day + 1))
        return {}

    numbers = dict.fromkeys(shipping.shipment_ids or ())
    missing = [number for number in numbers if not attempt(ship, number)["success"]]
    for kind, store in stores.items():
        if store.waiting and not numbers:
            lines += context.send(Do.SHIP, kind, speed)
    if not lines:
        raise refusal(Reason.NOTHING_TO_SHIP)
    result = {
        "orders_shipped": before - sum(store.waiting for store in stores.values()),
        "shipping_cost": yuan(moved(lines, Purpose.FREIGHT)),
        "escrow_amount": yuan(moved(lines, Purpose.SALE) - moved(lines, Purpose.COMMISSION)),
        "settlement_date": date_of(world.header.time + ESCROW_DAYS),
    }
    return result | context.funds(AccountKind.BANK) | ({"not_waiting": missing} if missing else {})


@tool(Do.CHECK_BALANCE)
def check_balance(context: ToolContext, _: Arguments) -> Result:
    """See your bank, wallet and escrow, and when the escrow settles."""
    shop, today = context.world.shops[context.actor], context.world.header.time
    due = {day: shop.escrow[day % ESCROW_RING] for day in range(today, today + ESCROW_DAYS + 1)}
    settlements = [{"date": date_of(day), "amount": yuan(due[day])} for day in due if due[day]]
    return context.funds(AccountKind.BANK, AccountKind.WALLET, AccountKind.ESCROW) | {
        "total": yuan(money(context.world, context.actor)),
        "unshipped_value": yuan(shop.unshipped),
        "next_settlements": settlements[:_SETTLEMENTS_SHOWN],
        "day": today,
    }


@tool(Do.WITHDRAW, Withdrawal)
def withdraw(context: ToolContext, withdrawal: Withdrawal) -> Result:
    """Move settled money from your wallet to your bank."""
    asked = withdrawal.amount or 0
    cents = max(1, whole(asked, 100)) if asked > 0 else 0
    amount = moved(context.send(Do.WITHDRAW, amount=cents), Purpose.WITHDRAWAL)
    return {"amount": yuan(amount)} | context.funds(AccountKind.BANK, AccountKind.WALLET)


TOOLS = (ship_orders, check_balance, withdraw)
