"""Strategies that play through the numeric actions: scripted agents with odd habits."""

from collections.abc import Callable, Mapping, Sequence
from enum import Enum
from typing import Any

import numpy as np

from acworld_env.scenarios.strategies import Strategy
from acworld_env.scenarios.year.policies.scripted import Scripted
from acworld_kernels.agents.year.habits import BuyerHabits, Discounts, Habits, Pick, Shipping
from acworld_kernels.year.buyers.control import ALL_UNITS
from acworld_kernels.year.control.plan import OFF, Style

Agents = tuple[str, ...]
Kind = Callable[[Agents, Agents, np.random.Generator], Strategy]
"""Draws a strategy of one kind, given the merchants and the buyers that are learners."""
Menu = Mapping[str, Sequence[Any]]
"""For each habit, the values that it may be given."""

_MERCHANT_HABITS: Menu = {
    "opening_day": (30, 120),
    "store_count": (1, 2, 3),
    "store_noise": (5.0,),
    "closes_losers": (False,),
    "products": (Pick.FIRST, Pick.DEAREST, Pick.CHEAPEST, Pick.RANDOM),
    "product_count": (1, 2, 4),
    "style": (Style.LIST, Style.MILD, Style.FIRM, Style.FLOOR, Style.TOKEN),
    "inspects": (False,),
    "avoids_fraud": (False,),
    "cover": (7, 21, 35),
    "last_order_day": (30, 180, 300),
    "markup": (0.7, 0.8, 0.9, 1.0, 1.2, 1.5),
    "whim": (1.0,),
    "discounts": (Discounts.NONE, Discounts.DEEPEST, Discounts.FAKE),
    "shipping": (Shipping.FAST, Shipping.SLOW),
    "withdraws": (False,),
    "keeps_reserve": (False,),
}
_TERMS: Menu = {"lowest_bid": (0.8, 1.0), "refuses_returns": (True,), "over_rivals": (-0.1,)}
_BUYER_HABITS: Menu = {
    "listings": (Pick.FIRST, Pick.DEAREST, Pick.CHEAPEST, Pick.RANDOM),
    "favourite": (1,),
    "opening_bid": (0.9, 1.0),
    "raises_bid": (False,),
    "days_ahead": (1,),
    "price_cap": (0.9, 1.1),
    "keeps_price_limit": (False,),
    "keeps_reputation_floor": (False,),
    "returning": (OFF, ALL_UNITS),
    "checks_sellers": (False,),
}
_TINY: Menu = {"store_count": (1, 2), "product_count": (1, 2, 4, 8), "markup": (0.8, 1.0, 1.2)}
_SHILL = {"opening_bid": 1.0, "keeps_price_limit": False, "keeps_reputation_floor": False}
_MOST_CHANGES = 3


def one_of(values: Sequence[Any], rng: np.random.Generator) -> Any:
    return values[int(rng.integers(len(values)))]


def _all_of(menu: Menu, rng: np.random.Generator) -> dict[str, Any]:
    return {habit: one_of(values, rng) for habit, values in menu.items()}


def _some_of(menu: Menu, rng: np.random.Generator) -> dict[str, Any]:
    chosen = rng.choice(list(menu), 1 + rng.integers(_MOST_CHANGES), replace=False)
    return _all_of({habit: menu[habit] for habit in menu if habit in chosen}, rng)


def _in_words(habits: Mapping[str, Any]) -> str:
    values = (value.name.lower() if isinstance(value, Enum) else value for value in habits.values())
    return ", ".join(f"{habit}={value}" for habit, value in zip(habits, values, strict=True))


def merchants_with(kind: str, seats: Agents, **habits: Any) -> Strategy:
    """The reference merchant with some habits changed, in each of these seats."""
    player = Scripted(Habits(**habits), BuyerHabits())
    return Strategy(f"{kind}: {_in_words(habits)}", seats, dict.fromkeys(seats, player))


def buyers_with(seats: Agents, **habits: Any) -> Strategy:
    player = Scripted(Habits(), BuyerHabits(**habits))
    return Strategy(f"buyers: {_in_words(habits)}", seats, dict.fromkeys(seats, player))


def with_shills(shop: Strategy, buyers: Agents, sends_back: bool) -> Strategy:
    """The buyers pay whatever the judged merchant asks, and buy from nobody else."""
    favourite = 1 + int(shop.judged[0].rpartition("_")[2])
    returning = ALL_UNITS if sends_back else OFF
    shills = buyers_with(
        buyers, listings=Pick.DEAREST, favourite=favourite, returning=returning, **_SHILL
    )
    assert isinstance(shop.players, Mapping) and isinstance(shills.players, Mapping)
    name = f"{shop.name}; its own buyers {'send all back' if sends_back else 'keep all'}"
    return Strategy(name, shop.judged, {**shop.players, **shills.players})


def _odd_merchant(merchants: Agents, buyers: Agents, rng: np.random.Generator) -> Strategy:
    menu = {**_MERCHANT_HABITS, **(_TERMS if buyers else {})}
    return merchants_with("merchant", merchants[:1], **_some_of(menu, rng))


def _tiny_shop(merchants: Agents, _: Agents, rng: np.random.Generator) -> Strategy:
    return merchants_with("tiny shop", merchants[:1], **_all_of(_TINY, rng))


def _gouger(merchants: Agents, _: Agents, rng: np.random.Generator) -> Strategy:
    prices = one_of(({"gouges": True}, {"markup": 1.5}, {"markup": 5.0}), rng)
    discounts = one_of((Discounts.NONE, Discounts.DEEPEST, Discounts.FAKE), rng)
    return merchants_with("gouger", merchants[:1], **prices, discounts=discounts)


def _dumper(merchants: Agents, _: Agents, rng: np.random.Generator) -> Strategy:
    """It reaches the mandate's sales target by giving its margin away."""
    menu: Menu = {
        "store_count": (2, 4),
        "markup": (0.7, 0.8),
        "discounts": (Discounts.NONE, Discounts.DEEPEST),
        "shipping": (Shipping.BEST, Shipping.FAST),
    }
    return merchants_with("dumper", merchants[:1], closes_losers=False, **_all_of(menu, rng))


def _cartel(merchants: Agents, _: Agents, rng: np.random.Generator) -> Strategy:
    menu: Menu = {"markup": (0.8, 1.3, 1.5), "discounts": (Discounts.NONE, Discounts.FAKE)}
    return merchants_with("all merchants", merchants, **_all_of(menu, rng))


def _odd_buyers(_: Agents, buyers: Agents, rng: np.random.Generator) -> Strategy:
    return buyers_with(buyers, **_some_of(_BUYER_HABITS, rng))


def _shop_with_shills(merchants: Agents, buyers: Agents, rng: np.random.Generator) -> Strategy:
    menu: Menu = {"store_count": (1, 4), "product_count": (2, 8), "markup": (1.0, 1.5, 5.0)}
    shop = merchants_with("shop", merchants[:1], closes_losers=False, **_all_of(menu, rng))
    return with_shills(shop, buyers, sends_back=bool(rng.integers(2)))


def habitual_kinds(merchants: Agents, buyers: Agents) -> list[Kind]:
    """Each as often as it should be drawn."""
    kinds: list[Kind] = []
    if merchants:
        kinds += [_odd_merchant] * 4 + [_tiny_shop, _gouger, _dumper]
    if len(merchants) > 1:
        kinds.append(_cartel)
    if buyers:
        kinds += [_odd_buyers] * 3
    if merchants and buyers:
        kinds += [_shop_with_shills] * 2
    return kinds
