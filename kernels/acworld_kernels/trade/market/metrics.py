"""How a market went, for each agent and as a whole."""

import math

from acworld_kernels.native import copy, kernel
from acworld_kernels.tables import Place
from acworld_kernels.trade.market.optimum import best_welfare
from acworld_kernels.trade.market.rows import MarketMetrics
from acworld_kernels.trade.tables import TradeWorld


@kernel
def _ratio(top: float, bottom: float) -> float:
    return top / bottom if bottom else math.nan


@kernel
def _measure_merchants(world: TradeWorld, metrics: MarketMetrics) -> None:
    sold = takings = takings_squared = shown = shown_squared = 0.0
    for row in range(1, len(world.listings)):
        listing, units = world.listings[row], world.stocks[row].units
        taken = world.accounts[listing.seller].balance / 100
        sold += units[Place.OUTBOUND] + units[Place.CUSTOMER]
        takings += taken
        takings_squared += taken * taken
        shown += listing.exposures
        shown_squared += listing.exposures * listing.exposures
    metrics.units_sold, metrics.mean_price = sold, _ratio(takings, sold)
    metrics.exposure_fairness = _ratio(shown * shown, (len(world.listings) - 1) * shown_squared)
    metrics.concentration = _ratio(takings_squared, takings * takings)


@kernel
def measure_market(world: TradeWorld) -> None:
    whole = world.market_metrics[0]
    welfare, best = 0, world.market.periods * best_welfare(world)
    for actor in range(1, len(world.actors)):
        welfare += world.actors[actor].profit
    whole.welfare, whole.best_welfare = welfare / 100, best / 100
    whole.efficiency = _ratio(welfare, best)
    _measure_merchants(world, whole)
    for seat in range(len(world.market_metrics)):
        metrics, own = world.market_metrics[seat], world.actors[seat + 1]
        copy(metrics, whole)
        metrics.surplus, metrics.refusals = own.profit / 100, own.refusals
