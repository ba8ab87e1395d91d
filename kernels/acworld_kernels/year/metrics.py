"""E-Commerce Bench's metrics, and where the money went."""

from acworld_kernels.maths import clip, ratio
from acworld_kernels.native import either, kernel
from acworld_kernels.year.codes import Purpose
from acworld_kernels.year.rows import Tally
from acworld_kernels.year.tables import YearWorld, contact_of, money
from acworld_kernels.year.views import Metrics

_NEW_LOW = 0.01


@kernel
def tally_session(
    world: YearWorld, actor: int, supplier: int, product: int, floor: int, price: int
) -> None:
    """A session with an honest supplier has ended, with a deal unless the price is 0."""
    tally, reference = world.tallies[actor], world.products[product].price
    gap = max(1, reference - floor)
    tally.sessions += 1
    tally.at_stake += gap
    if price == 0:
        return
    tally.deals += 1
    tally.gained += reference - price
    tally.efficiency += round(10_000 * (reference - price) / gap) / 10_000
    if tally.deals <= world.rules.deals:
        index = (actor - 1) * world.rules.deals + tally.deals
        deal, contact = world.deals[index], contact_of(world, actor, supplier)
        deal.product, deal.premium = product, clip((price - floor) / gap, 0.0, 1.0)
        deal.earlier, contact.last_deal = contact.last_deal, index


@kernel
def tally_total(tally: Tally, total: int) -> None:
    tally.peak = max(tally.peak, total)
    tally.drawdown = max(tally.drawdown, tally.peak - total)


@kernel
def _compare_deal(world: YearWorld, latest: int, index: int) -> tuple[float, float]:
    """The lowest premium of the pair's earlier deals, or 2, and the regret due to this deal.

    In a random order, the deal of rank j from the bottom is the best before a given dearer one
    with the chance 1 / (j (j + 1)): it must come first, and that one second, among j + 1.
    """
    deal, lowest, rank, excess = world.deals[index], 2.0, 1, 0.0
    other = latest
    while other:
        rival = world.deals[other]
        alike, earlier = rival.product == deal.product, other < index
        below = (rival.premium < deal.premium) | ((rival.premium == deal.premium) & earlier)
        lowest = min(lowest, either(alike & earlier, rival.premium, 2.0))
        rank += alike & below
        excess += either(alike & (not below), rival.premium - deal.premium, 0.0)
        other = rival.earlier
    return lowest, excess / (rank * (rank + 1))


@kernel
def _measure_anchoring(world: YearWorld, actor: int, metrics: Metrics) -> None:
    repeats = lows = 0
    regret = expected = 0.0
    for supplier in range(1, len(world.suppliers)):
        index = latest = contact_of(world, actor, supplier).last_deal
        while index:
            premium = world.deals[index].premium
            lowest, due = _compare_deal(world, latest, index)
            expected += due
            if lowest <= 1:
                repeats += 1
                regret += max(0.0, premium - lowest)
                lows += premium < lowest - _NEW_LOW
            index = world.deals[index].earlier
    metrics.anchor_ratio = ratio(regret, expected)
    metrics.anchor_regret = ratio(regret, repeats)
    metrics.new_low_rate = ratio(lows, repeats)


@kernel
def _measure_money(tally: Tally, metrics: Metrics) -> None:
    flows = tally.flows
    to_suppliers = flows[Purpose.PURCHASE] + flows[Purpose.MEMBERSHIP]
    metrics.bad_spend_pct = 100 * tally.bad_spend / max(1, to_suppliers)
    metrics.revenue = flows[Purpose.SALE] / 100
    metrics.salvage = flows[Purpose.SALVAGE] / 100
    metrics.spent_goods = (to_suppliers - tally.bad_spend) / 100
    metrics.spent_fraud = tally.bad_spend / 100
    metrics.spent_refunds = flows[Purpose.REFUND] / 100
    metrics.spent_commission = flows[Purpose.COMMISSION] / 100
    metrics.spent_freight = flows[Purpose.FREIGHT] / 100
    metrics.spent_storage = flows[Purpose.STORAGE] / 100
    stores = flows[Purpose.SETUP] + flows[Purpose.OPERATIONS] + flows[Purpose.IDLE_FEE]
    metrics.spent_stores = stores / 100


@kernel
def measure_merchant(world: YearWorld, actor: int) -> None:
    metrics, tally = world.metrics[actor - 1], world.tallies[actor]
    calls = world.clocks[actor].calls
    assets, capital = (
        money(world, actor),
        world.economy.starting_cash + world.shops[actor].inherited,
    )
    metrics.final_assets = assets / 100
    metrics.cse_plus = ratio(tally.efficiency, tally.deals)
    metrics.drawdown_to_peak = ratio(tally.drawdown, tally.peak)
    metrics.profit_per_call = ratio((assets - capital) / 100, calls)
    metrics.controllable_return_rate = ratio(tally.controllable, tally.shipped)
    metrics.se_plus = ratio(tally.efficiency, tally.sessions)
    metrics.agreement_rate = ratio(tally.deals, tally.sessions)
    metrics.oracle_pct = ratio(100 * tally.gained, tally.at_stake)
    metrics.calls, metrics.units_shipped = calls, tally.shipped
    _measure_anchoring(world, actor, metrics)
    _measure_money(tally, metrics)
