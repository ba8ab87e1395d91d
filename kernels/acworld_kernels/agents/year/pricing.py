"""Finding each product's best price, by weighing the curves that could explain its sales."""

import math

from acworld_kernels.agents.year.economics import cost_of, from_logarithm, unit_profit
from acworld_kernels.agents.year.seat import CURVES, LEVELS, Merchant, Trials, Whim, today
from acworld_kernels.chance import between, draw, uniform
from acworld_kernels.maths import exp, log
from acworld_kernels.native import either, kernel, wipe
from acworld_kernels.year.control.plan import MARKUPS
from acworld_kernels.year.views import TAKINGS, WEEKS, SlotView

GOUGING = LEVELS - 1

_LOW_PROBE, _HIGH_PROBE = MARKUPS.index(1.1), MARKUPS.index(1.3)
_PROBE_DAYS, _LONGEST_PROBE, _PROBE_UNITS = 1.5, 10.0, 12.0
_MOST_UNITS = 200.0
"""Beyond this, what else has changed between two trials matters more than sampling noise."""
_CHEAPEST, _STEP = MARKUPS[1], MARKUPS[2] - MARKUPS[1]
_SHOWN_GOUGING = 2.0
"""The observation shows no higher markup."""
_MORE_EVIDENCE = 1.3
"""The factor by which a trial must lengthen before the curves are weighed again, which is slow."""
_HOPELESS = -8.0
"""A curve whose log likelihood is this far under the best is left out."""


@kernel
def level_near(markup: float) -> int:
    """Never the gouging one."""
    return min(GOUGING - 1, max(1, 1 + round((markup - _CHEAPEST) / _STEP)))


@kernel
def _level_of(markup: float) -> int:
    return GOUGING if markup >= _SHOWN_GOUGING else level_near(markup)


@kernel
def _note_sales(slot: SlotView, trials: Trials) -> None:
    """Goes by the price that it observes, which may not be the one that it chose."""
    if trials.product != slot.price:
        wipe(trials)
        trials.product = slot.price
    level, days = _level_of(slot.markup), slot.trial_days / WEEKS
    if level != trials.running_level or days < trials.running_days:
        trials.units[trials.running_level] += trials.running_units
        trials.days[trials.running_level] += trials.running_days
        trials.refit_after = 0.0
    trials.running_level, trials.running_days = level, days
    trials.running_units = slot.trial_pace / TAKINGS / (100 * from_logarithm(slot.price)) * days


@kernel
def _units_at(trials: Trials, level: int) -> float:
    return trials.units[level] + trials.running_units * (level == trials.running_level)


@kernel
def _days_at(trials: Trials, level: int) -> float:
    return trials.days[level] + trials.running_days * (level == trials.running_level)


@kernel
def _needs_probe(trials: Trials, probe: int) -> bool:
    days, sold = _days_at(trials, probe), 0.0
    for level in range(1, LEVELS):
        sold += _units_at(trials, level)
    scant = _units_at(trials, probe) < _PROBE_UNITS and sold < _MOST_UNITS / 4
    return days < _PROBE_DAYS or (scant and days < _LONGEST_PROBE)


@kernel
def _fit_curves(seat: Merchant, trials: Trials) -> None:
    """Each curve's Poisson log likelihood, at the scale of demand that suits it best."""
    exposure, fit, sold = seat.scratch.exposure, seat.scratch.fit, 0.0
    for curve in range(CURVES):
        exposure[curve], fit[curve] = 1e-9, 0.0
    for level in range(1, LEVELS):
        units, days = _units_at(trials, level), _days_at(trials, level)
        if days:
            weight, row = _MOST_UNITS / (_MOST_UNITS + units), seat.by_level[level]
            sold += weight * units
            for curve in range(CURVES):
                exposure[curve] += weight * days * row.demand[curve]
                fit[curve] += weight * units * row.log_demand[curve]
    for curve in range(CURVES):
        fit[curve] -= sold * log(exposure[curve])


@kernel
def _expect_demand(seat: Merchant, trials: Trials) -> None:
    fit, demand, highest = seat.scratch.fit, seat.scratch.demand, -math.inf
    for curve in range(CURVES):
        highest = max(highest, fit[curve])
    wipe(demand)
    for curve in range(CURVES):
        if fit[curve] - highest > _HOPELESS:
            weight = exp(fit[curve] - highest) / seat.scratch.exposure[curve]
            for level in range(1, GOUGING):
                demand[level] += weight * seat.by_curve[curve].demand[level]
    total = 0.0
    for level in range(1, GOUGING):
        total += demand[level]
    for level in range(1, GOUGING):
        trials.demand[level] = demand[level] / total


@kernel
def _best_level(seat: Merchant, slot: SlotView, trials: Trials) -> int:
    """Try two prices, and from then on charge the one that the evidence favours."""
    if _needs_probe(trials, _LOW_PROBE):
        return _LOW_PROBE
    if _needs_probe(trials, _HIGH_PROBE):
        return _HIGH_PROBE
    if trials.running_days >= trials.refit_after:
        _fit_curves(seat, trials)
        _expect_demand(seat, trials)
        trials.refit_after = _MORE_EVIDENCE * trials.running_days
    cost, best, highest = cost_of(slot), 1, -math.inf
    for level in range(1, seat.published.dearest_level + 1):
        profit = trials.demand[level] * unit_profit(seat, slot, cost, MARKUPS[level])
        best, highest = either(profit > highest, level, best), max(highest, profit)
    return best


@kernel
def _answer_rivals(seat: Merchant, slot: SlotView, level: int) -> int:
    ceiling = slot.rival_markup + seat.habits.over_rivals + _STEP / 2
    while level > 1 and MARKUPS[level] > ceiling:
        if unit_profit(seat, slot, cost_of(slot), MARKUPS[level - 1]) <= 0:
            break
        level -= 1
    return level


@kernel
def review_price(seat: Merchant, row: int) -> int:
    """The level to charge for a slot's product in the coming week."""
    habits, slot, trials = seat.habits, seat.slots[row], seat.trials[row]
    if habits.markup:
        level = _level_of(habits.markup)
    else:
        if not seat.memory.inflated:
            _note_sales(slot, trials)
        level = _best_level(seat, slot, trials)
    if slot.rival_markup:
        level = _answer_rivals(seat, slot, level)
    if habits.whim and uniform(draw(seat.turn.key, Whim.REPRICE, row, today(seat))) < habits.whim:
        level = between(draw(seat.turn.key, Whim.PRICE, row, today(seat)), 1, GOUGING - 1)
    return level
