"""Needs that are each met, or declined, within a budget of their own."""

from typing import NamedTuple

from acworld_kernels.trade.codes import Do
from acworld_tasks.catalog.drafts import Draft
from acworld_tasks.catalog.oracle import Aisle, ladder, rule
from acworld_tasks.catalog.purchases import DECIDING, score_needs
from acworld_tasks.catalog.task import CatalogTask
from acworld_tasks.trade.rubric import Pattern


class PurchaseRequest(NamedTuple):
    """One need, with a budget for each of two twins."""

    aisle: Aisle
    enough: int
    """The budget of the twin whose answer is a yes; `short` is that of the other."""
    short: int
    required: int = 0
    preferred: tuple[int, ...] = ()


def pose_with_another(
    task: CatalogTask, request: PurchaseRequest, draft: Draft[PurchaseRequest]
) -> None:
    """Twins differ in the first need's budget. That of any second need is drawn."""
    requests = task.with_another(request, draft, lambda each: each.aisle)
    pose_requests(task, requests, [task.yes, *(task.dice.coin() for _ in requests[1:])])


def pose_requests(task: CatalogTask, requests: list[PurchaseRequest], verdicts: list[bool]) -> None:
    """Add needs that are each best met by the most preferences that their budget allows."""
    solutions, reasons, total = {}, [], 0
    for (aisle, enough, short, required, preferred), yes in zip(requests, verdicts, strict=True):
        budget = enough if yes else short
        need = task.want(aisle, budget, required, preferred)
        solutions[need] = rule(aisle, ladder(required, *preferred), budget)
        total += budget
        if solutions[need].best is None:
            reasons.append(Pattern(Do.DECLINE, need, aisle.why_nothing(required, budget)))
    task.budget(total)
    choice = score_needs(task, solutions, total)
    if reasons:
        task.rubric.answers(
            "right_reason", 10, reasons, among=DECIDING, decisive=False, gate=choice
        )
