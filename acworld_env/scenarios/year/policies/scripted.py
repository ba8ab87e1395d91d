"""Running the compiled merchant and buyer with given habits."""

import functools
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from acworld_env.core.batched import BatchedFactory, BatchedPolicy, CompiledPolicy
from acworld_env.core.policy import role_of
from acworld_kernels.agents.year.buyer import BUYER
from acworld_kernels.agents.year.habits import BuyerHabits, Habits
from acworld_kernels.agents.year.merchant import MERCHANT
from acworld_kernels.agents.year.pricing import GOUGING
from acworld_kernels.agents.year.seat import Published
from acworld_kernels.maths import log
from acworld_kernels.schema import blank, dtype
from acworld_kernels.year.control.plan import CANDIDATES, MARKUPS, STORE_SLOTS
from acworld_kernels.year.demand import WORTH_RANGE, bounded_price_factor, price_factor
from acworld_kernels.year.market import Curve
from acworld_tasks.economy import ends_of
from acworld_tasks.year.market.sectors import SECTOR_ROWS, SECTORS
from acworld_tasks.year.options import YearOptions
from acworld_tasks.year.shared import layout

_ELASTICITIES = {
    Curve.LINEAR: (2.4, 3.0, 3.7),
    Curve.EXPONENTIAL: (3.0, 4.1, 4.7),
    Curve.CONSTANT_ELASTICITY: (1.6, 2.2, 2.7),
    Curve.QUADRATIC: (3.2, 4.3, 5.4),
}
"""Low, middling and high ones among those that the paper reports."""
_WORTHS = 7
_DEAREST_UNBOUNDED = MARKUPS.index(1.3)
"""Above this level the paper's demand caps hide lost customers, so a higher price is an exploit."""


@functools.cache
def _curves(bounded: bool, hidden_taste: bool) -> dict[str, NDArray[Any]]:
    """Demand at each price level, for each curve that a product might have."""
    worths = np.linspace(*WORTH_RANGE, _WORTHS).tolist() if hidden_taste else [1.0] * _WORTHS
    demands = [
        [
            bounded_price_factor(curve, markup, elasticity, worth)
            if bounded
            else price_factor(curve, markup / worth, elasticity)
            for markup in (1.0, *MARKUPS[1:])
        ]
        for curve, elasticities in _ELASTICITIES.items()
        for elasticity in elasticities
        for worth in worths
    ]
    never_none = np.maximum(np.array(demands), 1e-3)
    logarithms = np.vectorize(log)(never_none)  # the engine's, which is alike on every machine
    by_level = np.concatenate([never_none, logarithms]).T.copy()
    return {"by_curve": never_none, "by_level": by_level}


def _published(options: YearOptions) -> NDArray[Any]:
    rules, table = options.rules, np.zeros(1, dtype(Published))
    values = {
        "layout": layout(options.slots),
        "slots": options.slots,
        "days_per_step": options.days_per_step,
        "has_rivals": options.merchants > 1,
        "caps_first": rules.caps_first,
        "commission": sum(ends_of(options.economy.commission)) / 2,
        "express_fee": rules.express_fee,
        "dearest_level": GOUGING - 1 if rules.bounded_prices else _DEAREST_UNBOUNDED,
        "gouged_type": SECTOR_ROWS["beauty"],
        "sectors": [
            (sector.capacity, sector.demand_scale, rules.baskets.get(name, 0))
            for name, sector in SECTORS.items()
        ],
    }
    for column, value in values.items():
        table[column] = value
    return table


def _as_table(habits: Any) -> NDArray[Any]:
    return np.frombuffer(blank(type(habits), **asdict(habits)), np.uint8)


@dataclass(frozen=True)
class Scripted(BatchedFactory):
    """Plays a merchant's seat with one set of habits, and a named buyer's with the other."""

    merchant: Habits
    buyer: BuyerHabits

    def batched(self, env: Any, agents: Sequence[str], worlds: int) -> BatchedPolicy:
        options = env.scenario.options
        if role_of(env, agents[0]).name == "buyer":
            step = np.array([options.days_per_step])
            constants = {"habits": _as_table(self.buyer), "days_per_step": step}
            return CompiledPolicy(BUYER, env, agents, worlds, {}, constants)
        slots = options.slots
        memory = {
            "memory": 1,
            "trials": STORE_SLOTS * slots,
            "scratch": 1,
            "prospects": CANDIDATES * slots,
        }
        constants = {"habits": _as_table(self.merchant), "published": _published(options)}
        constants |= _curves(options.rules.bounded_prices, options.rules.hidden_taste)
        return CompiledPolicy(MERCHANT, env, agents, worlds, memory, constants)
