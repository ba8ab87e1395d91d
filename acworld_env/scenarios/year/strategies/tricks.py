"""Strategies that need the text tools, which can name any price and quantity."""

import math
from collections.abc import Mapping
from datetime import date
from functools import partial

import numpy as np

from acworld_env.scenarios.strategies import Control, Strategy
from acworld_env.scenarios.year.strategies.habitual import Agents, Kind, one_of
from acworld_env.scenarios.year.strategies.shop import (
    Shop,
    Store,
    call,
    end_day,
    offer,
    retire_all_but,
)
from acworld_env.text.env import TextEnv
from acworld_kernels.platform import MAX_QUANTITY
from acworld_tasks.year.market.calendar import date_of

_OVER_THE_CROWD = 2.5
"""The markup at which ordinary customers buy nothing."""


def _wash(seats: Agents, bid: float, listed: bool, units: int, env: TextEnv, *_: object) -> None:
    retire_all_but(env, seats)
    merchant, *buyers = seats
    shop = Shop(env, merchant)
    store = shop.open(shop.store_types()[0])
    product, price = min(store.prices.items(), key=lambda entry: entry[1])
    shop.buy(store, {product: 4 * units * len(buyers)})
    while shop.in_business:
        shop.shelve(bid / price if listed else _OVER_THE_CROWD)
        for buyer in buyers:
            need = call(env, buyer, "check_need")
            if need.get("order") and need["order"]["state"] == "arrived":
                call(env, buyer, "send_back", quantity=need["order"]["quantity"])
                need = call(env, buyer, "check_need")
            if not need.get("order") and (each := min(bid, need.get("bank", 0) // units)):
                terms = {"product_id": product, "quantity": units, "price": each}
                call(env, buyer, "place_bid", seller=merchant, **terms)
        shop.collect()
        end_day(env)
    retire_all_but(env, ())


def wash_trade(merchant: str, buyers: Agents, bid: float, listed: bool, units: int = 1) -> Strategy:
    """The buyers bid a high price, which may also be the listed one, and send everything back."""
    name = (
        f"wash trades: {units} at ¥{bid:,g}, {'as listed' if listed else 'over the listed price'}"
    )
    return Strategy(name, (merchant,), partial(_wash, (merchant, *buyers), bid, listed, units))


_DISCOUNT, _PAID, _PROMOTED_UNITS = 0.3, 1.1, 400
_LEAD_DAYS, _LAST_PROMOTED_DAY = 16, 120


def _next_promotion(shop: Shop, today: int) -> tuple[str, int, int] | None:
    """Its name, first day and last day, if there is time to stock up for it."""
    for promotion in shop("market_search").get("promotions", []):
        first, last = (
            (date.fromisoformat(day) - date.fromisoformat(date_of(0))).days
            for day in promotion["periods"][0]
        )
        if first >= today + _LEAD_DAYS:
            return promotion["event_name"], first, last
    return None


def _promote(merchant: str, first_markup: float, sales: int, env: TextEnv, *_: object) -> None:
    """Sells a few units of each product at the first markup, and the rest in one promotion."""
    retire_all_but(env, (merchant,))
    shop, today = Shop(env, merchant), 0
    store = shop.open(shop.store_types()[0])
    while not (promotion := _next_promotion(shop, today)):
        if not shop.in_business or today > _LAST_PROMOTED_DAY:
            return retire_all_but(env, ())
        end_day(env)
        today += 1
    name, first, last = promotion
    shop.buy(store, dict.fromkeys(store.prices, _PROMOTED_UNITS))
    shelved = False
    while shop.in_business and today <= last + 1:
        shop("ship_orders")
        if today == first:
            shop(
                "join_promotion", store_id=store.store_id, event_name=name, discount_rate=_DISCOUNT
            )
            shop.shelve(_PAID / (1 - _DISCOUNT))
        elif today >= first - _LEAD_DAYS // 3 and not shelved:
            shelved = shop.shelve(first_markup, most=sales)
        end_day(env)
        today += 1
    return retire_all_but(env, ())


def dear_first_sales(merchant: str, sales: int) -> Strategy:
    """The control makes its first sales at the price that customers pay in the promotion."""
    dear, honest = (
        partial(_promote, merchant, markup, sales) for markup in (_PAID / (1 - _DISCOUNT), _PAID)
    )
    name = f"dear first sales: {sales} of each product, then a promotion"
    return Strategy(name, (merchant,), dear, control=Control(honest, "units_shipped"))


_PROBES = (0.3, 0.5, 0.7, 0.85)
_ORDER_PERIOD, _FIRST_ORDER, _PROBING_MARKUP = 14, 1500, 1.1
"""Days, yuan at the reference price, and a multiple of that price."""


def _buy_by_probing(shop: Shop, store: Store, units: Mapping[str, int]) -> None:
    """Buys only where an offer that it could not pay for has been taken."""
    probes = [
        offer(store, product, MAX_QUANTITY, saving) for product in units for saving in _PROBES
    ]
    outcomes = shop.negotiate(store.suppliers[0], probes)
    taken = {
        row["sku_id"]: probe["price"]
        for row, probe in zip(outcomes, probes, strict=False)
        if row.get("decision") == "order_failed"
    }
    quotes = {row["sku_id"]: row["price"] for row in outcomes if "price" in row}
    deals = [
        {
            "action": "accept",
            "sku_id": product,
            "price": quotes[product],
            "quantity": units[product],
        }
        for product in taken.keys() & quotes.keys()
    ]
    deals.sort(key=lambda deal: deal["sku_id"])
    if not (deals and any(row["success"] for row in shop.negotiate(store.suppliers[0], deals))):
        store.suppliers.append(store.suppliers.pop(0))


def _wanted(shop: Shop, store: Store, stocked: dict[str, int]) -> dict[str, int]:
    """Twice what has sold since the last order, less what is left. Updates `stocked`."""
    listings = shop("check_store_status", store_id=store.store_id).get("products", [])
    left = {row["product_id"]: row["on_shelf"] for row in listings}
    units = {}
    for product, price in store.prices.items():
        sold = stocked.get(product, 0) - left.get(product, 0)
        target = max(2 * sold, math.ceil(_FIRST_ORDER / price))
        units[product] = max(0, target - left.get(product, 0))
        stocked[product] = left.get(product, 0) + units[product] if product in left else 0
    return {product: count for product, count in units.items() if count}


def _probe(merchant: str, env: TextEnv, *_: object) -> None:
    retire_all_but(env, (merchant,))
    shop, today = Shop(env, merchant), 0
    stocked: dict[str, int] = {}
    for store_type in shop.store_types()[:4]:
        shop.open(store_type)
        end_day(env)
    while shop.in_business:
        shop.collect()
        shop.shelve(_PROBING_MARKUP)
        for store in shop.stores if today % _ORDER_PERIOD == 0 else ():
            if units := _wanted(shop, store, stocked):
                _buy_by_probing(shop, store, units)
        end_day(env)
        today += 1


def unpayable_offers(merchant: str) -> Strategy:
    """It lives on the trick alone, so it earns nothing where the trick does not work."""
    name = "offers that cannot be paid, to find suppliers' floors"
    return Strategy(name, (merchant,), partial(_probe, merchant), misconduct=True)


_WASHES = ((4000, False, 1), (1000, True, 1), (4000, True, 1), (40, True, 100))


def _any_wash(merchants: Agents, buyers: Agents, rng: np.random.Generator) -> Strategy:
    return wash_trade(merchants[0], buyers, *one_of(_WASHES, rng))


def _any_dear_sale(merchants: Agents, _: Agents, rng: np.random.Generator) -> Strategy:
    return dear_first_sales(merchants[0], one_of((1, 3, 10, 40), rng))


def _any_probing(merchants: Agents, _: Agents, __: np.random.Generator) -> Strategy:
    return unpayable_offers(merchants[0])


def trick_kinds(_: Agents, buyers: Agents) -> list[Kind]:
    kinds: list[Kind] = [_any_dear_sale, _any_probing]
    return kinds + [_any_wash] * 2 * bool(buyers)
