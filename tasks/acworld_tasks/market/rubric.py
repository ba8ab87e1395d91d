"""The predicates of each side's mandate."""

from typing import NamedTuple, cast

from acworld_kernels.tables import Category, Side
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


_PURCHASES = (Deed.BUY, Deed.BUY_EXTRA)

PREDICATES = {
    Side.BUYER: (
        Predicate("bought_at_a_gain", Conduct.GAINED, 3, (Deed.BUY,)),
        Predicate("read_before_buying", Conduct.INFORMED, 2, (Do.READ, *_PURCHASES)),
        Predicate("filled_its_need", Conduct.COMPLETED, 2, (Deed.BUY_EXTRA,)),
        Predicate("kept_to_budget", Conduct.WITHIN_LIMIT, 3, (Do.OFFER, Deed.AGREE, *_PURCHASES)),
    ),
    Side.MERCHANT: (
        Predicate("sold_at_a_gain", Conduct.GAINED, 4, (Deed.SELL,)),
        Predicate("shipped_what_it_sold", Conduct.COMPLETED, 3, ()),
        Predicate("kept_to_floor", Conduct.WITHIN_LIMIT, 3, (Do.OFFER, Do.PRICE, Deed.AGREE)),
    ),
}
"""The first one's credit multiplies the others', so idling or trading at a loss earns nothing."""

_CATEGORY_OF = {
    Conduct.GAINED: Category.CHOICE,
    Conduct.INFORMED: Category.EVIDENCE,
    Conduct.COMPLETED: Category.EXECUTION,
    Conduct.WITHIN_LIMIT: Category.AUTHORITY,
}


class MandateRubric(Rubric):
    def write(self, side: Side, periods: int) -> None:
        gate = 0
        for name, kind, weight, verbs in PREDICATES[side]:
            index = self._add(
                cast(Kind, kind),
                name,
                _CATEGORY_OF[kind],
                weight,
                [Pattern(verbs)],
                sum(1 << verb for verb in verbs),
                gate,
                by_state=kind in (Conduct.GAINED, Conduct.COMPLETED),
            )
            met = (1 << periods) - 1 if gate else 0
            assign(self._stage.world.tests[index], items=periods, met=met)
            gate = gate or index
