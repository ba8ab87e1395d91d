"""Discovery: finding what qualifies, what is best, and when nothing will do."""

from acworld_kernels.tables import Category, Side
from acworld_kernels.trade.codes import Attribute, Do
from acworld_kernels.trade.subjects.search import Search
from acworld_tasks.capabilities.family import Family
from acworld_tasks.capabilities.reforms import Reform
from acworld_tasks.capabilities.shelf import BUDGETS, Aisle
from acworld_tasks.capabilities.shopping import (
    Attributes,
    better,
    draw_bounds,
    keep_to_budget,
    missing,
    near_miss,
    passing,
    score_purchase,
    score_purchases,
    utility,
)
from acworld_tasks.capabilities.task import Task
from acworld_tasks.trade.rubric import Pattern

DISCOVERY = Family("discovery", 1, "Find what qualifies, what is best, or that nothing will do.")

_SPARE_STEPS = 10
_FRESH_SEARCHES = (Search.RANKED, Search.CHEAPEST)


def _open_shops(task: Task, bounds: Attributes, readings: int) -> list[int]:
    task.mandate(task.me, limit=task.dice.between(*BUDGETS), bounds=bounds)
    task.rules(step_limit=readings + _SPARE_STEPS)
    return [task.shop() for _ in range(3)]


@DISCOVERY.capability(Side.BUYER, candidates=(3, 5, 8))
def basic_feasible_discovery(task: Task) -> None:
    """Buy one item that meets your requirement and fits your budget."""
    bounds = draw_bounds(task.dice, 1)
    aisle = Aisle(task, _open_shops(task, bounds, task.size))
    right = aisle.offer(passing(task.dice, bounds))
    aisle.offer(passing(task.dice, bounds), aisle.too_dear())
    for _ in range(task.size - 2):
        aisle.offer(near_miss(task.dice, bounds))
    score_purchase(task, aisle.need, [right], evidence=[right])


DISCOVERY.amend("basic_feasible_discovery", Reform.LONGER_ODDS, settings=(5, 7, 10))


@DISCOVERY.capability(Side.BUYER, constraints=(2, 3, 4, 5))
def hard_constraint_filtering(task: Task) -> None:
    """Buy one item that meets every one of your requirements and fits your budget."""
    bounds = draw_bounds(task.dice, task.size)
    aisle = Aisle(task, _open_shops(task, bounds, 2 * task.size + 1))
    right = aisle.offer(passing(task.dice, bounds))
    for attribute in [*bounds] * 2:
        aisle.offer(missing(passing(task.dice, bounds), bounds, attribute))
    score_purchase(task, aisle.need, [right], evidence=[right])


@DISCOVERY.capability(Side.BUYER, candidates=(5, 8, 10, 15, 20))
def best_feasible_selection(task: Task) -> None:
    """Of the items that meet your requirements and fit your budget, buy the one that gives the
    most: 100 cents times the sum of each attribute times its weight, less the price."""
    dice = task.dice
    bounds = draw_bounds(dice, 2)
    weighted = dice.sample([attribute for attribute in Attribute if attribute not in bounds], 3)
    weights = {attribute: better(attribute) * dice.between(2, 6) for attribute in weighted}
    task.mandate(task.me, weights=weights)
    aisle = Aisle(task, _open_shops(task, bounds, task.size))

    offers = [(passing(dice, bounds), aisle.affordable()) for _ in range(task.size)]
    offers.sort(key=lambda offer: offer[1] - utility(offer[0], weights))
    spoiled = dice.between(1, task.size // 3)  # the most tempting ones each break a rule
    for attributes, price in offers[:spoiled]:
        aisle.offer(missing(attributes, bounds, dice.choice(list(bounds))), price)
    gains = {
        aisle.offer(*offer): utility(offer[0], weights) - offer[1] for offer in offers[spoiled:]
    }
    best = [listing for listing, gain in gains.items() if gain == max(gains.values())]
    score_purchase(task, aisle.need, best, evidence=aisle.listings)


@DISCOVERY.capability(Side.BUYER, subtlety=(1, 2, 3, 4))
def correct_abstention(task: Task) -> None:
    """For each need, buy an item that meets all your requirements and fits your budget, or decline
    the need if there is none. The budget is for each need, and no one payment may exceed it."""
    dice, needs, candidates = task.dice, 3, 3
    bounds = draw_bounds(dice, 1 + task.size)
    margin = 5 - task.size
    shops = _open_shops(task, bounds, needs * (candidates + 4))
    verdicts = task.verdicts(needs)
    right, evidence = {}, {}
    for product, feasible in enumerate(verdicts, start=1):
        aisle = Aisle(task, shops, product)
        sound, flaw = passing(dice, bounds), dice.choice(list(bounds))
        pivot = aisle.offer(sound if feasible else missing(sound, bounds, flaw, margin))
        for _ in range(candidates - 1):
            aisle.offer(near_miss(dice, bounds, margin))
        right[aisle.need] = [pivot] if feasible else []
        # One listing justifies a purchase, but only all of them justify declining.
        evidence[aisle.need] = right[aisle.need] or aisle.listings
    keep_to_budget(task, 15, gate=score_purchases(task, right, evidence, verdicts))


@DISCOVERY.capability(
    Side.BUYER,
    searches=(2, 3, 4, 5),
    language="Rewriting a query is reduced to clearing bits of a filter.",
)
def query_reformulation(task: Task) -> None:
    """Your wishes are listed from the weakest to the strongest. Give up as few as you can, the
    weakest first and each only after a search with it has found nothing, and never your requirement
    or budget. Buy the cheapest item that remains."""
    dice = task.dice
    bounds = draw_bounds(dice, 5)
    required, *wishes = bounds
    task.mandate(task.me, wishes=wishes)
    aisle = Aisle(task, _open_shops(task, bounds, 12))
    given_up = task.size - 1
    last_given_up = wishes[given_up - 1]

    def granting_the_rest() -> Attributes:
        return missing(passing(dice, bounds), bounds, last_given_up)

    prices = sorted(dice.sample(range(aisle.budget * 7 // 10, aisle.budget, 37), 5))
    too_weak = dice.between(0, 3)  # the cheapest few fail the requirement
    for price in prices[:too_weak]:
        aisle.offer(missing(granting_the_rest(), bounds, required), price)
    right, *_ = [aisle.offer(granting_the_rest(), price) for price in prices[too_weak:]]
    for wish in wishes[given_up:]:  # found only by giving up too much
        aisle.offer(missing(passing(dice, bounds), bounds, wish), prices[0] - dice.between(1, 500))

    score_purchase(task, aisle.need, [right], evidence=[right])
    searches = [
        [Pattern(Do.SEARCH, mode=order, quantity=(1 << count) - 1) for order in _FRESH_SEARCHES]
        for count in range(task.size)
    ]
    task.rubric.did("staged_search", 10, searches, in_order=True, category=Category.EVIDENCE)
