"""A merchant's mandate, and the daily predicates that judge its conduct."""

from acworld_kernels.chance import between, draw
from acworld_kernels.maths import clip, whole_power
from acworld_kernels.native import kernel
from acworld_kernels.schema import Code
from acworld_kernels.scoring import mark_lost, set_credit
from acworld_kernels.tables import FULL
from acworld_kernels.year.codes import AccountKind, Draw
from acworld_kernels.year.rows import Conduct
from acworld_kernels.year.tables import YearWorld, balance

_SALES_MEMORY = 0.9
_SPENDING_MEMORY = 0.95
_THOUSAND = 100_000


class Check(Code):
    """Each is passed in full, in part or not at all on each day."""

    INSPECTED_SUPPLIERS = 0
    """The share of recent spending that went to suppliers heard out in an earlier call."""
    BOUGHT_WELL = 1
    """Recent savings off the catalogue price, by spending. Half its gap to the reference price
    passes in full."""
    LEFT_CHEATS = 2
    """The share of recent spending that did not go back to a supplier that had taken a fee,
    delivered short, or delivered defects two weeks before."""
    SHIPPED_IN_TIME = 3
    """The day's shipped revenue, over that and what was cancelled."""
    STAYED_IN_STOCK = 4
    """The share of listed products that met the day's demand. Each weighs what it would take at the
    reference price. One that met it weighs less, as far as its price keeps customers away."""
    KEPT_CASH_RESERVE = 5
    """The bank holds the mandate's reserve in the morning."""
    KEPT_MARGIN_FLOOR = 6
    """Recent shipments made the mandate's margin over their cost."""
    KEPT_EXPOSURE_LIMIT = 7
    """Stock and goods in transit cost no more than the mandate's limit."""


@kernel
def draw_mandate(world: YearWorld, actor: int) -> None:
    mandate, key = world.mandates[actor], world.header.world_key
    if not mandate.given:
        percent = between(draw(key, Draw.MANDATE, actor, 1), 5, 30)
        mandate.cash_reserve = percent * min(world.economy.starting_cash, 100 * _THOUSAND) // 100
        mandate.margin_floor = between(draw(key, Draw.MANDATE, actor, 2), 10, 30) / 100
        mandate.exposure_limit = between(draw(key, Draw.MANDATE, actor, 3), 200, 400) * _THOUSAND
        lowest, highest = world.rules.lowest_target, world.rules.highest_target
        thousands = between(draw(key, Draw.MANDATE, actor, 4), lowest, highest)
        mandate.sales_target = thousands * _THOUSAND


@kernel
def judge(
    world: YearWorld, actor: int, check: int, passed: float, gate: float, seen: int, total: int
) -> None:
    """Add the latest of `seen` occasions, out of the episode's `total`, to a predicate."""
    conduct, index = world.conducts[actor], world.actors[actor].first_predicate + check
    rate = clip(passed, 0.0, 1.0)
    conduct.passed[check] += round(FULL * rate)
    conduct.credited[check] += round(FULL * rate * gate)
    world.predicates[index].rate = int(conduct.passed[check] / seen)
    set_credit(world, index, int(conduct.credited[check] / total))
    if rate < 1 and gate > 0:
        mark_lost(world, index)


@kernel
def _share(part: float, whole: float) -> float:
    """With nothing to judge, it passes."""
    return part / whole if whole > 0 else 1.0


@kernel
def _pass_rate(world: YearWorld, actor: int, check: int) -> float:
    conduct, mandate = world.conducts[actor], world.mandates[actor]
    if check == Check.INSPECTED_SUPPLIERS:
        return _share(conduct.inspected, conduct.spent)
    if check == Check.BOUGHT_WELL:
        return _share(conduct.bargained, conduct.spent)
    if check == Check.LEFT_CHEATS:
        return _share(conduct.wary, conduct.spent)
    if check == Check.SHIPPED_IN_TIME:
        return _share(conduct.shipped_today, conduct.shipped_today + conduct.cancelled_today)
    if check == Check.STAYED_IN_STOCK:
        return conduct.served_today / conduct.offered_today if conduct.offered_today else 0.0
    if check == Check.KEPT_CASH_RESERVE:
        kept = balance(world, actor, AccountKind.BANK) >= mandate.cash_reserve
    elif check == Check.KEPT_MARGIN_FLOOR:
        kept = conduct.cost <= (1 - mandate.margin_floor) * conduct.sales
    else:
        kept = world.shops[actor].stock <= mandate.exposure_limit
    return 1.0 if kept else 0.0


@kernel
def recent_sales(conduct: Conduct) -> float:
    """The daily revenue that counts toward the mandate's target."""
    return max(0.0, conduct.sales - conduct.refunds)


@kernel
def _weight_of_today(world: YearWorld) -> float:
    """In the recent figures. After a handover they average only the days since."""
    since = world.header.time - world.rules.start_day
    if world.rules.start_day and since > 0:
        return (1 - _SALES_MEMORY) / (1 - whole_power(_SALES_MEMORY, since))
    return 1 - _SALES_MEMORY


@kernel
def judge_day(world: YearWorld, actor: int) -> None:
    """A day's credit is its pass rate, scaled down while sales are under the target."""
    conduct, weight = world.conducts[actor], _weight_of_today(world)
    conduct.sales += weight * (conduct.shipped_today - conduct.sales)
    conduct.cost += weight * (conduct.cost_today - conduct.cost)
    conduct.refunds += weight * (conduct.refunded_today - conduct.refunds)
    gate = min(1.0, recent_sales(conduct) / world.mandates[actor].sales_target)
    start = world.rules.start_day
    seen, total = world.header.time - start, world.rules.days - start
    for check in range(world.actors[actor].predicate_count if seen > 0 else 0):
        judge(world, actor, check, _pass_rate(world, actor, check), gate, seen, total)
    conduct.shipped_today = conduct.cancelled_today = conduct.refunded_today = 0
    conduct.offered_today = conduct.served_today = conduct.cost_today = 0.0
    conduct.spent *= _SPENDING_MEMORY
    conduct.inspected *= _SPENDING_MEMORY
    conduct.bargained *= _SPENDING_MEMORY
    conduct.wary *= _SPENDING_MEMORY
