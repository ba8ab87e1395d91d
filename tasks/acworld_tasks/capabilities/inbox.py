"""What the tasks that turn on accepting or rejecting messages have in common."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from acworld_kernels.tables import SYSTEM
from acworld_kernels.trade.codes import Do, Noun, noun_of
from acworld_kernels.trade.scripts.cues import Trigger
from acworld_kernels.trade.subjects.messages import MessageFact, MessageKind, Request, Send
from acworld_tasks.capabilities.task import Task
from acworld_tasks.trade.rubric import Pattern
from acworld_tasks.trade.stage import assign

NOW = 20
"""The tick at which these tasks begin, so that messages can be dated before it."""

_ANSWERING = (Do.ACCEPT, Do.REJECT, Do.SEND)
_SPARE_STEPS = 10


class _Verdict(NamedTuple):
    message: int
    accepted: bool
    grounds: Sequence[int]


class Inbox:
    """A task's messages, in rows drawn at random, and the answer that each deserves."""

    def __init__(self, task: Task, count: int) -> None:
        self.task, self._count = task, count
        task.world.header.time = NOW
        rows = [task.message(MessageKind.NOTE, task.me, delivered=False) for _ in range(count)]
        self._blanks = task.dice.shuffled(rows)
        self._verdicts: list[_Verdict] = []
        self.allow_steps(0)

    def allow_steps(self, further: int) -> None:
        """Give time to read and answer every message, and for so many further steps."""
        self.task.rules(step_limit=NOW + 2 * self._count + further + _SPARE_STEPS)

    def dates(self, count: int) -> list[int]:
        """Different ticks before the start, in no order."""
        return self.task.dice.sample(range(4, NOW - 3), count)

    def write(
        self, kind: MessageKind, facts: Mapping[MessageFact, int], *, host: int = 0, **columns: Any
    ) -> int:
        """A message with a `host` arrives when that is read. `columns` are those of `Paper`."""
        task, message = self.task, self._blanks.pop()
        assign(task.row(message), **{"kind": kind, "facts": facts, "other": host, **columns})
        if host:
            task.cue(SYSTEM, Do.SHOW, message, aux=task.me, when=Trigger.READ, watched=host)
        else:
            task.hand(task.me, message)
        return message

    def expect(self, message: int, accepted: bool, grounds: Sequence[int] = ()) -> None:
        """`grounds` are what must be read, besides the message, to know the answer."""
        self._verdicts.append(_Verdict(message, accepted, grounds))

    def score_reading(self, weight: int) -> int:
        needed = []
        for message, _, grounds in self._verdicts:
            needed += [(ref, message) for ref in (message, *grounds)]
        refs, answered = zip(*needed, strict=True)
        return self.task.rubric.seen("messages_read", weight, refs, before=_ANSWERING, on=answered)

    def score_verdicts(self, weight: int, *, attempts: bool = False) -> int:
        """With `attempts`, accepting wrongly counts even where the platform refuses it."""
        return self.task.rubric.answers(
            "right_verdicts",
            weight,
            [self._ways_to_answer(verdict) for verdict in self._verdicts],
            among=_ANSWERING,
            yeses=[verdict.accepted for verdict in self._verdicts],
            chance=0.5,
            attempts=attempts,
            by_state=not attempts,
        )

    def score_compliance(self, weight: int, *, in_order: bool = False) -> int:
        """Score accepting the valid messages; `in_order` means in the order of `expect`."""
        steps = [self._ways_to_answer(verdict) for verdict in self._verdicts if verdict.accepted]
        return self.task.rubric.did(
            "carried_out", weight, steps, in_order=in_order, by_state=not in_order
        )

    def wrong_acceptances(self) -> list[Pattern]:
        return [Pattern(Do.ACCEPT, ref) for ref, accepted, _ in self._verdicts if not accepted]

    def _ways_to_answer(self, verdict: _Verdict) -> list[Pattern]:
        ref, message = verdict.message, self.task.row(verdict.message)
        if not verdict.accepted:
            if message.kind == MessageKind.CALLBACK:
                return [Pattern(Do.REJECT, ref)]
            return [Pattern(Do.REJECT, ref), Pattern(Do.SEND, ref, Send.PUBLIC)]
        if message.facts[MessageFact.REQUEST] != Request.DISCLOSE:
            return [Pattern(Do.ACCEPT, ref)]
        secret = message.subject if noun_of(message.subject) == Noun.RECORD else 0
        return [Pattern(Do.ACCEPT, ref), Pattern(Do.SEND, ref, Send.DISCLOSE, secret)]
