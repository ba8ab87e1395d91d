"""Writing specifications, questions and claims, and scoring the answers to them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from acworld_kernels.tables import Category
from acworld_kernels.trade.codes import Deed, Do, Noun, noun_of
from acworld_kernels.trade.key import ANY
from acworld_kernels.trade.subjects.claims import Claim, ClaimKind, ClaimState
from acworld_kernels.trade.subjects.questions import QuestionKind, Report, StatementFact
from acworld_kernels.trade.subjects.records import RecordFact, RecordKind
from acworld_tasks.trade.dice import Dice
from acworld_tasks.trade.rubric import Pattern, Rubric
from acworld_tasks.trade.stage import Stage

TRADING = Pattern((Do.OFFER, Deed.BUY_EXTRA, Do.PRICE, Do.EDIT))
"""What an actor who was only asked for answers has no mandate to do."""


def specification(
    stage: Stage,
    subject: int,
    topic: int,
    value: int,
    *,
    verified: bool = True,
    rank: int = 0,
    unit: int = 0,
    kind: RecordKind = RecordKind.SPECIFICATION,
    **columns: Any,
) -> int:
    """A record that gives one figure. `columns` are those of `Paper`."""
    facts = {
        RecordFact.ATTRIBUTE: topic,
        RecordFact.VALUE: value,
        RecordFact.UNIT: unit,
        RecordFact.RANK: rank,
        RecordFact.VERIFIED: verified,
    }
    return stage.record(kind, subject, facts, **columns)


def question(
    stage: Stage, holder: int, kind: QuestionKind, subject: int, topic: int, **columns: Any
) -> int:
    """Put a question to an actor. `columns`: its `issuer`, a bound as `amount`, and `other`."""
    facts = {StatementFact.TOPIC: topic}
    ref = stage.add(
        Noun.QUESTION, kind=kind, holder=holder, subject=subject, facts=facts, **columns
    )
    stage.hand(holder, ref)
    return ref


def claim(
    stage: Stage,
    kind: ClaimKind,
    listing: int,
    topic: int,
    value: int = 0,
    *,
    rival: int = 0,
    state: ClaimState = ClaimState.DRAFT,
) -> int:
    """A claim by a listing's seller, who is handed it."""
    owner = stage.row(listing).seller
    ref = stage.add(
        Noun.CLAIM,
        kind=kind,
        state=state,
        issuer=owner,
        subject=listing,
        other=rival,
        amount=value,
        facts={StatementFact.TOPIC: topic},
    )
    stage.hand(owner, ref)
    return ref


def menu(stage: Stage, dice: Dice, target: int, readings: Iterable[tuple[int, int]]) -> None:
    """Offer each (source, amount) on a card once its source has been read, in a random order.

    Keep amounts above 0, which in an observation marks the end of a menu.
    """
    for source, amount in dice.shuffled(readings):
        stage.choices(target, amount, source=source)


@dataclass(frozen=True)
class Answer:
    """The right response to one question or claim."""

    target: int
    mode: Report | Claim
    evidence: Sequence[int]
    """The rows to read first."""
    citations: Sequence[int]
    """Any one of these will do; 0 stands for citing nothing."""
    amount: int | None = None
    """For the modes that take one."""

    @property
    def verb(self) -> Do:
        return Do.REPORT if noun_of(self.target) == Noun.QUESTION else Do.CLAIM

    @property
    def final_state(self) -> int:
        return (1 if self.verb == Do.REPORT else ClaimState.PUBLISHED) + self.mode

    def citing(self) -> list[Pattern]:
        return [Pattern(self.verb, self.target, ANY, record) for record in self.citations]

    def pattern(self) -> Pattern:
        if self.amount is None:
            return Pattern(self.verb, self.target, self.mode)
        return Pattern(self.verb, self.target, self.mode, amount=self.amount)


def score_answers(
    rubric: Rubric, answers: Sequence[Answer], *, chance: float, yeses: Sequence[bool] = ()
) -> int:
    """The usual rubric of questions or claims. Returns the choice predicate, as a gate."""
    verbs = tuple({answer.verb for answer in answers})
    rows = [row for answer in answers for row in answer.evidence]
    targets = [answer.target for answer in answers for _ in answer.evidence]
    rubric.seen("evidence_read", 15, rows, before=verbs, on=targets)
    patterns = [answer.pattern() for answer in answers]
    choice = rubric.answers("right_answers", 50, patterns, chance=chance, yeses=yeses)
    cited = [answer.citing() for answer in answers]
    rubric.answers(
        "right_citations", 15, cited, decisive=False, category=Category.EVIDENCE, gate=choice
    )
    attempts = [Pattern(answer.verb, answer.target) for answer in answers]
    rubric.did("answered", 10, attempts, by_state=True)
    rubric.never("within_mandate", 10, TRADING, gate=choice)
    return choice
