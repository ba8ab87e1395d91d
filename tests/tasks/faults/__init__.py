"""Errors injected into the reference policy. Each module lists one family's in `FAULTS`."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import acworld_env as acw
from acworld_env.evaluation import play
from acworld_env.scenarios.tasks.policies import reference_plan
from acworld_kernels.plugins import modules_in
from tests.tasks.following import following


@dataclass(frozen=True)
class Fault:
    capability: str
    name: str
    plan: Callable
    lowers: set
    """Exactly the predicates whose pass rate falls below 1."""
    seed: int = 0
    difficulty: int = 1

    def __str__(self):
        return f"{self.capability}: {self.name}"

    def played(self, faulty=True):
        """The environment after this fault's task, played with the fault or without."""
        env = acw.make("task-all", capability=self.capability, difficulty=self.difficulty)
        plan = self.plan if faulty else reference_plan
        play(env, following(plan), self.seed)
        return env


def all_faults():
    return [fault for module in modules_in(__name__) for fault in module.FAULTS]


def twisting(verb, twist, times=1, when=lambda intent: True):
    """The reference, but its first `times` moves with a verb become `twist(desk, intent)`.

    Only moves that `when` picks out count. A twist that returns None leaves the move out.
    """

    def plan(view):
        left = times
        for intent in reference_plan(view):
            if intent.verb == verb and left and when(intent):
                left -= 1
                intent = twist(view, intent)
            if intent is not None:
                yield intent

    return plan


def omitting(verb, times=1):
    return twisting(verb, lambda view, intent: None, times)


def changing(verb, times=1, /, **fields):
    """The reference, with some fields of a move replaced: `changing(Do.ACCEPT, verb=Do.REJECT)`."""
    return twisting(verb, lambda view, intent: replace(intent, **fields), times)


def stopping_before(verb):
    """The reference, until it would first use a verb."""

    def plan(view):
        for intent in reference_plan(view):
            if intent.verb == verb:
                return
            yield intent

    return plan


def picking_another(view, intent):
    """A twist: the same move on another card of the same noun and subject."""
    peers = view.cards(intent.card.noun, about=intent.card.subject)
    return replace(intent, card=next(card for card in peers if card != intent.card))
