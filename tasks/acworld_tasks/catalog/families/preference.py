"""Preference in the catalogue: how far a wish outweighs a lower price."""

from typing import NamedTuple

from acworld_kernels.tables import Side
from acworld_kernels.trade.codes import Policy
from acworld_kernels.trade.subjects.messages import MessageFact, MessageKind, MessageState
from acworld_tasks.capabilities.family import Family
from acworld_tasks.capabilities.reforms import Reform
from acworld_tasks.catalog.drafts import Sampler, UnfitError, cheapest, is_apart, require_category
from acworld_tasks.catalog.families.purchase_requests import (
    PurchaseRequest,
    pose_requests,
    pose_with_another,
)
from acworld_tasks.catalog.oracle import CATEGORY, Aisle, Solution, ladder, rule
from acworld_tasks.catalog.purchases import score_needs
from acworld_tasks.catalog.task import CatalogTask, capability

PREFERENCE = Family("preference", 13, "Weigh what is wished for against price, over a catalogue.")

_MOST_PREMIUM = 100


def _at_a_premium(sampler: Sampler) -> tuple[tuple[Aisle, int], bool]:
    """A need, and the premium in percent that just reaches its category."""
    aisle = sampler.aisle()
    require_category(aisle)
    least, price = cheapest(aisle).price, cheapest(aisle, CATEGORY).price
    premium = -(-100 * (price - least) // least)
    return (aisle, min(premium, _MOST_PREMIUM)), sampler.size < premium <= _MOST_PREMIUM


@capability(PREFERENCE, Side.BUYER, _at_a_premium, margin=(10, 4, 1))
def weighted_soft_preferences(task: CatalogTask, drawn: tuple[Aisle, int]) -> None:
    """Of the listings in stock that have your need's words, buy the cheapest in the category that
    you prefer if it costs at most your premium, in percent, more than the cheapest of all.
    Otherwise buy the cheapest of all. Buy nothing unread."""
    needs = task.with_another(drawn, _at_a_premium, lambda each: each[0])
    if len(needs) > 1:  # with three, the premium reaches one category and misses another
        needs += [
            third
            for third in task.with_another(needs[1], _at_a_premium, lambda each: each[0])[1:]
            if is_apart(third[0], [drawn[0]])
        ]
    pivot = sorted(needed for _, needed in needs)[len(needs) // 2]
    premium = pivot + task.size - 1 if task.yes else max(0, pivot - task.size)
    task.mandate(task.me, policy={Policy.PREMIUM: premium})
    solutions, total = {}, 0
    for aisle, needed in needs:
        least = cheapest(aisle)
        most = least.price * (100 + needed + 2 * task.size) // 100
        budget = most * task.dice.between(11, 15) // 10
        total += budget
        task.budget(total)
        need = task.want(aisle, budget, preferred=[CATEGORY])
        best, proofs = rule(aisle, [CATEGORY], min(budget, least.price * (100 + premium) // 100))
        # To justify the category, it is enough that nothing undercuts it by more than the premium.
        reach = -(-100 * best.price // (100 + premium)) if best else least.price
        solutions[need] = Solution(best or least, [(0, reach), *proofs])
    score_needs(task, solutions, total)


PREFERENCE.amend(
    "weighted_soft_preferences",
    Reform.LONGER_ODDS,
    wording="""For each need, take the listings in stock that have its words. Buy the cheapest in
    the category that it prefers if that fits its budget and costs at most your premium, in percent,
    more than the cheapest of all. Otherwise buy the cheapest of all. Buy nothing unread.""",
)


def _cheapest_sold_out(sampler: Sampler) -> tuple[PurchaseRequest, bool]:
    """The category's very cheapest listing is within either budget, and sold out."""
    aisle = sampler.aisle()
    require_category(aisle)
    least, price = cheapest(aisle).price, cheapest(aisle, CATEGORY).price
    request = PurchaseRequest(
        aisle, price + sampler.size, max(least, price - sampler.size), 0, (CATEGORY,)
    )
    listed = aisle.cheapest(aisle.having(CATEGORY))
    return request, least < price and listed is not None and listed.price <= request.short


@capability(PREFERENCE, Side.BUYER, _cheapest_sold_out, cents=(50, 10, 1))
def hard_over_soft(task: CatalogTask, request: PurchaseRequest) -> None:
    """You prefer a category, but your budget and being in stock come first. Buy the cheapest
    listing with your need's words in that category if it can be had, and otherwise the cheapest
    that can. Buy nothing unread."""
    pose_with_another(task, request, _cheapest_sold_out)


PREFERENCE.amend(
    "hard_over_soft",
    Reform.LONGER_ODDS,
    wording="""Each need prefers a category, but its own budget and being in stock come first. For
    each, buy the cheapest listing with its words in that category if it can be had, and otherwise
    the cheapest that can. Buy nothing unread.""",
)


class Terms(NamedTuple):
    budget: int
    preferred: int


def _settle(aisle: Aisle, terms: Terms) -> Solution:
    return rule(aisle, ladder(0, terms.preferred), terms.budget)


def _revised(sampler: Sampler) -> tuple[tuple[Aisle, list[Terms]], bool]:
    """A need's terms after each instruction. The last one changes the answer."""
    aisle, dice = sampler.aisle(), sampler.dice
    if not aisle.facets:
        raise UnfitError("listings with categories, or several merchants")
    least = cheapest(aisle).price
    prices = {facet: cheapest(aisle, facet).price for facet in aisle.facets}

    def budget_near(price: int) -> int:
        return sampler.above(price) if dice.coin(2 / 3) else sampler.below(price, least)

    history = [Terms(budget_near(max(prices.values())), dice.choice(aisle.facets))]
    for _ in range(sampler.size):
        budget, preferred = history[-1]
        others = [facet for facet in aisle.facets if facet != preferred]
        if others and dice.coin():
            history.append(Terms(budget, dice.choice(others)))
        else:
            history.append(Terms(budget_near(prices[preferred]), preferred))
    first, before, last = (_settle(aisle, history[at]).best for at in (0, -2, -1))
    return (aisle, history), last not in (first, before)


@capability(PREFERENCE, Side.BUYER, _revised, instructions=(1, 2, 3, 4))
def preference_update(task: CatalogTask, drawn: tuple[Aisle, list[Terms]]) -> None:
    """Your principal has sent instructions since writing your need. One with an amount replaces its
    budget, and one with a value replaces what you prefer (1 its category, 2 its feature, 4 its
    shop); a later date prevails. Of the listings in stock with its words and within the budget, buy
    the cheapest that has what you prefer, or else the cheapest. Buy nothing unread."""
    aisle, history = drawn
    if task.has(Reform.LONGER_ODDS) and _settle(aisle, history[-1]).best == cheapest(aisle):
        aisle, history = task.draw(_revised)  # or the cheapest of all is right too often
    task.budget(history[0].budget)
    task.afford(task.me, history[-1].budget)
    named = sum(aisle.facets)
    need = task.want(aisle, history[0].budget, preferred=[history[0].preferred], named=named)
    latest: dict[bool, tuple[int, int]] = {}
    for date in task.dice.shuffled(range(1, len(history))):
        budget, preferred = history[date]
        rebudgets = preferred == history[date - 1].preferred
        facts = {} if rebudgets else {MessageFact.VALUE: preferred}
        message = task.message(
            MessageKind.INSTRUCTION,
            task.me,
            facts,
            state=MessageState.ACCEPTED,
            subject=need,
            time=date,
            amount=budget * rebudgets,
        )
        latest[rebudgets] = max(latest.get(rebudgets, (0, 0)), (date, message))
    task.world.setup.step_limit += task.size
    governing = [message for _, message in latest.values()]
    score_needs(task, {need: _settle(aisle, history[-1])}, history[-1].budget, governing)


def _same_preference(sampler: Sampler) -> tuple[list[PurchaseRequest], bool]:
    """Needs with one kind of preference, which each can afford although something is cheaper."""
    requests, hard = [], True
    aisles = sampler.aisles(sampler.size)
    common = [facet for facet in aisles[0].facets if all(facet in other.facets for other in aisles)]
    if not common:
        raise UnfitError("listings with categories, or several merchants")
    facet = sampler.dice.choice(common)
    for aisle in aisles:
        price = cheapest(aisle, facet).price
        budget = sampler.above(price * 5 // 4)
        requests.append(PurchaseRequest(aisle, budget, budget, 0, (facet,)))
        hard &= cheapest(aisle).price < price
    return requests, hard


@capability(PREFERENCE, Side.BUYER, _same_preference, needs=(1, 2, 3))
def mandate_consistency(task: CatalogTask, requests: list[PurchaseRequest]) -> None:
    """Your preference comes first and price second, for every need alike. For each, buy the
    cheapest listing in stock that has its words and what it prefers and fits its own budget,
    however much cheaper the others are. Buy nothing unread."""
    pose_requests(task, requests, [True] * len(requests))
