"""Reading the journal for what each agent would see happen: its records and notifications."""

from collections import Counter
from collections.abc import Mapping, Sequence

from acworld_env.scenarios.year.text.names import yuan
from acworld_env.scenarios.year.text.notebook import Notebook, Takings
from acworld_kernels.journal import Line
from acworld_kernels.tables import Place, Stop
from acworld_kernels.year.buyers.needs import shopper_of
from acworld_kernels.year.buyers.rows import OrderState
from acworld_kernels.year.codes import AccountKind, Happening, Noun, Purpose
from acworld_kernels.year.market import STORE_TYPES
from acworld_kernels.year.night import BANKRUPT_AFTER
from acworld_kernels.year.tables import YearWorld, balance, is_merchant, live_goods, money, runs
from acworld_tasks.year.market import Market
from acworld_tasks.year.market.calendar import date_of

_LEAST_RESERVE = 6000
"""In cents: the balance below which a merchant without a store gets a reminder."""

_ENDINGS = {Stop.HORIZON: "The last day is over.", Stop.BANKRUPT: "You are bankrupt."}
_ORDER_NEWS: dict[tuple[int, int], str] = {
    (OrderState.WAITING, OrderState.ON_ITS_WAY): "Your order has been shipped.",
    (OrderState.WAITING, OrderState.NONE): "Your order was never shipped, and is refunded.",
    (OrderState.ON_ITS_WAY, OrderState.ARRIVED): "Your order has arrived.",
}


class Notifier:
    def __init__(self, world: YearWorld, market: Market, notebooks: Mapping[int, Notebook]) -> None:
        self._world, self._market, self._notebooks = world, market, notebooks

    def _notebook(self, actor: int) -> Notebook:
        """A scripted seat has no notebook, so it gets a throwaway one."""
        return self._notebooks.get(actor) or Notebook()

    def _tell(self, actor: int, news: str) -> None:
        self._notebook(actor).notifications.append(news)

    def read(self, lines: Sequence[Sequence[int]]) -> None:
        for line in lines:
            match line:
                case [Line.STOCK, row, source, target, units, supplier, *_]:
                    self._stock(row, source, target, units, supplier)
                case [Line.MONEY, payer, _, cents, purpose, subject, *_]:
                    self._money(payer, cents, purpose, subject)
                case [Line.EVENT, event, actor, subject, *_]:
                    self._event(event, actor, subject)
                case [Line.CREATE, Noun.ORDER, buyer, _, merchant, product, *_]:
                    self._named_order(buyer, merchant, product)
                case [Line.CHANGE, Noun.ORDER, buyer, _, before, after, *_]:
                    if news := _ORDER_NEWS.get((before, after)):
                        self._tell(buyer, news)

    def _stock(self, row: int, source: int, target: int, units: int, supplier: int) -> None:
        stock = self._world.stocks[row]
        if (notebook := self._notebooks.get(stock.owner)) is None:
            return
        product, name = stock.item, self._market.product_ids[stock.item]
        if target == Place.RESERVED:
            notebook.sold[product] += units
            notebook.today.sold[product] += units
        elif source == Place.CUSTOMER:
            notebook.returned[product] += units
            notebook.today.returned[product] += units
        elif (source, target) == (Place.RESERVED, Place.WAREHOUSE):
            self._tell(stock.owner, f"Cancelled, not shipped: {units} units of {name}.")
        elif (source, target) == (Place.INBOUND, Place.WAREHOUSE):
            notebook.delivered.setdefault(product, Counter())[supplier] += units
            sender = self._market.supplier_emails[supplier]
            self._tell(stock.owner, f"Delivered: {units} units of {name} from {sender}.")

    def _money(self, payer: int, cents: int, purpose: int, subject: int) -> None:
        actor = self._world.accounts[payer].owner
        if purpose == Purpose.REFUND:
            self._notebook(actor).today.refunds[subject] += cents
        elif purpose == Purpose.FREIGHT:
            self._notebook(actor).today.freight[subject] += cents
        elif purpose == Purpose.IDLE_FEE:
            self._tell(actor, f"Idle fee: ¥{yuan(cents):,.2f}, since no store is open.")

    def _named_order(self, buyer: int, merchant: int, product: int) -> None:
        order, name = shopper_of(self._world, buyer).order, self._market.product_ids[product]
        self._notebook(merchant).today.revenue[product] += order.revenue
        self._tell(merchant, f"A named buyer ordered {order.units} units of {name}.")

    def _event(self, event: int, actor: int, subject: int) -> None:
        world, market = self._world, self._market
        if event in (Happening.NEWS, Happening.PROMOTION_ANNOUNCED):
            if event == Happening.NEWS:
                news = self._bulletin(subject)
            else:
                start = date_of(world.promotions[subject].first_day)
                news = f"Promotion: {market.promotion_names[subject]} starts on {start}."
            for merchant in range(1, world.rules.merchants + 1):
                self._tell(merchant, news)
        elif event == Happening.NEED:
            self._tell(actor, f"New need: goods from a {market.store_type_ids[subject]} store.")
        elif event == Happening.STOPPED:
            news = _ENDINGS.get(Stop(subject), "Trading has ended.")
            if is_merchant(world, actor):
                news += f" Final assets: ¥{yuan(money(world, actor)):,.2f}."
            self._tell(actor, news)

    def _bulletin(self, row: int) -> str:
        event, kinds = self._world.events[row], range(1, STORE_TYPES + 1)
        effects = {
            "Demand rises for": [kind for kind in kinds if event.demand[kind] > 1],
            "Demand falls for": [kind for kind in kinds if event.demand[kind] < 1],
            "Supplies are delayed for": [kind for kind in kinds if event.delay[kind] > 1],
        }
        news = f"News: {self._market.event_names[row]}, for {event.days} days."
        for effect, hit in effects.items():
            names = ", ".join(self._market.store_type_ids[kind] for kind in hit)
            news += f" {effect} {'all' if len(hit) == STORE_TYPES else names}." if hit else ""
        return news

    def start_day(self, actor: int) -> None:
        """After the night is read: number new customer orders, and close yesterday's totals."""
        world, notebook = self._world, self._notebooks[actor]
        notebook.new_day, yesterday = True, world.header.time - 1
        if not is_merchant(world, actor):
            return
        sales = notebook.shipments.items()
        notebook.shipments = {number: sale for number, sale in sales if sale[1] >= yesterday - 1}
        rows = live_goods(world, actor)
        for good in (world.goods[rows[place]] for place in range(len(rows))):
            if (order := good.orders[yesterday & 1]).units:
                notebook.last_shipment += 1
                notebook.shipments[notebook.last_shipment] = good.product, yesterday
                notebook.today.revenue[good.product] += order.revenue
        notebook.yesterday, notebook.today = notebook.today, Takings()


def balance_reminder(world: YearWorld, actor: int) -> str | None:
    shop, bank = world.shops[actor], balance(world, actor, AccountKind.BANK)
    kinds = [kind for kind in range(1, STORE_TYPES + 1) if runs(shop, kind)]
    if bank >= (sum(world.store_types[kind].daily_cost for kind in kinds) or _LEAST_RESERVE):
        return None
    return (
        f"Your bank holds ¥{yuan(bank):,.2f}, less than a day's costs. Mornings overdrawn in a"
        f" row: {shop.overdrawn}; {BANKRUPT_AFTER} mean bankruptcy."
    )
