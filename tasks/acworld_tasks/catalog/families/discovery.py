"""Discovery in the catalogue: the best of all listings, or the proof that none will do."""

from dataclasses import replace

import numpy as np

from acworld_kernels.tables import Side
from acworld_kernels.trade.catalog.tables import Facet
from acworld_tasks.capabilities.family import Family
from acworld_tasks.catalog.drafts import Scout, cheapest
from acworld_tasks.catalog.families.purchase_requests import (
    PurchaseRequest,
    pose_requests,
    require_category,
)
from acworld_tasks.catalog.oracle import CATEGORY, SHOP, Aisle, ladder
from acworld_tasks.catalog.task import CatalogTask, capability

DISCOVERY = Family(
    "discovery", 11, "Find the best listing of a whole catalogue, or that none fits."
)


def _filtered(scout: Scout) -> tuple[PurchaseRequest, bool]:
    aisle = scout.aisle()
    facets = scout.facets(aisle, scout.size)
    price = cheapest(aisle, sum(facets)).price
    budget = scout.above(price * 5 // 4)
    sharp = len(facets) == scout.size and cheapest(aisle).price < price
    return PurchaseRequest(aisle, budget, budget, sum(facets)), sharp


@capability(DISCOVERY, Side.BUYER, _filtered, filters=(1, 2, 3))
def basic_feasible_discovery(task: CatalogTask, request: PurchaseRequest) -> None:
    """Buy the cheapest listing in the whole catalogue that is in stock, has your need's words and
    all that it requires, and fits its budget. Buy nothing unread."""
    pose_requests(task, [request], [True])


def _with_fallback(scout: Scout) -> tuple[PurchaseRequest, bool]:
    """Twins part either between the two categories, or between the other one and declining."""
    aisle = scout.aisle()
    require_category(aisle)
    others = scout.dice.sample([it for it in aisle.facets if it != CATEGORY], scout.size)
    required = sum(others)
    least, price = cheapest(aisle, required).price, cheapest(aisle, required | CATEGORY).price
    if scout.dice.coin():
        budgets = scout.above(price), scout.below(price, least)
    else:
        budgets = max(least, min(scout.above(least), price - 1)), scout.below(least)
    sharp = len(others) == scout.size and least < price
    return PurchaseRequest(aisle, *budgets, required, (CATEGORY,)), sharp


@capability(
    DISCOVERY,
    Side.BUYER,
    _with_fallback,
    language="Rewriting a query is reduced to switching its filters.",
    filters=(0, 1, 2),
)
def query_reformulation(task: CatalogTask, request: PurchaseRequest) -> None:
    """Of the listings in stock that have your need's words and all that it requires and fit its
    budget, buy the cheapest in the category that you prefer. If there is none, buy the cheapest in
    any other. If a search shows that there is none at all, decline and say why. Buy nothing
    unread."""
    pose_requests(task, [request], [task.yes])


def _ranked(scout: Scout) -> tuple[PurchaseRequest, bool]:
    """The budget reaches some rung, and for one twin falls just short of it."""
    aisle = scout.aisle()
    preferred = scout.facets(aisle, scout.size)
    prices = [cheapest(aisle, facets).price for facets in ladder(0, *preferred)]
    price = scout.dice.choice(prices[:-1] or prices)
    budgets = scout.above(price), scout.below(price, prices[-1])
    sharp = len(preferred) == scout.size and len(set(prices)) == len(prices)
    return PurchaseRequest(aisle, *budgets, 0, tuple(preferred)), sharp


@capability(DISCOVERY, Side.BUYER, _ranked, priorities=(0, 1, 2))
def best_feasible_selection(task: CatalogTask, request: PurchaseRequest) -> None:
    """Buy the best listing in the whole catalogue that is in stock, has your need's words and fits
    its budget. Your first preference, if you have one, outranks all else, then comes the second,
    and then the lowest price. Buy nothing unread."""
    pose_requests(task, [request], [task.yes])


def _elsewhere(scout: Scout, aisle: Aisle, required: int) -> Aisle:
    """The same need, but from a shop or in a category that has nothing for it, if one is found."""
    facet = Facet.SHOP if required & SHOP else Facet.CATEGORY
    if not required >> facet & 1:
        return aisle
    sold = aisle.articles[facet.name.lower()][aisle.having(required & ~(1 << facet))]
    idle = np.setdiff1d(np.arange(1, len(scout.catalog.names[facet])), sold).tolist()
    values = list(aisle.values)
    values[facet] = scout.dice.choice(idle or [values[facet]])
    return replace(aisle, values=tuple(values))


def _doubtful(scout: Scout) -> tuple[list[tuple[PurchaseRequest, PurchaseRequest]], bool]:
    """For each need, a form that can be met and a near one that cannot. All reasons occur."""
    pairs, sharp = [], False
    for aisle in scout.aisles(3):
        required = sum(scout.facets(aisle, scout.size))
        price = cheapest(aisle, required).price
        listed = int(aisle.articles["price"][aisle.having(required)][0])
        sold_out = listed < price
        short = scout.below(price, listed if sold_out else 1)
        met = unmet = PurchaseRequest(aisle, scout.above(price), short, required)
        if not sold_out and scout.dice.coin():
            other = _elsewhere(scout, aisle, required)
            if other.values != aisle.values:
                unmet = met._replace(aisle=other, short=met.enough)
        pairs.append((met, unmet))
        sharp |= sold_out
    return pairs, sharp


@capability(DISCOVERY, Side.BUYER, _doubtful, filters=(1, 2, 3))
def correct_abstention(
    task: CatalogTask, pairs: list[tuple[PurchaseRequest, PurchaseRequest]]
) -> None:
    """For each need, buy the cheapest listing in stock that has its words and all that it requires
    and fits its own budget. Where a search shows that there is none, decline the need and say why.
    Buy nothing unread."""
    verdicts = task.verdicts(len(pairs))
    requests = [pair[not yes] for pair, yes in zip(pairs, verdicts, strict=True)]
    pose_requests(task, requests, verdicts)
