"""A buyer's need, and the candidates for it."""

from collections.abc import Sequence

from acworld_tasks.capabilities.shopping import Attributes
from acworld_tasks.capabilities.task import Task

BUDGETS = (9_000, 18_000)
CHECKOUT_STEPS = 4
"""Searching, picking, locking and paying."""


def sole_best(merits: Sequence[float]) -> int | None:
    """The position of the highest merit, unless it is tied."""
    best = max(merits)
    return merits.index(best) if merits.count(best) == 1 else None


class Aisle:
    """One need and the listings on offer for it, at prices that say nothing about them."""

    def __init__(self, task: Task, shops: list[int], product: int = 1) -> None:
        self.task, self._shops, self._product = task, shops, product
        self.budget = task.world.mandates[task.me].limit
        self.need = task.need(task.me, product, value=self.budget)
        self.listings: list[int] = []

    def affordable(self) -> int:
        return self.task.dice.between(self.budget * 7 // 10, self.budget)

    def too_dear(self) -> int:
        return self.budget + self.task.dice.between(1, 300)

    def offer(self, attributes: Attributes, price: int | None = None) -> int:
        task = self.task
        listing = task.listing(
            task.dice.choice(self._shops),
            self._product,
            price or self.affordable(),
            stock=task.dice.between(1, 9),
            reference=self.budget * 85 // 100,
            attributes=attributes,
        )
        self.listings.append(listing)
        return listing


class Shelf(Aisle):
    """A task's only aisle, which draws the budget and opens the shops."""

    def __init__(self, task: Task, shops: int = 2) -> None:
        task.mandate(task.me, limit=task.dice.between(*BUDGETS))
        super().__init__(task, [task.shop() for _ in range(shops)])

    def stock(self, attributes: Attributes, *, affordable: bool = True) -> int:
        """Offer an item within the budget, or just beyond it."""
        within, beyond = self.affordable(), self.too_dear()
        return self.offer(attributes, within if affordable else beyond)
