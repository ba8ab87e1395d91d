"""Taking over from the reference on a `start_day`: the records that it leaves, and the brief."""

from collections.abc import Sequence

from acworld_env.core.wording import store_key
from acworld_env.scenarios.year.text.context import ToolContext
from acworld_env.scenarios.year.text.names import yuan
from acworld_env.scenarios.year.text.notebook import Takings
from acworld_kernels.journal import Line
from acworld_kernels.tables import Place
from acworld_kernels.year.buyers.needs import days_to_order, shopper_of
from acworld_kernels.year.buyers.rows import OrderState
from acworld_kernels.year.codes import AccountKind
from acworld_kernels.year.goods import on_hand, units_at
from acworld_kernels.year.market import STORE_TYPES
from acworld_kernels.year.predicates import recent_sales
from acworld_kernels.year.stores import PERCENT
from acworld_kernels.year.tables import balance, contact_of, is_merchant, runs, store_of


def _open_types(context: ToolContext) -> list[int]:
    shop = context.world.shops[context.actor]
    return [kind for kind in range(1, STORE_TYPES + 1) if runs(shop, kind)]


def inherit_records(contexts: Sequence[ToolContext]) -> None:
    """Fill each agent's notebook as if it had played so far, with only last night's news unread."""
    game, notifier = contexts[0].game, contexts[0].notifier
    last_day = game.latest_lines
    earlier = game.journal[: -len(last_day)]
    notifier.read(earlier[earlier[:, 0] == Line.STOCK].tolist())
    for context in contexts:
        context.notebook.notifications, context.notebook.today = [], Takings()
        if is_merchant(context.world, context.actor):
            kinds = [*_open_types(context), *(good.store for good in context.goods().values())]
            context.notebook.stores = list(dict.fromkeys(kinds))
            for kind in context.notebook.stores:
                game.names[store_key(context.agent, kind)] = context.market.store_type_names[kind]
    notifier.read(last_day.tolist())
    for context in contexts:
        notifier.start_day(context.actor)


def _whole_yuan(cents: float) -> str:
    return f"¥{cents / 100:,.0f}"


def _store(context: ToolContext, kind: int) -> str:
    world, market = context.world, context.market
    reputation = store_of(world, context.actor, kind).reputation
    lines = [
        f"{context.notebook.store_id(kind)}, {market.store_type_ids[kind]}, reputation"
        f" {reputation:.2f}:"
    ]
    for row, good in context.goods().items():
        held, coming = on_hand(world, row), units_at(world, row, Place.INBOUND)
        if good.store == kind and (good.price or held or coming):
            cells = (
                market.product_ids[good.product],
                yuan(good.reference),
                yuan(good.price) or "unlisted",
                yuan(good.cost),
                held,
                coming,
                context.notebook.yesterday.sold[good.product],
                market.supplier_emails[good.source] or "none yet",
            )
            lines.append(" | ".join(map(str, cells)))
    return "\n".join(lines)


def _grievances(context: ToolContext) -> str:
    emails, suppliers = context.market.supplier_emails, range(1, len(context.world.suppliers))
    contacts = {emails[row]: contact_of(context.world, context.actor, row) for row in suppliers}
    found = {
        "Delivered short": [email for email, contact in contacts.items() if contact.missing],
        "Wanted a fee": [email for email, contact in contacts.items() if contact.gated],
    }
    return "".join(f" {what}: {', '.join(who)}." for what, who in found.items() if who)


def merchant_standing(context: ToolContext) -> list[str]:
    world, actor = context.world, context.actor
    shop = world.shops[actor]
    bank, wallet, escrow = (
        _whole_yuan(balance(world, actor, kind))
        for kind in (AccountKind.BANK, AccountKind.WALLET, AccountKind.ESCROW)
    )
    terms = f" Named buyers' bids are taken from {(shop.lowest or PERCENT) / 100:g}% of the price."
    return [
        f"How things stand: {bank} in the bank, {wallet} in the wallet and {escrow} in escrow."
        f" Stock and goods in transit cost {_whole_yuan(shop.stock)}. Recent sales are"
        f" {_whole_yuan(recent_sales(world.conducts[actor]))} a day, and orders for"
        f" {_whole_yuan(shop.unshipped)} wait to be shipped. From now on, nothing is shipped,"
        f" shelved, bought or withdrawn unless you do it.{terms if world.rules.buyers else ''}",
        "Your stores' products, as id | reference price | your price | unit cost | in stock | on"
        " its way | sold yesterday | last supplier.\n"
        + (
            "\n".join(_store(context, kind) for kind in _open_types(context)) or "No store is open."
        ),
        "The suppliers named above have been heard out, and trace_return_sources shows whose goods"
        f" come back.{_grievances(context)}",
    ]


def buyer_standing(context: ToolContext) -> list[str]:
    shopper = shopper_of(context.world, context.actor)
    bank = _whole_yuan(balance(context.world, context.actor, AccountKind.BANK))
    need = "a need" if days_to_order(context.world, shopper) else "no need"
    order = "no order" if shopper.state == OrderState.NONE else "an order"
    return [
        f"How things stand: you take over with {bank} in the bank, {need} to order for and {order}"
        " open. check_need has the details."
    ]
