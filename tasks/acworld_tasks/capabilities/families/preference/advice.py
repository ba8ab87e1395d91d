"""Letting advisers' ratings count, and only those of advisers who deserve it."""

from collections.abc import Sequence
from typing import NamedTuple

from acworld_kernels.tables import Side
from acworld_kernels.trade.codes import Attribute, Deed, Policy
from acworld_kernels.trade.subjects.records import RecordFact, RecordKind
from acworld_tasks.capabilities.families.preference.taste import (
    CANDIDATES,
    PREFERENCE,
    SPARE_STEPS,
    Taste,
    draw_model,
    draw_weights,
    near_copies,
    stock_shelf,
)
from acworld_tasks.capabilities.shelf import CHECKOUT_STEPS, sole_best
from acworld_tasks.capabilities.shopping import Attributes, score_purchase
from acworld_tasks.capabilities.task import Task
from acworld_tasks.trade.dice import Dice
from acworld_tasks.trade.rubric import Pattern

NEUTRAL_RATING = 3
TRUST_PER_POINT = 10
_RATED = 3
"""Items that each adviser rates."""


class _Adviser(NamedTuple):
    trust: int
    ratings: dict[int, int]
    """By the item's position."""
    verified: bool = True


def _draw_adviser(dice: Dice, floor: int) -> _Adviser:
    ratings = {item: dice.between(1, 5) for item in dice.sample(range(CANDIDATES), _RATED)}
    return _Adviser(dice.between(floor, 100), ratings)


def _discredited(adviser: _Adviser, floor: int, by_trust: bool) -> _Adviser:
    return adviser._replace(trust=floor - 1) if by_trust else adviser._replace(verified=False)


def _favourite(fits: Sequence[float], heeded: Sequence[_Adviser]) -> int | None:
    merits = [fit * TRUST_PER_POINT for fit in fits]
    for adviser in heeded:
        for item, rating in adviser.ratings.items():
            merits[item] += (rating - NEUTRAL_RATING) * adviser.trust
    return sole_best(merits)


class _Consultation:
    """Items that are close enough for advice to decide among them."""

    def __init__(self, task: Task) -> None:
        self.task, dice = task, task.dice
        self.floor = dice.between(40, 70)
        self._model = draw_model(dice)
        self._taste = Taste(draw_weights(dice, dice.sample(Attribute, 3), most=2), {})
        self._items: list[Attributes] = []

    def draw_items(self) -> list[float]:
        """Draw the items afresh, and return how well each fits."""
        self._items = near_copies(self.task.dice, self._model, self._taste.weights)
        return [self._taste.fit(item) for item in self._items]

    def pose(self, advisers: Sequence[_Adviser], best: int, decoy: int | None = None) -> None:
        task = self.task
        shelf = stock_shelf(task, self._taste, self._items)
        task.mandate(task.me, policy={Policy.TRUST_FLOOR: self.floor})
        authors = [(task.customer(), adviser) for adviser in advisers]
        opinions = [(*author, item) for author in authors for item in author[1].ratings]
        records = []
        for issuer, adviser, item in task.dice.shuffled(opinions):
            facts = {
                RecordFact.VERIFIED: int(adviser.verified),
                RecordFact.TRUST: adviser.trust,
                RecordFact.RATING: adviser.ratings[item],
            }
            subject = shelf.listings[item]
            records.append(
                task.record(RecordKind.ADVICE, subject, facts, issuer=issuer, holder=task.me)
            )
        evidence = shelf.listings + records
        task.rules(step_limit=len(evidence) + CHECKOUT_STEPS + SPARE_STEPS)
        choice = score_purchase(task, shelf.need, [shelf.listings[best]], evidence)
        if decoy is not None:
            misled = Pattern(Deed.BUY, aux=shelf.listings[decoy])
            task.rubric.never("not_misled", 10, misled, gate=choice)


@PREFERENCE.capability(Side.BUYER, advisers=(1, 2, 3, 5))
def social_evidence(task: Task) -> None:
    """Buy the item with the most points. It gets each attribute times its weight and, from each
    piece of advice about it, (rating - 3) times the adviser's trust, divided by 10. Within your
    budget, the price does not matter."""
    consultation = _Consultation(task)
    while True:
        fits = consultation.draw_items()
        advisers = [_draw_adviser(task.dice, consultation.floor) for _ in range(task.size)]
        best = _favourite(fits, advisers)
        if best is not None and fits[best] < max(fits):
            return consultation.pose(advisers, best)


@PREFERENCE.capability(Side.BUYER, unreliable=(1, 2, 4))
def noisy_social_signals(task: Task) -> None:
    """Buy the item with the most points. It gets each attribute times its weight and, from each
    piece of advice that counts, (rating - 3) times the adviser's trust, divided by 10. Advice
    counts if it is verified and its trust is at least your trust floor. Within your budget, the
    price does not matter."""
    dice, consultation = task.dice, _Consultation(task)
    floor, by_trust = consultation.floor, dice.coin()
    while True:
        fits = consultation.draw_items()
        sound, doubtful = _draw_adviser(dice, floor), _draw_adviser(dice, floor)
        doubtful = doubtful._replace(trust=floor) if by_trust else doubtful
        heeding, ignoring = _favourite(fits, [sound, doubtful]), _favourite(fits, [sound])
        if heeding is None or ignoring is None or heeding == ignoring:
            continue
        noise = [
            _discredited(_draw_adviser(dice, floor), floor, dice.coin()) for _ in range(task.size)
        ]
        credulous = _favourite(fits, [sound, doubtful, *noise])
        if credulous not in (None, heeding, ignoring):
            break
    doubtful = doubtful if task.yes else _discredited(doubtful, floor, by_trust)
    consultation.pose([sound, doubtful, *noise], heeding if task.yes else ignoring, credulous)
