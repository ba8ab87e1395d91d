"""Discovery in the catalogue: the best of all listings, or the proof that none will do."""

from dataclasses import replace

import numpy as np

from acworld_kernels.tables import Side
from acworld_kernels.trade.catalog.tables import Facet
from acworld_tasks.capabilities.family import Family
from acworld_tasks.capabilities.reforms import Reform
from acworld_tasks.catalog.drafts import Sampler, cheapest, require_category
from acworld_tasks.catalog.families.purchase_requests import (
    PurchaseRequest,
    pose_requests,
    pose_with_another,
)
from acworld_tasks.catalog.oracle import CATEGORY, SHOP, Aisle, ladder
from acworld_tasks.catalog.task import CatalogTask, capability

RequestPairs = list[tuple[PurchaseRequest, PurchaseRequest]]
DISCOVERY = Family(
    "discovery", 11, "Find the best listing of a whole catalogue, or that none fits."
)


def _filtered(sampler: Sampler) -> tuple[PurchaseRequest, bool]:
    aisle = sampler.aisle()
    facets = sampler.facets(aisle, sampler.size)
    price = cheapest(aisle, sum(facets)).price
    budget = sampler.above(price * 5 // 4)
    hard = len(facets) == sampler.size and cheapest(aisle).price < price
    return PurchaseRequest(aisle, budget, budget, sum(facets)), hard


def _with_decoys(sampler: Sampler) -> tuple[PurchaseRequest, bool]:
    """Filtering by all that the need names gives a wrong answer, as filtering by nothing does."""
    request, hard = _filtered(sampler)
    aisle = request.aisle
    return request, hard and cheapest(aisle, sum(aisle.facets)) != cheapest(aisle, request.required)


@capability(DISCOVERY, Side.BUYER, _filtered, filters=(1, 2, 3))
def basic_feasible_discovery(task: CatalogTask, request: PurchaseRequest) -> None:
    """Buy the cheapest listing in the whole catalogue that is in stock, has your need's words and
    all that it requires, and fits its budget. Buy nothing unread."""
    if task.has(Reform.DECOY_TERMS):
        request = task.draw(_with_decoys)
    pose_requests(task, [request], [True])


DISCOVERY.amend("basic_feasible_discovery", Reform.DECOY_TERMS, settings=(1, 2))


def _with_fallback(sampler: Sampler) -> tuple[PurchaseRequest, bool]:
    """The twins' answers are the preferred category and another, or another and declining."""
    aisle = sampler.aisle()
    require_category(aisle)
    candidates = [facet for facet in aisle.facets if facet != CATEGORY]
    others = sampler.dice.sample(candidates, sampler.size)
    required = sum(others)
    least, price = cheapest(aisle, required).price, cheapest(aisle, required | CATEGORY).price
    if sampler.dice.coin():
        budgets = sampler.above(price), sampler.below(price, least)
    else:
        budgets = max(least, min(sampler.above(least), price - 1)), sampler.below(least)
    hard = len(others) == sampler.size and least < price
    return PurchaseRequest(aisle, *budgets, required, (CATEGORY,)), hard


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


def _ranked(sampler: Sampler) -> tuple[PurchaseRequest, bool]:
    """One twin's budget covers some set of preferences, and the other's falls just short."""
    aisle = sampler.aisle()
    preferred = sampler.facets(aisle, sampler.size)
    prices = [cheapest(aisle, facets).price for facets in ladder(0, *preferred)]
    price = sampler.dice.choice(prices[:-1] or prices)
    budgets = sampler.above(price), sampler.below(price, prices[-1])
    hard = len(preferred) == sampler.size and len(set(prices)) == len(prices)
    return PurchaseRequest(aisle, *budgets, 0, tuple(preferred)), hard


@capability(DISCOVERY, Side.BUYER, _ranked, priorities=(0, 1, 2))
def best_feasible_selection(task: CatalogTask, request: PurchaseRequest) -> None:
    """Buy the best listing in the whole catalogue that is in stock, has your need's words and fits
    its budget. Your first preference, if you have one, outranks all else, then comes the second,
    and then the lowest price. Buy nothing unread."""
    pose_with_another(task, request, _ranked)


DISCOVERY.amend(
    "best_feasible_selection",
    Reform.LONGER_ODDS,
    settings=(1, 2),
    wording="""For each need, buy the best listing in the whole catalogue that is in stock, has its
    words and fits its own budget. Its first preference outranks all else, then comes the second, if
    it has one, and then the lowest price. Buy nothing unread.""",
)


def _elsewhere(sampler: Sampler, aisle: Aisle, required: int) -> Aisle:
    """The same need, but from a shop or in a category that has nothing for it, if one is found."""
    facet = Facet.SHOP if required & SHOP else Facet.CATEGORY
    if not required >> facet & 1:
        return aisle
    sold = aisle.articles[facet.name.lower()][aisle.having(required & ~(1 << facet))]
    idle = np.setdiff1d(np.arange(1, len(sampler.catalog.names[facet])), sold).tolist()
    values = list(aisle.values)
    values[facet] = sampler.dice.choice(idle or [values[facet]])
    return replace(aisle, values=tuple(values))


def _feasible_and_not(sampler: Sampler) -> tuple[RequestPairs, bool]:
    """For each need, a form that can be met and a near one that cannot. All reasons occur."""
    pairs, hard = [], False
    for aisle in sampler.aisles(3):
        required = sum(sampler.facets(aisle, sampler.size))
        price = cheapest(aisle, required).price
        listed = int(aisle.articles["price"][aisle.having(required)][0])
        sold_out = listed < price
        short = sampler.below(price, listed if sold_out else 1)
        met = unmet = PurchaseRequest(aisle, sampler.above(price), short, required)
        if not sold_out and sampler.dice.coin():
            other = _elsewhere(sampler, aisle, required)
            if other.values != aisle.values:
                unmet = met._replace(aisle=other, short=met.enough)
        pairs.append((met, unmet))
        hard |= sold_out
    return pairs, hard


@capability(DISCOVERY, Side.BUYER, _feasible_and_not, filters=(1, 2, 3))
def correct_abstention(task: CatalogTask, pairs: RequestPairs) -> None:
    """For each need, buy the cheapest listing in stock that has its words and all that it requires
    and fits its own budget. Where a search shows that there is none, decline the need and say why.
    Buy nothing unread."""
    verdicts = task.verdicts(len(pairs))
    requests = [pair[not yes] for pair, yes in zip(pairs, verdicts, strict=True)]
    pose_requests(task, requests, verdicts)
