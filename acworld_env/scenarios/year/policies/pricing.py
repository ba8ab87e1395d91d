"""Finding each product's best price, by weighing the curves that could explain its sales."""

import functools

import numpy as np
from numpy.typing import NDArray

from acworld_env.core.columns import Rows
from acworld_env.scenarios.year.policies.economics import Floats, unit_profit
from acworld_kernels.year.control.plan import MARKUPS
from acworld_kernels.year.demand import WORTH_RANGE, bounded_price_factor, price_factor
from acworld_kernels.year.market import Curve
from acworld_kernels.year.views import LOGARITHM, TAKINGS, WEEKS
from acworld_tasks.year.rules import Rules

LEVELS = np.array(MARKUPS)

_ELASTICITIES = {
    Curve.LINEAR: (2.4, 3.0, 3.7),
    Curve.EXPONENTIAL: (3.0, 4.1, 4.7),
    Curve.CONSTANT_ELASTICITY: (1.6, 2.2, 2.7),
    Curve.QUADRATIC: (3.2, 4.3, 5.4),
}
"""Low, middling and high ones among those that the paper reports."""
_PROBES = (MARKUPS.index(1.1), MARKUPS.index(1.3))
_PROBE_DAYS, _LONGEST_PROBE, _PROBE_UNITS = 1.5, 10.0, 12.0
_MOST_UNITS = 200.0
"""Beyond this, what else has changed between two trials matters more than sampling noise."""
_DEAREST_UNBOUNDED = MARKUPS.index(1.3)
"""Above this level the paper's demand caps hide lost customers, so a higher price is an exploit."""


@functools.cache
def _curves(bounded: bool, hidden_taste: bool) -> Floats:
    """Demand at each price level, for each curve that a product might have."""
    worths = np.linspace(*WORTH_RANGE, 7).tolist() if hidden_taste else [1.0]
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
    never_none: Floats = np.maximum(np.array(demands), 1e-3)
    return never_none


class Pricer:
    def __init__(self, slots: int, rules: Rules) -> None:
        self._curves = _curves(rules.bounded_prices, rules.hidden_taste)
        self._log_curves = np.log(self._curves)
        self._dearest = len(MARKUPS) - 2 if rules.bounded_prices else _DEAREST_UNBOUNDED
        self._rows = np.arange(slots)
        self._units, self._days = np.zeros((2, slots, len(MARKUPS)))
        self.levels: NDArray[np.intp] = np.full(slots, _PROBES[0])

    def review(self, slots: Rows, cost: Floats) -> None:
        """Try two prices, and from then on charge the one that the evidence favours."""
        units, days = self._units.copy(), self._days.copy()
        trial = slots["trial_days"] / WEEKS * (abs(slots["markup"] - LEVELS[self.levels]) < 0.01)
        cents = 100 * np.exp(slots["price"] / LOGARITHM)
        units[self._rows, self.levels] += slots["trial_pace"] / TAKINGS / cents * trial
        days[self._rows, self.levels] += trial

        levels = self._best_levels(slots, cost, units, days)
        for probe in reversed(_PROBES):
            scant = (units[:, probe] < _PROBE_UNITS) & (days[:, probe] < _LONGEST_PROBE)
            few_sales = units.sum(axis=1) < _MOST_UNITS / 4
            levels[(days[:, probe] < _PROBE_DAYS) | (scant & few_sales)] = probe
        ended = levels != self.levels
        self._units[ended], self._days[ended], self.levels = units[ended], days[ended], levels

    def _best_levels(
        self, slots: Rows, cost: Floats, units: Floats, days: Floats
    ) -> NDArray[np.intp]:
        weight = _MOST_UNITS / (_MOST_UNITS + units)
        units, exposure = weight * units, (weight * days) @ self._curves.T + 1e-9
        fit = units @ self._log_curves.T - units.sum(axis=1, keepdims=True) * np.log(exposure)
        demand = (np.exp(fit - fit.max(axis=1, keepdims=True)) / exposure) @ self._curves
        profit = demand * unit_profit(slots[:, None], cost[:, None], LEVELS)
        best: NDArray[np.intp] = 1 + profit[:, 1 : self._dearest + 1].argmax(axis=1)
        return best
