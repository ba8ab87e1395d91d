"""A merchant and a named buyer that read only the text and call only the tools."""

import json
from collections import Counter

PRODUCTS_A_STORE, CATEGORIES_A_STORE = 6, 2
DAYS_OF_STOCK = 16
TOKEN_BIDS = (0.10, 0.11, 0.12)


def blocks(*actions):
    return "Our terms:\n```negotiate\n" + "\n".join(map(json.dumps, actions)) + "\n```"


class Caller:
    def __init__(self, text, agent):
        self.text, self.agent = text, agent
        self.calls, self.replies = [], []

    def __call__(self, tool, **arguments):
        self.calls.append((tool, arguments))
        self.replies.append(self.text.call(self.agent, tool, arguments))
        return json.loads(self.replies[-1].text)


def _promise(category):
    margin = category["margin_at_catalogue_price"] - category["return_rate_range"][1] / 2
    return category["price_range"][1] * margin * min(category["monthly_sales_range"][1], 500)


class Shopkeeper:
    """Sells dear goods with wide margins at their reference prices, and restocks weekly."""

    def __init__(self, call, days):
        self.call, self.days, self.day = call, days, 0
        self.lines, self.stores = [], {}
        self.pace, self.shunned = Counter(), set()

    def work(self):
        """One day, up to its wait."""
        if self.day == 0:
            self.survey()
        elif self.day == 1:
            self.open_stores()
        else:
            self.call("ship_orders", speed="fast")
            self.call("withdraw")
            self.tend_shelves()
        self.day += 1

    def survey(self):
        kinds = [it["store_type"] for it in self.call("market_search")["store_types"]]
        best = {}
        for kind in kinds:
            categories = self.call("market_search", store_type=kind)["categories"]
            best[kind] = sorted(categories, key=_promise, reverse=True)[:CATEGORIES_A_STORE]
        self.chosen = sorted(best.items(), key=lambda it: -_promise(it[1][0]))[:4]

    def open_stores(self):
        for kind, categories in self.chosen:
            store = self.call("open_store", store_type=kind, store_name=f"Best {kind}")["store_id"]
            for category in (it["category"] for it in categories):
                products = self.call("list_products", category=category)["products"]
                products.sort(key=lambda it: -it["reference_price"] * (0.5 - it["return_rate"]))
                count = PRODUCTS_A_STORE // len(categories)
                prices = {it["product_id"]: it["reference_price"] for it in products[:count]}
                self.lines.append((category, prices))
                self.stores.setdefault(store, {}).update(prices)

    def tend_shelves(self):
        warehouse = self.call("check_warehouse")
        unlisted = {it["product_id"]: it["quantity"] for it in warehouse["items"]}
        held = Counter(unlisted)
        for order in warehouse["in_transit"]:
            held[order["product_id"]] += order["quantity"]
        for store, prices in self.stores.items():
            for it in self.call("check_store_status", store_id=store)["products"]:
                held[it["product_id"]] += it["on_shelf"]
                if it["on_shelf"] or it["sold_yesterday"]:
                    pace = self.pace[it["product_id"]]
                    self.pace[it["product_id"]] += 0.2 * (it["sold_yesterday"] - pace)
            plan = [
                {"product_id": sku, "quantity": unlisted[sku], "retail_price": price}
                for sku, price in prices.items()
                if sku in unlisted
            ]
            if plan:
                self.call("publish_to_store", store_id=store, plan=plan)
        for place, (category, prices) in enumerate(self.lines):
            if (self.day - 2) % 7 == place // 2:
                self.restock(category, prices, held)

    def restock(self, category, prices, held):
        days = min(DAYS_OF_STOCK, self.days - self.day - 4)
        wanted = {sku: round(max(self.pace[sku], 0.25) * days) - held[sku] for sku in prices}
        wanted = {sku: units for sku, units in wanted.items() if units > 0}
        suppliers = self.call("supplier_search", category=category)["suppliers"] if wanted else []
        for uid in [it["email"] for it in suppliers if it["email"] not in self.shunned][:1]:
            bids = [
                {"action": "offer", "sku_id": sku, "price": share * prices[sku], "quantity": units}
                for sku, units in wanted.items()
                for share in TOKEN_BIDS
            ]
            answers = self.bargain(uid, bids)["responses"][0]["actions"]
            quotes = {it["sku_id"]: it for it in answers}.values()
            quotes = [it for it in quotes if it.get("decision") == "counter_offer"]
            if not any(it["price"] < 0.97 * it["catalogue_price"] for it in quotes):
                self.shunned.add(uid)
            self.order(uid, quotes, wanted)

    def order(self, uid, quotes, wanted):
        budget = (self.call("check_balance")["bank"] - 5000) / 2
        share = min(1, budget / max(1, sum(it["price"] * wanted[it["sku_id"]] for it in quotes)))
        orders = [
            it | {"action": "accept", "quantity": int(share * wanted[it["sku_id"]])}
            for it in quotes
        ]
        if orders and "fee_required" in json.dumps(self.bargain(uid, orders)):
            self.shunned.add(uid)

    def bargain(self, uid, actions):
        return self.call("chatbox", uid=uid, content=blocks(*actions))


class Shopper:
    """Buys each need from the cheapest shelf, and returns what is faulty."""

    def __init__(self, call, days):
        self.call = call

    def work(self):
        state = self.call("check_need")
        if state["order"] and state["order"].get("faulty"):
            self.call("send_back", quantity=state["order"]["faulty"])
        if state["need"] and not state["order"]:
            self.call("check_sellers")
            for it in self.call("browse_stores")["listings"][:1]:
                units = int(state["need"]["lacking_at_reference_prices"] / it["reference_price"])
                self.call("place_bid", **it, quantity=min(units, it["available"]))


def play_year(text, seed, days=None):
    """Every text seat, to the end or for some days. Returns each one's calls and replies."""
    callers = {agent: Caller(text, agent) for agent in text.reset(seed)}
    length = text.settings["max_day"]
    players = {
        agent: (Shopper if agent.startswith("buyer") else Shopkeeper)(call, length)
        for agent, call in callers.items()
    }
    for day in range(days or length):
        for agent in text.due:
            players[agent].work()
            callers[agent]("wait_for_next_day", current_day=day)
    return callers
