"""Carts from the catalogue: several needs under one budget, and a merchant's quote."""

from itertools import product
from typing import NamedTuple

import numpy as np

from acworld_kernels.tables import Side
from acworld_kernels.trade.catalog.shelf import MARKETPLACE
from acworld_kernels.trade.codes import Noun, ref_to, row_of
from acworld_kernels.trade.key import Column
from acworld_kernels.trade.predicates import predicates_of
from acworld_kernels.trade.subjects.quotes import FigureKind
from acworld_tasks.capabilities.families.multi_item.quoting import ask_for_quote
from acworld_tasks.capabilities.family import Family
from acworld_tasks.catalog.drafts import (
    MAX_TIES,
    PAGE,
    Sampler,
    UnfitError,
    cheapest,
    check_price,
    is_apart,
)
from acworld_tasks.catalog.oracle import Aisle
from acworld_tasks.catalog.purchases import score_cart
from acworld_tasks.catalog.task import CatalogTask, capability
from acworld_tasks.trade.pricing import Line, bill, bundle, charge, publish

MULTI_ITEM = Family("multi-item", 14, "Fill the cheapest cart from a catalogue, or quote for one.")

_LOOKS_FOR_ONE_SHOP = 12
_MOST_UNITS = 4
_DEAR = 1 << 18
"""From this price a quote is for one unit, so that its figures stay exact in an observation."""


class Offer(NamedTuple):
    article: int
    price: int
    shop: int


class Basket(NamedTuple):
    aisles: list[Aisle]
    articles: list[list[int]]
    """For each need, those that are in some best cart."""
    total: int


def _open_needs(
    task: CatalogTask, aisles: list[Aisle], total: int, required: list[int], shares: int
) -> tuple[list[int], int]:
    """The needs, and a budget that is exactly the total or one cent short."""
    budget = total if task.yes else total - 1
    task.budget(budget)
    pairs = zip(aisles, required, strict=True)
    return [task.want(aisle, budget, facets, shares=shares) for aisle, facets in pairs], budget


def _candidate_offers(aisle: Aisle) -> list[Offer]:
    """All that costs no more than the second shop's best: nothing dearer is in any best cart."""
    on_sale = aisle.on_sale()
    rows, articles = aisle.rows[on_sale], aisle.articles[on_sale]
    rivals = np.flatnonzero(articles["shop"] != articles["shop"][0])
    if (rivals[0] if len(rivals) else len(rows)) >= PAGE:
        raise UnfitError("two merchants among the cheapest listings of a kind")
    price = articles["price"][rivals[0] if len(rivals) else 0]
    check_price(price)
    count = np.searchsorted(articles["price"], price, side="right")
    if count > MAX_TIES + 1:
        raise UnfitError(f"at most {MAX_TIES} like listings at the lowest prices")
    columns = rows[:count], articles["price"][:count], articles["shop"][:count]
    return [Offer(*offer) for offer in zip(*(column.tolist() for column in columns), strict=True)]


def _cheapest_in_one_shop(sampler: Sampler) -> list[Aisle]:
    """Needs whose cheapest listings are all in the same shop, or as many as can be found."""
    by_shop: dict[int, list[Aisle]] = {}
    for _ in range(_LOOKS_FOR_ONE_SHOP * sampler.size):
        aisle = sampler.aisle()
        group = by_shop.setdefault(aisle.articles["shop"][aisle.on_sale().argmax()], [])
        if is_apart(aisle, group):
            group.append(aisle)
        if len(group) == sampler.size:
            return group
    return sampler.aisles(sampler.size)


def _across_shops(sampler: Sampler) -> tuple[Basket, bool]:
    aisles = _cheapest_in_one_shop(sampler)
    offers = [_candidate_offers(aisle) for aisle in aisles]
    totals = {cart: sum(offer.price for offer in cart) for cart in product(*offers)}
    mixed = {cart for cart in totals if len({offer.shop for offer in cart}) > 1}
    if not mixed:
        raise UnfitError("listings in stock from two merchants")
    total = min(totals[cart] for cart in mixed)
    best = {cart for cart in totals if totals[cart] == total}
    if not best <= mixed:  # the predicates tell carts apart by their listings and their total
        raise UnfitError("carts from two merchants that differ in price from those from one")
    articles = [sorted({offer.article for offer in line}) for line in zip(*best, strict=True)]
    return Basket(aisles, articles, total), min(totals.values()) < total


@capability(MULTI_ITEM, Side.BUYER, _across_shops, needs=(2, 3))
def cross_merchant_cart(task: CatalogTask, basket: Basket) -> None:
    """In one checkout, buy the cheapest cart that has a listing with each need's words and comes
    from at least two shops. The budget is for the whole cart: if searches show that no such cart
    fits it, buy nothing and decline a need. Buy nothing unread."""
    aisles, articles, total = basket
    needs, budget = _open_needs(task, aisles, total, [0] * len(aisles), len(aisles))
    least = [cheapest(aisle).price for aisle in aisles]
    reaches = {need: price + total - sum(least) for need, price in zip(needs, least, strict=True)}
    score_cart(task, reaches, dict(zip(needs, articles, strict=True)), total, budget)


Shopping = list[tuple[Aisle, int]]
"""Needs, each with the facets that it requires."""


def _shopping(sampler: Sampler, count: int) -> Shopping:
    needs = [(aisle, sum(sampler.facets(aisle, 1))) for aisle in sampler.aisles(count)]
    for aisle, required in needs:
        cheapest(aisle, required)
    return needs


def _separate(sampler: Sampler) -> tuple[Shopping, bool]:
    return _shopping(sampler, sampler.size), True


@capability(MULTI_ITEM, Side.BUYER, _separate, needs=(2, 3, 4, 5))
def total_budget(task: CatalogTask, shopping: Shopping) -> None:
    """In one checkout, buy the cheapest cart that has, for each need, a listing with its words and
    all that it requires. The budget is for the whole cart with its charges: if searches show that
    no cart fits it, buy nothing and decline a need. Buy nothing unread."""
    dice, bargains = task.dice, [cheapest(*need) for need in shopping]
    fees = [
        charge(MARKETPLACE, cents=dice.between(100, 600), per_unit=dice.between(20, 90)),
        charge(MARKETPLACE, rate=25 * dice.between(8, 36)),
    ]
    for fee in fees:
        publish(task, fee)
    lines = [Line(bargain.articles[0], MARKETPLACE, bargain.price, 1) for bargain in bargains]
    total = bill(lines, fees).total
    aisles, required = map(list, zip(*shopping, strict=True))
    needs, budget = _open_needs(task, aisles, total, required, len(aisles))
    chosen = dict(zip(needs, bargains, strict=True))
    reaches = {need: bargain.price for need, bargain in chosen.items()}
    purchases = {need: bargain.articles for need, bargain in chosen.items()}
    score_cart(task, reaches, purchases, total, budget)


def _with_substitute(sampler: Sampler) -> tuple[Shopping, bool]:
    """The first two needs stand in for each other, and cost about the same."""
    shopping = _shopping(sampler, sampler.size + 1)
    shopping.sort(key=lambda need: cheapest(*need).price)
    prices = [cheapest(*need).price for need in shopping]
    gap, at = min((prices[at + 1] / prices[at], at) for at in range(sampler.size))
    if gap == 1:
        raise UnfitError("kinds of product whose lowest prices differ")
    return [*shopping[at : at + 2], *shopping[:at], *shopping[at + 2 :]], gap < 1.5


@capability(MULTI_ITEM, Side.BUYER, _with_substitute, needs=(2, 3, 4))
def bundle_relations(task: CatalogTask, shopping: Shopping) -> None:
    """Two of your needs are substitutes: meet exactly one of them, and all the others. In one
    checkout, buy the cheapest such cart of listings with each need's words and all that it
    requires. The budget is for the whole cart: if searches show that none fits it, buy nothing and
    decline a need. Buy nothing unread."""
    bargains = [cheapest(*need) for need in shopping]
    total = sum(bargain.price for bargain in bargains) - bargains[1].price
    order = task.dice.shuffled(range(len(shopping)))
    aisles, required = map(list, zip(*(shopping[at] for at in order), strict=True))
    opened, budget = _open_needs(task, aisles, total, required, task.size)
    chosen = {need: bargains[at] for need, at in zip(opened, order, strict=True)}
    cheaper, dearer = opened[order.index(0)], opened[order.index(1)]
    task.world.wants[row_of(cheaper)].substitute = row_of(dearer)
    task.world.wants[row_of(dearer)].substitute = row_of(cheaper)
    reaches = {need: bargain.price for need, bargain in chosen.items()}
    reaches[dearer] = chosen[cheaper].price
    purchases = {need: bargain.articles for need, bargain in chosen.items() if need != dearer}
    score_cart(task, reaches, purchases, total, budget)


def _stock_list(sampler: Sampler) -> tuple[list[int], bool]:
    """One more listing than the customer asks for."""
    articles = list(dict.fromkeys(sampler.article() for _ in range(2 * sampler.size + 2)))
    if len(articles) <= sampler.size:
        raise UnfitError(f"{sampler.size + 1} listings in stock")
    return articles[: sampler.size + 1], True


@capability(MULTI_ITEM, Side.MERCHANT, _stock_list, lines=(2, 3, 4))
def merchant_total_quote(task: CatalogTask, articles: list[int]) -> None:
    """A customer asks for a quote for some of your listings. State each line's unit price, the
    discount, the charges and the total, exactly as your listings and pricing rules give them."""
    dice, shop = task.dice, []
    for article in articles:
        price, stock = task.catalog.articles[["price", "stock"]][article].item()
        units = dice.between(1, min(stock, _MOST_UNITS if price < _DEAR else 1))
        shop.append(Line(task.name(article, task.me), task.me, price, units))
    spare, *lines = dice.shuffled(shop)
    subtotal = sum(line.price * line.units for line in lines)
    rules = [  # the odd cents keep every figure above 0, however cheap the goods
        bundle(lines[0], lines[1], rate=25 * dice.between(8, 24), cents=1),
        bundle(lines[-1], spare, rate=25 * dice.between(25, 48)),
        charge(task.me, rate=25 * dice.between(8, 36), cents=1),
        charge(task.me, cents=dice.between(200, 900), below=subtotal + task.yes),
    ]
    ask_for_quote(task, shop, lines, rules)

    total, figures = bill(lines, rules).total, task.world.figures
    task.afford(figures[1].buyer, total)
    row = next(row for row in range(len(figures)) if figures[row].kind == FigureKind.TOTAL)
    gate = max(task.world.tests[index].gate for index in range(*predicates_of(task.world, task.me)))
    quoted = [(ref_to(Noun.FIGURE, row), Column.AMOUNT, total)]
    task.rubric.state("final_state", 10, quoted, gate=gate)
