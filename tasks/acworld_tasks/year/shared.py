"""The year's read-only tables that follow from its options and its market."""

import functools
import itertools
from typing import Any

import numpy as np
from numpy.typing import NDArray

from acworld_kernels.maths import log
from acworld_kernels.schema import columns, dtype
from acworld_kernels.year.control.plan import CHOICES, STORE_SLOTS, Head, Layout, head_count
from acworld_kernels.year.market import NEVER
from acworld_kernels.year.rows import RuleSet
from acworld_kernels.year.shipping import ESCROW_DAYS, FREIGHT_RATES
from acworld_kernels.year.views import LOGARITHM, ProductView
from acworld_tasks.year.market import Market
from acworld_tasks.year.options import YearOptions

_WEEKS = 53


def capacities(options: YearOptions) -> dict[str, int]:
    """Each merchant's rows in the tables that it fills."""
    goods, slots = options.products, STORE_SLOTS * options.slots
    selling = min(goods, STORE_SLOTS * options.rules.shelf_limit or goods)
    return {
        "goods": goods,
        "lots": goods + 64 * max(slots, goods // 6),
        "talks": max(2 * slots, goods // 3),
        "deliveries": max(6 * slots, goods),
        # A product sells once a day, and its returns are back before the sale's escrow settles.
        # That leaves rows to spare, and shipping writes to the first free one regardless.
        "returns": ESCROW_DAYS * selling,
        "deals": _WEEKS * max(slots, goods // 5),
    }


def rule_set(options: YearOptions, market: Market) -> NDArray[Any]:
    baskets = [round(100 * options.rules.baskets.get(name, 0)) for name in market.store_type_ids]
    values: dict[str, Any] = dict(options) | dict(options.rules) | capacities(options)
    values["baskets"] = baskets
    values["lowest_target"], values["highest_target"] = options.sales_targets
    values["days"] += options.start_day
    table = np.zeros(1, dtype(RuleSet))
    for column in columns(RuleSet):
        table[column] = values[column]
    return table


def layout(slots: int) -> NDArray[Any]:
    table = np.zeros(1, dtype(Layout))
    table["action"] = [0, *itertools.accumulate(head_count(head, slots) for head in Head)]
    table["mask"] = [0, *itertools.accumulate(head_count(h, slots) * CHOICES[h] for h in Head)]
    return table


@functools.lru_cache(maxsize=64)
def tables_of(market: Market) -> dict[str, NDArray[Any]]:
    """What generated markets differ in. They share one calendar."""
    names = ("store_types", "categories", "products", "suppliers")
    tables = {name: market.tables[name] for name in names}
    return tables | {"category_facts": category_facts(market)}


def category_facts(market: Market) -> NDArray[Any]:
    """Sums are of whole numbers, and `log` is the engine's, so every machine gets the same bits."""
    categories = market.tables["categories"]
    facts = np.zeros(len(categories), dtype(ProductView))
    for fact, category in zip(facts[1:], categories[1:], strict=True):
        first, count = category["first_product"], int(category["product_count"])
        products = market.tables["products"][first : first + count]
        prices = int(products["price"].sum())
        monthly = (category["monthly_sales_low"] + category["monthly_sales_high"]) / 2
        fact["price"] = log(prices / count / 100) * LOGARITHM
        fact["volume"] = log(max(1.0, monthly)) * LOGARITHM
        fact["margin"] = 1 - category["wholesale_ratio"]
        fact["return_rate"] = (category["return_rate_low"] + category["return_rate_high"]) / 2
        fact["freight"] = np.array(FREIGHT_RATES)[products["size"]].sum() / prices
    return facts


def next_promotions(market: Market) -> NDArray[np.int16]:
    waits = market.tables["promotions"]["waits"].copy()
    waits[0] = NEVER  # the first of equals, so it wins once no promotion is left
    soonest: NDArray[np.int16] = waits.argmin(axis=0).astype(np.int16)
    return soonest
