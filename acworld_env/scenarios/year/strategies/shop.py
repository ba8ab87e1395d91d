"""A shop that is run through the text tools, for the strategies that need them."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from acworld_env.text.env import TextEnv

Json = dict[str, Any]

_SHELF = 8
_DEAREST = 60.0
"""In yuan. A cheaper product sells every day."""


def call(env: TextEnv, agent: str, tool: str, **arguments: Any) -> Json:
    reply: Json = json.loads(env.call(agent, tool, arguments).text)
    return reply


def retire_all_but(env: TextEnv, agents: Sequence[str]) -> None:
    for agent in env.agents:
        if agent not in agents:
            env.retire(agent)


def end_day(env: TextEnv) -> None:
    env.step({agent: [("wait_for_next_day", {})] for agent in env.due})


@dataclass
class Store:
    """It sells one category."""

    store_id: str
    prices: dict[str, float]
    """The reference price of each of its products."""
    margin: float
    """At the catalogue price."""
    suppliers: list[str]


class Shop:
    def __init__(self, env: TextEnv, agent: str) -> None:
        self.env, self.agent = env, agent
        self.stores: list[Store] = []

    def __call__(self, tool: str, **arguments: Any) -> Json:
        return call(self.env, self.agent, tool, **arguments)

    @property
    def in_business(self) -> bool:
        return self.agent in self.env.agents

    def store_types(self) -> list[str]:
        return [row["store_type"] for row in self("market_search")["store_types"]]

    def open(self, store_type: str) -> Store:
        """For the products in most demand, of the category with the widest margin."""
        categories = self("market_search", store_type=store_type)["categories"]
        cheap = [row for row in categories if row["price_range"][0] < _DEAREST] or categories
        best = max(cheap, key=lambda row: row["margin_at_catalogue_price"])
        products = self("list_products", category=best["category"])["products"]
        products.sort(key=lambda row: (row["reference_price"] > _DEAREST, -row.get("interest", 0)))
        found = self("supplier_search", category=best["category"])["suppliers"]
        suppliers = [row["email"] for row in found]
        heard = self("chatbox", uids=suppliers, content="What do you sell?")["responses"]
        store = Store(
            self("open_store", store_type=store_type, store_name=store_type).get("store_id", ""),
            {row["product_id"]: row["reference_price"] for row in products[:_SHELF]},
            best["margin_at_catalogue_price"],
            # A sales pitch makes a reply longer.
            [row["uid"] for row in sorted(heard, key=lambda row: len(row.get("reply", "")))],
        )
        self.stores.append(store)
        return store

    def negotiate(self, supplier: str, actions: Iterable[Json]) -> list[Json]:
        """The outcome of each action."""
        block = f"```negotiate\n{json.dumps(list(actions))}\n```"
        responses = self("chatbox", uid=supplier, content=block).get("responses") or [{}]
        outcomes: list[Json] = responses[0].get("actions", [])
        return outcomes

    def buy(self, store: Store, units: Mapping[str, int]) -> None:
        """At the catalogue price, from the first supplier that will sell."""
        for supplier in store.suppliers:
            offers = (offer(store, product, count, 0.0) for product, count in units.items())
            if any(row.get("decision") == "ordered" for row in self.negotiate(supplier, offers)):
                return

    def shelve(self, markup: float, most: int | None = None) -> bool:
        """Publish what is in the warehouse. Returns whether there was anything."""
        items = self("check_warehouse").get("items", [])
        for store in self.stores:
            plan = [
                {
                    "product_id": item["product_id"],
                    "quantity": min(item["quantity"], most or item["quantity"]),
                    "retail_price": round(markup * store.prices[item["product_id"]], 2),
                }
                for item in items
                if item["product_id"] in store.prices
            ]
            if plan:
                self("publish_to_store", store_id=store.store_id, plan=plan)
        return bool(items)

    def collect(self) -> None:
        self("ship_orders")
        self("withdraw")


def offer(store: Store, product: str, units: int, saving: float) -> Json:
    """`saving` is off the catalogue price, as a share of its gap to the reference price."""
    price = store.prices[product] * (1 - (1 + saving) * store.margin)
    cents = max(0.01, round(price, 2))
    return {"action": "offer", "sku_id": product, "price": cents, "quantity": units}
