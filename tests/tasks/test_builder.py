"""Mistakes in a task of one's own, which would otherwise score it wrongly without a word."""

import pytest

import acworld_env as acw
from acworld_kernels.trade.codes import Deed
from acworld_tasks.capabilities.families.discovery import DISCOVERY
from acworld_tasks.trade.rubric import Pattern

BUYING = [Pattern(Deed.BUY)]

MISTAKES = {
    "'bought' already": lambda task: [task.rubric.did("bought", 1, BUYING) for _ in range(2)],
    "a chance under 1": lambda task: task.rubric.answers("right", 1, BUYING, chance=1),
    "for all items": lambda task: task.rubric.answers("right", 1, BUYING, yeses=[True, False]),
    "seller is an actor": lambda task: task.listing(99, 1, 500),
    "cents, not 1,000,000,000,000": lambda task: task.listing(task.shop(), 1, 10**12),
    "one buyer's needs": lambda task: [
        task.need(buyer, 1, value=500) for buyer in (task.me, task.customer(), task.me)
    ],
}


@pytest.mark.parametrize("cause", MISTAKES)
def test_a_mistake_is_refused_with_its_cause(cause, monkeypatch):
    capability = DISCOVERY.capabilities[0]
    monkeypatch.setitem(vars(capability), "generate", MISTAKES[cause])
    with pytest.raises(ValueError, match=cause):
        acw.make("task-discovery", capability=capability.name).reset(seed=0)
