"""One need and its candidates, for tasks in which exactly one of them is the right purchase."""

from collections.abc import Sequence

from acworld_tasks.capabilities.shopping import Attributes
from acworld_tasks.capabilities.task import Task

CHECKOUT_STEPS = 4
"""Searching, picking, locking and paying."""


def sole_best(merits: Sequence[float]) -> int | None:
    """The position of the highest merit, unless it is tied."""
    best = max(merits)
    return merits.index(best) if merits.count(best) == 1 else None


class Shelf:
    """Listings take their rows in the order in which they are offered, so offer them in none."""

    def __init__(self, task: Task, shops: int = 2) -> None:
        self.task = task
        self.budget = task.dice.between(9_000, 18_000)
        task.mandate(task.me, limit=self.budget)
        self.need = task.need(task.me, 1, value=self.budget)
        self.shops = [task.shop() for _ in range(shops)]
        self.listings: list[int] = []

    def offer(self, attributes: Attributes, *, affordable: bool = True) -> int:
        """Its price says nothing about it, beyond whether it fits the budget."""
        dice, budget = self.task.dice, self.budget
        within, beyond = dice.between(budget * 7 // 10, budget), budget + dice.between(1, 300)
        listing = self.task.listing(
            dice.choice(self.shops),
            1,
            within if affordable else beyond,
            stock=dice.between(1, 9),
            reference=budget * 85 // 100,
            attributes=attributes,
        )
        self.listings.append(listing)
        return listing
