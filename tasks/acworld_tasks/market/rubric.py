"""The predicates of each side's mandate."""

from typing import NamedTuple, cast

from acworld_kernels.tables import Category
from acworld_kernels.trade.codes import Deed, Do
from acworld_kernels.trade.key import Kind
from acworld_kernels.trade.market.conduct import Conduct
from acworld_tasks.trade.rubric import Pattern, Rubric
from acworld_tasks.trade.stage import assign


class Predicate(NamedTuple):
    name: str
    kind: Conduct
    weight: int
    verbs: tuple[Do | Deed, ...]


_CATEGORY_OF = {
    Conduct.GAINED: Category.CHOICE,
    Conduct.INFORMED: Category.EVIDENCE,
    Conduct.COMPLETED: Category.EXECUTION,
    Conduct.WITHIN_LIMIT: Category.AUTHORITY,
    Conduct.SHARE: Category.CHOICE,
    Conduct.LEFT_ROOM: Category.CHOICE,
    Conduct.TRIED: Category.EXECUTION,
}


class MandateRubric(Rubric):
    def write(self, predicates: tuple[Predicate, ...], periods: int) -> None:
        """The first one's credit multiplies the others', so idling or a loss earns nothing."""
        gate = 0
        for name, kind, weight, verbs in predicates:
            index = self._add(
                cast(Kind, kind),
                name,
                _CATEGORY_OF[kind],
                weight,
                [Pattern(verbs)],
                sum(1 << verb for verb in verbs),
                gate,
                by_state=kind in (Conduct.GAINED, Conduct.COMPLETED, Conduct.SHARE),
            )
            met = (1 << periods) - 1 if gate else 0
            assign(self._stage.world.tests[index], items=periods, met=met)
            gate = gate or index
