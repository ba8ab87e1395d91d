"""Posing several yes-or-no decisions, each of which rests on a few records."""

from collections.abc import Mapping, Sequence

from acworld_kernels.tables import FULL, Category
from acworld_tasks.capabilities.task import Task
from acworld_tasks.trade.dice import Dice
from acworld_tasks.trade.rubric import WRONG_CHOICE_CAP, Item, Verbs
from acworld_tasks.trade.stage import assign

Files = Mapping[int, Sequence[int]]
"""For each target of a decision, what has to be read first."""


def near(dice: Dice, limit: int, within: bool, spread: int = 2) -> int:
    """A value at or just under a limit, or just over it."""
    margin = dice.between(0, spread)
    return limit - margin if within else limit + 1 + margin


def at_most_half(task: Task, count: int) -> list[bool]:
    """Whether to act on each of an even number of things. Twin tasks differ in one answer."""
    return task.dice.shuffled([task.yes] + [True] * (count // 2 - 1) + [False] * (count // 2))


def score_reading(task: Task, files: Files, before: Verbs) -> None:
    refs = [ref for file in files.values() for ref in file]
    targets = [target for target, file in files.items() for _ in file]
    task.rubric.seen("evidence_read", 20, refs, before=before, on=targets)


def score_picking(task: Task, moves: Sequence[Item], chance: float = 0.5) -> int:
    """Score a choice in which no means doing nothing: make these moves, and no similar ones.

    Only accuracy above `chance` earns credit, so acting on everything must not exceed it.
    """
    index = task.rubric.cited("right_choice", 45, moves, category=Category.CHOICE)
    assign(task.world.tests[index], chance=round(chance * FULL), ceiling=WRONG_CHOICE_CAP)
    task.world.predicates[index].by_state = True
    return index
