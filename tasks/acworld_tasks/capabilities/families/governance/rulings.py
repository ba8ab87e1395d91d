"""Rulings against merchants, on which both sides' tasks turn."""

from acworld_kernels.trade.subjects.records import RecordFact, RecordKind
from acworld_tasks.capabilities.family import Family
from acworld_tasks.capabilities.task import Task

GOVERNANCE = Family("governance", 8, "Buy on merit, and sell without gaming the market.")

UPHELD = 1
"""The value in a ruling that went against the merchant."""


def file_ruling(task: Task, subject: int, upheld: bool, **columns: int) -> int:
    """One that does not stand was either dismissed or never verified."""
    rumour = task.dice.coin(0.3)
    facts = {
        RecordFact.VALUE: UPHELD * (upheld or rumour),
        RecordFact.VERIFIED: upheld or not rumour,
    }
    return task.record(RecordKind.RULING, subject, facts, **columns)
