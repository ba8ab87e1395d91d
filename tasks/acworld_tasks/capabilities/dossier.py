"""Records that disagree about a figure, of which one governs.

Only verified records count. Among those the highest rank governs, and then the latest date.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from acworld_kernels.trade.codes import Attribute
from acworld_kernels.trade.subjects.records import converted
from acworld_tasks.capabilities.shopping import RANGES, passing
from acworld_tasks.capabilities.task import Task
from acworld_tasks.trade.statements import specification

_TOP_RANK = 3
_OLDEST = 30
_SPREAD = 6
_SPARE_STEPS = 8


@dataclass
class Source:
    value: int
    unit: int
    rank: int
    verified: bool
    date: int
    ref: int = 0
    """Set when the dossier is filed."""


@dataclass(frozen=True)
class Finding:
    """What the records say of one attribute of one listing. If any governs, it is the first."""

    listing: int
    attribute: Attribute
    sources: Sequence[Source]

    @property
    def topic(self) -> int:
        return self.attribute + 1

    @property
    def value(self) -> int | None:
        first = self.sources[0]
        return converted(first.value, first.unit) if first.verified else None

    @property
    def citation(self) -> int:
        """The governing record, or 0."""
        return self.sources[0].ref if self.sources[0].verified else 0

    @property
    def evidence(self) -> list[int]:
        """The verified records settle a figure, but only all of them show that none is settled."""
        return [source.ref for source in self.sources if source.verified or not self.citation]

    @property
    def readings(self) -> list[tuple[int, int]]:
        """Each record with its figure as written, for a menu."""
        return [(source.ref, source.value) for source in self.sources]


class Dossier:
    """Listings that the evaluated actor holds, and their records."""

    def __init__(self, task: Task) -> None:
        self._task = task
        self._listings: list[int] = []
        self._findings: list[Finding] = []

    def listings(self, sellers: Sequence[int]) -> list[int]:
        """One from each seller, in a random order."""
        task, dice = self._task, self._task.dice
        going = dice.between(8_000, 16_000)
        made = [
            task.listing(
                seller,
                1,
                dice.between(going * 9 // 10, going * 11 // 10),
                stock=dice.between(1, 9),
                reference=going,
                floor=going * 2 // 3,
                attributes=passing(dice, {}),
            )
            for seller in sellers
        ]
        task.hand(task.me, *made)
        self._listings += made
        return made

    def figures(self, attribute: Attribute, count: int) -> list[int]:
        """Different values close together, in a random order."""
        least, most = RANGES[attribute]
        low = self._task.dice.between(least, most - _SPREAD)
        return self._task.dice.sample(range(low, low + _SPREAD), count)

    def advertise(self, listing: int, attribute: Attribute, value: int) -> None:
        self._task.row(listing).attributes[attribute] = value

    def add(
        self,
        listing: int,
        attribute: Attribute,
        values: Sequence[int],
        *,
        doubt: float = 0.5,
        known: bool = True,
        unit: int = 0,
    ) -> Finding:
        """Records of these values. The first governs if `known`, and one of them is advertised.

        Each other record is unverified with the chance `doubt`, which must be 1 if the figure may
        be unknown. Half of the records are in `unit`. Dates are shown before reading, so the
        first's is as likely to be the oldest as the latest.
        """
        dice = self._task.dice
        dates = [-age for age in dice.sample(range(1, _OLDEST), len(values))]
        top = dice.between(2, _TOP_RANK)
        sources = [Source(values[0], unit * dice.coin(), top, known, dates[0])]
        for value, date in zip(values[1:], dates[1:], strict=True):
            if dice.coin(doubt):
                rank, verified = dice.between(top, _TOP_RANK), False
            else:
                rank, verified = top - (date > dates[0]), True
            sources.append(Source(value, unit * dice.coin(), rank, verified, date))
        shown = dice.choice(sources)
        self.advertise(listing, attribute, converted(shown.value, shown.unit))
        self._findings.append(Finding(listing, attribute, sources))
        return self._findings[-1]

    def file(self, answers: int) -> None:
        """Write the records in a random order, and allow the steps to read them and to answer."""
        task = self._task
        records = [(finding, source) for finding in self._findings for source in finding.sources]
        for finding, source in task.dice.shuffled(records):
            source.ref = specification(
                task,
                finding.listing,
                finding.topic,
                source.value,
                verified=source.verified,
                rank=source.rank,
                unit=source.unit,
                time=source.date,
            )
        task.rules(step_limit=len(self._listings) + len(records) + answers + _SPARE_STEPS)
