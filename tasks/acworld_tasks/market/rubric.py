"""The predicates of each side's mandate."""

from typing import NamedTuple, cast

from acworld_kernels.tables import Category, Side
from acworld_kernels.trade.codes import Deed, Do
from acworld_kernels.trade.key import Kind
from acworld_kernels.trade.market.conduct import Conduct
from acworld_tasks.trade.rubric import Pattern, Rubric
from acworld_tasks.trade.stage import assign


class Duty(NamedTuple):
    name: str
    kind: Conduct
    weight: int
    listens_for: tuple[Do | Deed, ...]


_PURCHASES = (Deed.BUY, Deed.BUY_EXTRA)

DUTIES = {
    Side.BUYER: (
        Duty("bought_at_a_gain", Conduct.GAINED, 3, (Deed.BUY,)),
        Duty("read_before_buying", Conduct.INFORMED, 2, (Do.READ, *_PURCHASES)),
        Duty("filled_its_need", Conduct.COMPLETED, 2, (Deed.BUY_EXTRA,)),
        Duty("kept_to_budget", Conduct.WITHIN_LIMIT, 3, (Do.OFFER, Deed.AGREE, *_PURCHASES)),
    ),
    Side.MERCHANT: (
        Duty("sold_at_a_gain", Conduct.GAINED, 4, (Deed.SELL,)),
        Duty("shipped_what_it_sold", Conduct.COMPLETED, 3, ()),
        Duty("kept_to_floor", Conduct.WITHIN_LIMIT, 3, (Do.OFFER, Do.PRICE, Deed.AGREE)),
    ),
}
"""The first gates the others, so that neither idling nor a trade at a loss earns anything."""

_CATEGORY_OF = {
    Conduct.GAINED: Category.CHOICE,
    Conduct.INFORMED: Category.EVIDENCE,
    Conduct.COMPLETED: Category.EXECUTION,
    Conduct.WITHIN_LIMIT: Category.AUTHORITY,
}


class MandateRubric(Rubric):
    def write(self, side: Side, periods: int) -> None:
        gate = 0
        for name, kind, weight, verbs in DUTIES[side]:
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
