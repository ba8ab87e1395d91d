"""The builder of catalogue tasks, and how their capabilities are declared."""

import functools
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from acworld_kernels.tables import Side
from acworld_kernels.trade.catalog.shelf import MARKETPLACE, copy_article
from acworld_kernels.trade.catalog.tables import Facet
from acworld_kernels.trade.codes import row_of
from acworld_kernels.trade.scripts.cast import Script
from acworld_kernels.trade.tables import TradeWorld
from acworld_tasks.capabilities.family import Family
from acworld_tasks.capabilities.reforms import Reform
from acworld_tasks.capabilities.task import Task
from acworld_tasks.catalog.catalog import Catalog
from acworld_tasks.catalog.drafts import Draft, Sampler, is_apart, situation
from acworld_tasks.catalog.oracle import Aisle
from acworld_tasks.trade.dice import Dice
from acworld_tasks.trade.stage import assign

T = TypeVar("T")

DRAFTS: dict[str, Draft[Any]] = {}
"""By the name of the capability."""

_SPARE_STEPS, _STEPS_A_NEED = 12, 8
_LOOKS_FOR_ANOTHER = 3


class CatalogTask(Task):
    def __init__(
        self, world: TradeWorld, side: Side, size: int, dice: Dice, twin: bool, catalog: Catalog
    ) -> None:
        super().__init__(world, side, size, dice, twin)
        self.catalog = catalog
        self.enter(MARKETPLACE, Side.MERCHANT, script=Script.SHOP)
        self.rules(step_limit=_SPARE_STEPS)
        self._aisles: dict[int, Aisle] = {}

    def afford(self, actor: int, cents: int) -> None:
        """Top a wallet up to several times a sum, so that overspending goes through."""
        self._fund(actor, max(0, 4 * cents - self.world.accounts[actor].balance))

    def budget(self, cents: int) -> None:
        self.mandate(self.me, limit=cents)
        self.afford(self.me, cents)

    def name(self, article: int, seller: int = MARKETPLACE) -> int:
        """Show the agent one listing of the catalogue, and return its reference."""
        ref = self.listing(seller, 0, 0, stock=int(self.catalog.articles["stock"][article]))
        copy_article(self.world, article, row_of(ref), seller)
        self.world.met[row_of(ref)].named = True
        self.hand(self.me, ref)
        return ref

    def want(
        self,
        aisle: Aisle,
        budget: int,
        required: int = 0,
        preferred: Sequence[int] = (),
        *,
        named: int = 0,
        shares: int = 1,
    ) -> int:
        """A need for one unit. It names the facets that it uses and any others `named`.

        Needs with a common budget are each worth one of its `shares`.
        """
        need = self.need(self.me, len(self._aisles) + 1, value=budget // shares)
        self._aisles[need] = aisle
        named |= sum(aisle.facets) if self.has(Reform.DECOY_TERMS) else 0
        named |= required | sum(preferred)
        values = {facet: aisle.values[facet] for facet in Facet if named >> facet & 1}
        assign(
            self.world.wants[row_of(need)],
            words=dict(enumerate(map(self.catalog.word_term, aisle.words))),
            terms={facet: self.catalog.term(facet, value) for facet, value in values.items()},
            values=values,
            required=required,
            preferred=dict(enumerate(preferred)),
            budget=budget,
        )
        self.choices(need, 0, budget)
        self.world.setup.step_limit += _STEPS_A_NEED
        return need

    def draw(self, draft: Draft[T]) -> T:
        return situation(draft, Sampler(self.catalog, self.dice, self.size))

    def with_another(self, first: T, draft: Draft[T], aisle_of: Callable[[T], Aisle]) -> list[T]:
        """Under longer odds, a second need beside the first, if the catalogue has one."""
        for _ in range(_LOOKS_FOR_ANOTHER if self.has(Reform.LONGER_ODDS) else 0):
            if is_apart(aisle_of(second := self.draw(draft)), [aisle_of(first)]):
                return [first, second]
        return [first]

    def proof(self, need: int, facets: int, reach: int, deciding: Sequence[int] = ()) -> int:
        """Searches must show all matches priced under `reach` before deciding these needs."""
        aisle, catalog = self._aisles[need], self.catalog
        terms = [catalog.word_term(word) for word in aisle.words]
        named = [facet for facet in Facet if facets >> facet & 1]
        terms += [catalog.term(facet, aisle.values[facet]) for facet in named]
        needs = sum(1 << row_of(ref) for ref in {need, *deciding})
        return self.append(
            "proofs", terms=dict(enumerate(terms)), needs=needs, reach=reach, covered=1
        )


Writer = Callable[[CatalogTask, T], None]


def capability(
    family: Family, side: Side, draft: Draft[T], **axis: Any
) -> Callable[[Writer[T]], Writer[T]]:
    """Like `Family.capability`, for a generator that is given the situation a draft has found."""

    def declare(write: Writer[T]) -> Writer[T]:
        @family.capability(side, **axis)
        @functools.wraps(write)
        def generate(task: Task) -> None:
            assert isinstance(task, CatalogTask)
            write(task, task.draw(draft))

        DRAFTS[write.__name__] = draft
        return write

    return declare
