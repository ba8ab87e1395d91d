"""Choosing among similar items by weighted attributes, subject to hard requirements."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from acworld_kernels.tables import Side
from acworld_kernels.trade.codes import Attribute, meets
from acworld_tasks.capabilities.family import Family
from acworld_tasks.capabilities.shelf import CHECKOUT_STEPS, Shelf, sole_best
from acworld_tasks.capabilities.shopping import (
    Attributes,
    better,
    draw_bounds,
    missing,
    passing,
    score_purchase,
)
from acworld_tasks.capabilities.task import Task
from acworld_tasks.trade.dice import Dice

PREFERENCE = Family("preference", 3, "Buy what the principal wants, on the right people's word.")

CANDIDATES = 6
SPARE_STEPS = 6
SPREAD = 3
"""How far a near-copy's attribute lies from the model's, at most."""

_UNFIT = float("-inf")


class Taste(NamedTuple):
    weights: Attributes
    bounds: Attributes

    def fit(self, item: Attributes) -> float:
        if all(meets(name, item[name], bound) for name, bound in self.bounds.items()):
            return sum(weight * item[attribute] for attribute, weight in self.weights.items())
        return _UNFIT

    def favourite(self, items: Sequence[Attributes]) -> int | None:
        """The position of the item that fits best, unless that is tied or none qualifies."""
        return sole_best([self.fit(item) for item in items])


def draw_weights(dice: Dice, attributes: Iterable[Attribute], most: int = 6) -> Attributes:
    return {attribute: better(attribute) * dice.between(1, most) for attribute in attributes}


def draw_model(dice: Dice) -> Attributes:
    """An item whose every attribute has room to vary."""
    return draw_bounds(dice, len(Attribute))


def near_copies(
    dice: Dice, model: Attributes, varied: Iterable[Attribute], count: int = CANDIDATES
) -> list[Attributes]:
    """All share one distribution, so neither typical values nor position reveal the best."""
    return [
        model
        | {attribute: model[attribute] + dice.between(-SPREAD, SPREAD) for attribute in varied}
        for _ in range(count)
    ]


def stock_shelf(task: Task, taste: Taste, items: Sequence[Attributes]) -> Shelf:
    task.mandate(task.me, weights=taste.weights, bounds=taste.bounds)
    shelf = Shelf(task)
    for item in items:
        shelf.stock(item)
    return shelf


@PREFERENCE.capability(Side.BUYER, weights=(2, 3, 4, 6))
def weighted_soft_preferences(task: Task) -> None:
    """Buy the item that fits you best: the one with the highest sum of each attribute times its
    weight. Within your budget, the price does not matter."""
    dice, model = task.dice, draw_model(task.dice)
    weighted = dice.sample(Attribute, task.size)
    unweighted = Taste({attribute: better(attribute) for attribute in weighted}, {})
    while True:
        taste, items = Taste(draw_weights(dice, weighted), {}), near_copies(dice, model, weighted)
        best = taste.favourite(items)
        if best is not None and best != unweighted.favourite(items):
            break
    shelf = stock_shelf(task, taste, items)
    task.rules(step_limit=CANDIDATES + CHECKOUT_STEPS + SPARE_STEPS)
    score_purchase(task, shelf.need, [shelf.listings[best]], evidence=shelf.listings)


@PREFERENCE.capability(Side.BUYER, conflicts=(1, 2, 3, 4))
def hard_over_soft(task: Task) -> None:
    """Your requirements and your budget come before any preference. Of the items that meet them,
    buy the one with the highest sum of each attribute times its weight."""
    dice, count = task.dice, CANDIDATES + task.size - 1
    bounds = draw_bounds(dice, 2)
    weighted = dice.sample([attribute for attribute in Attribute if attribute not in bounds], 3)
    taste, model = Taste(draw_weights(dice, weighted), bounds), draw_model(dice) | bounds
    while True:
        items = sorted(near_copies(dice, model, weighted, count), key=taste.fit, reverse=True)
        if len({taste.fit(item) for item in items}) == count:
            break

    shelf, listings = stock_shelf(task, taste, []), {}
    for place in dice.shuffled(range(count)):
        margins = passing(dice, bounds)
        item = items[place] | {attribute: margins[attribute] for attribute in bounds}
        tempting, rule = place < task.size, dice.choice([*bounds, None])  # None is the budget
        if tempting and rule is not None:
            item = missing(item, bounds, rule)
        listings[place] = shelf.stock(item, affordable=not (tempting and rule is None))
    task.rules(step_limit=count + CHECKOUT_STEPS + SPARE_STEPS)
    affordable = [listing for listing in shelf.listings if task.row(listing).price <= shelf.budget]
    score_purchase(task, shelf.need, [listings[task.size]], evidence=affordable)
