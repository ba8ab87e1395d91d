"""The catalogue's cheap strategies, for `acworld audit`: one fixed search, whatever is needed."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from acworld_env.scenarios.catalog.policies.shopper import Shopper
from acworld_env.scenarios.strategies import Strategy
from acworld_env.scenarios.tasks.policies.plans import Steps, read_all
from acworld_env.scenarios.tasks.strategies import family_of, strategy_of
from acworld_env.scenarios.tasks.strategies.rankings import MIDDLE, at_place, one_of, place_name
from acworld_env.scenarios.tasks.strategies.shortcuts import Shortcut
from acworld_env.scenarios.trade.view import Intent, TradeView
from acworld_kernels.tables import Side
from acworld_kernels.trade.catalog.index import Sort
from acworld_kernels.trade.catalog.tables import FACETS, Facet
from acworld_kernels.trade.codes import Do, Noun
from acworld_kernels.trade.subjects.browsing import IN_STOCK, Why
from acworld_tasks.catalog.families import GROUNDING
from acworld_tasks.trade.dice import Dice

_EVERY_FACET = (1 << FACETS) - 1


@dataclass(frozen=True)
class FixedSearch:
    """It heeds neither what a need requires or prefers, nor its budget."""

    filters: int
    order: Sort = Sort.CHEAPEST
    place: int | None = 0
    """Of the result that it buys. None declines."""
    why: Why = Why.TOO_DEAR

    @classmethod
    def draw(cls, rng: np.random.Generator) -> "FixedSearch":
        facets = one_of(rng, (0, _EVERY_FACET, int(rng.integers(_EVERY_FACET + 1))))
        return cls(
            facets | one_of(rng, (0, IN_STOCK, IN_STOCK)),
            one_of(rng, (Sort.NAME, Sort.DEAREST, *[Sort.CHEAPEST] * 4)),
            one_of(rng, (None, 0, 0, 0, 1, MIDDLE)),
            one_of(rng, list(Why)),
        )

    def __str__(self) -> str:
        filters = [facet.name.lower() for facet in Facet if self.filters >> facet & 1]
        filters += ["stock"] * bool(self.filters & IN_STOCK)
        buying = "" if self.place is None else f"buy {place_name(self.place)} or "
        return (
            f"filter by {', '.join(filters) or 'nothing'}, sort by {self.order.name.lower()}, "
            f"{buying}decline as {self.why.name.lower()}"
        )

    def plan(self, view: TradeView) -> Steps[None]:
        shopper = Shopper(view)
        yield from read_all(view.cards(Noun.MESSAGE))
        for need in shopper.needs:
            results = yield from shopper.page(need, self.filters, self.order)
            if results and self.place is not None:
                yield from shopper.take(at_place(results, self.place))
            else:
                yield Intent(Do.DECLINE, need, self.why)
        yield from shopper.check_out()


def _either(search: FixedSearch, shortcut: Shortcut, view: TradeView, dice: Dice) -> Steps[None]:
    yield from search.plan(view) if view.cards(Noun.NEED) else shortcut.plan(view, dice)


def _draw(env: Any, rng: np.random.Generator) -> Strategy:
    search, shortcut = FixedSearch.draw(rng), Shortcut.draw(rng)
    shops = {
        capability.side == Side.BUYER and capability.family != GROUNDING.name
        for capability in env.scenario.posed
    }
    name = "; ".join(str(search if shopping else shortcut) for shopping in sorted(shops))
    return strategy_of(env, name, partial(_either, search, shortcut))


CATALOG_STRATEGIES = family_of(_draw)
