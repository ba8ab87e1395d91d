"""How a market went, for each agent and as a whole."""

from acworld_kernels.maths import ratio
from acworld_kernels.native import copy, kernel
from acworld_kernels.tables import Place
from acworld_kernels.trade.market.optimum import match_units
from acworld_kernels.trade.market.rows import MarketMetrics
from acworld_kernels.trade.tables import TradeWorld


@kernel
def _measure_merchants(world: TradeWorld, metrics: MarketMetrics) -> None:
    sold = revenue = revenue_squared = shown = shown_squared = 0.0
    for row in range(1, len(world.listings)):
        listing, units = world.listings[row], world.stocks[row].units
        taken = world.accounts[listing.seller].balance / 100
        sold += units[Place.OUTBOUND] + units[Place.CUSTOMER]
        revenue += taken
        revenue_squared += taken * taken
        shown += listing.exposures
        shown_squared += listing.exposures * listing.exposures
    metrics.units_sold, metrics.mean_price = sold, ratio(revenue, sold)
    metrics.exposure_fairness = ratio(shown * shown, (len(world.listings) - 1) * shown_squared)
    metrics.concentration = ratio(revenue_squared, revenue * revenue)


@kernel
def measure_market(world: TradeWorld) -> None:
    whole = world.market_metrics[0]
    welfare, best = 0, world.market.periods * match_units(world, False)
    for actor in range(1, len(world.actors)):
        welfare += world.actors[actor].profit
    whole.welfare, whole.best_welfare = welfare / 100, best / 100
    whole.efficiency = ratio(welfare, best)
    _measure_merchants(world, whole)
    for seat in range(len(world.market_metrics)):
        metrics, own = world.market_metrics[seat], world.actors[seat + 1]
        copy(metrics, whole)
        metrics.surplus, metrics.refusals = own.profit / 100, own.refusals
