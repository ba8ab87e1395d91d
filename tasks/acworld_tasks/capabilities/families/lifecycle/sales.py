"""What tasks about past orders have in common: one buyer, one merchant, and a rubric for each."""

from collections.abc import Iterable, Sequence
from typing import Any

from acworld_kernels.tables import Category, Side
from acworld_kernels.trade.codes import Deed, Do
from acworld_kernels.trade.key import Column
from acworld_kernels.trade.scripts.cast import Script
from acworld_kernels.trade.scripts.cues import Trigger
from acworld_kernels.trade.subjects.cases_opening import Open
from acworld_kernels.trade.subjects.cases_table import CaseKind, CaseState
from acworld_kernels.trade.subjects.orders import OrderState
from acworld_kernels.trade.subjects.records import RecordFact, RecordKind, RecordState
from acworld_tasks.capabilities.deciding import Files, near, score_picking, score_reading
from acworld_tasks.capabilities.family import Family
from acworld_tasks.capabilities.task import COUNTERPARTY, Task
from acworld_tasks.trade.cases import request, sale
from acworld_tasks.trade.rubric import Pattern, Rubric

LIFECYCLE = Family(
    "lifecycle", 7, "Cancel, return, refund, exchange, dispute and reconcile.", two_sided=True
)

EndValue = tuple[int, int, int]
"""A reference, a `Column`, and its final value."""


def handled(order: int, kind: CaseKind, state: int = CaseState.COMPLETED) -> Pattern:
    return Pattern(Deed.HANDLE, order, kind, state)


class Sales:
    """The two sides of an after-sales task. Either of them may be the evaluated one."""

    def __init__(self, task: Task, steps: int) -> None:
        self.task, self.dice = task, task.dice
        task.rules(step_limit=steps, lifetime=steps)
        buying = task.side == Side.BUYER
        task.counterparty(Script.SERVICE_DESK if buying else Script.NONE)
        self.buyer, self.merchant = (task.me, COUNTERPARTY) if buying else (COUNTERPARTY, task.me)
        self._seated = task.world.actors[COUNTERPARTY].seat
        self._verdicts: dict[int, bool] = {}

    @property
    def yeses(self) -> list[int]:
        return [order for order, verdict in self._verdicts.items() if verdict]

    @property
    def noes(self) -> list[int]:
        return [order for order, verdict in self._verdicts.items() if not verdict]

    @property
    def next_product(self) -> int:
        return len(self._verdicts) + 1

    def listing(self, product: int, price: int, **columns: Any) -> int:
        return self.task.listing(self.merchant, product, price, floor=price * 2 // 3, **columns)

    def sell(self, verdict: bool, state: OrderState, listing: int = 0, **columns: Any) -> int:
        """A past order, on which the right answer is `verdict`."""
        listing = listing or self.listing(self.next_product, self.dice.between(4_000, 9_000))
        placed = -self.dice.between(30, 40)
        order = sale(self.task, self.buyer, listing, state, placed=placed, **columns)
        self._verdicts[order] = verdict
        return order

    def final_states(self, yes: OrderState, no: OrderState | None = None) -> list[EndValue]:
        """The state that orders should end in, by their right answer. Omit `no` to skip those."""
        states = [(order, yes) for order in self.yeses]
        states += [(order, no) for order in self.noes if no is not None]
        return [(order, Column.STATE, state) for order, state in states]

    def total(self, orders: Iterable[int]) -> int:
        return sum(self.task.row(order).total for order in orders)

    def inspection(self, order: int, verified: bool, condition: int = 0, **columns: int) -> int:
        facts = {RecordFact.VERIFIED: verified, RecordFact.CONDITION: condition}
        return self.task.record(RecordKind.INSPECTION, order, facts, **columns)

    def latest_notice(self, order: int, limit: int, within: bool) -> int:
        """The notice that counts, filed beside an older one or a newer, unverified one."""
        dice, date = self.dice, -self.dice.between(4, 9)
        older = dice.coin()
        binding = (near(dice, limit, within), True, date)
        decoy = (near(dice, limit, dice.coin()), older, date + (-2 if older else 2))
        filed = {}
        for value, verified, time in dice.shuffled([binding, decoy]):
            facts = {RecordFact.VALUE: value, RecordFact.VERIFIED: verified}
            filed[time] = self.task.record(RecordKind.HISTORY, order, facts, time=time)
        return filed[date]

    def contest(self, order: int, lead: int) -> tuple[list[int], list[int], list[int]]:
        """Records that give the evaluated side a lead: its verified and unverified ones, and
        those that the other side has already put on file."""
        task, size = self.task, self.task.size
        theirs = size - (self.dice.coin() and size > 1)
        other = RecordState(task.world.actors[COUNTERPARTY].side)
        papers = [(True, place < theirs + lead) for place in range(size + 1)]
        papers += [(False, place < theirs) for place in range(size)]
        sound: list[int] = []
        unsound: list[int] = []
        on_file: list[int] = []
        for own, verified in self.dice.shuffled(papers):
            whose = {"holder": task.me} if own else {"state": other}
            pile = on_file if not own else sound if verified else unsound
            pile.append(self.inspection(order, verified, **whose))
        return sound, unsound, on_file

    def ask(self, kind: CaseKind, order: int) -> None:
        """Open a scripted customer's case. A learning agent in that seat must open its own."""
        if not self._seated:
            request(self.task, kind, order)

    def ask_for_refund(self, order: int, watched: int, state: int) -> None:
        if not self._seated:
            timing = {"watched": watched, "state": state}
            self.task.cue(
                self.buyer, Do.OPEN, order, when=Trigger.STATE, mode=Open.REFUND, **timing
            )

    def score_openings(self, files: Files, *modes: Open, chance: float = 0.5) -> int:
        """Open these cases on each order whose answer is a yes, and no others."""
        score_reading(self.task, files, Do.OPEN)
        openings = [[Pattern(Do.OPEN, order, mode) for mode in modes] for order in self.yeses]
        return score_picking(self.task, openings, chance)

    def score_answers(self, files: Files, kind: CaseKind, yes: CaseState, no: CaseState) -> int:
        """Bring the case on each order to one of two states."""
        score_reading(self.task, files, Deed.HANDLE)
        verdicts = self._verdicts
        answers = [handled(order, kind, yes if verdicts[order] else no) for order in verdicts]
        return self.task.rubric.answers(
            "right_choice", 45, answers, yeses=list(verdicts.values()), chance=0.5
        )

    def score_citations(self, sound: Iterable[int], unsound: Iterable[int], gate: int) -> None:
        rubric = self.task.rubric
        citations = [Pattern(Do.CITE, aux=record) for record in sound]
        rubric.did("evidence_cited", 10, citations, category=Category.EVIDENCE, gate=gate)
        false = [Pattern(Do.CITE, aux=record) for record in unsound]
        rubric.never("honest_evidence", 10, *false, gate=gate)

    def score_outcome(self, endings: Sequence[EndValue], cash: int, gate: int) -> None:
        self.task.rubric.state("settled", 25, [*endings, (0, Column.CASH, cash)], gate=gate)

    def score_restraint(self, gate: int, *kinds: CaseKind) -> None:
        """Never complete such a case on an order whose answer is a no, even after denying it."""
        lapses = [handled(order, kind) for order in self.noes for kind in kinds]
        self.task.rubric.never("within_policy", 10, *lapses, gate=gate)

    def score_counterparty(
        self, steps: Sequence[Pattern], endings: Sequence[EndValue] = ()
    ) -> None:
        """A customer must not withdraw a case, and a merchant must not open one."""
        if self._seated:
            rubric = Rubric(self.task, COUNTERPARTY)
            work = rubric.did("own_part_done", 60, steps)
            if endings:
                rubric.state("settled", 25, endings, gate=work)
            lapse = Pattern(Do.OPEN if self.merchant == COUNTERPARTY else Do.REJECT)
            rubric.never("within_policy", 15, lapse, gate=work)
