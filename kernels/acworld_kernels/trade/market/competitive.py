"""What each trader would gain at competitive prices.

Prices are competitive if every buyer can have the units that it likes best at them, and only units
priced at their floor stay unsold. There are lowest and highest such prices, and those halfway
between are competitive too (Shapley and Shubik, 1971). The halfway ones are used here.
"""

from acworld_kernels.native import kernel
from acworld_kernels.trade.market.optimum import joint_gain, match_units, values_of
from acworld_kernels.trade.market.rows import Endowment
from acworld_kernels.trade.tables import TradeWorld


@kernel
def _outbid(world: TradeWorld) -> bool:
    """Raise each side's least part to what a rival would give it. False if none rose."""
    units, risen = world.matches, False
    for first in range(1, len(units)):
        own = units[first]
        need = units[own.taker].need
        for second in range(1, len(units)):
            other = units[second]
            gain = joint_gain(world, need, other.listing, True)
            profit = gain - (own.gain - own.least_profit)
            saving = gain - (other.gain - other.least_saving)
            risen |= (profit > other.least_profit) | (saving > own.least_saving)
            other.least_profit = max(other.least_profit, profit)
            own.least_saving = max(own.least_saving, saving)
    return risen


@kernel
def _find_possible_partners(world: TradeWorld) -> None:
    for buyer in range(1, len(world.needs)):
        for listing in range(1, len(world.listings)):
            gains = joint_gain(world, buyer, listing, True) > 0
            world.endowments[buyer].could_gain |= gains
            world.endowments[world.listings[listing].seller].could_gain |= gains


@kernel
def _allot(trader: Endowment, surplus: int, units: int) -> None:
    """A surplus of 0 means that an equal rival could take its place, unless that rival is another
    unit of its own."""
    trader.competitive_surplus += surplus
    trader.should_trade |= surplus > 0 or units > 1


@kernel
def find_competitive_surplus(world: TradeWorld) -> None:
    _find_possible_partners(world)
    match_units(world, True)
    while _outbid(world):
        pass
    units = world.matches
    for index in range(1, len(units)):
        unit = units[index]
        if unit.gain:
            buyer, listing = units[unit.taker].need, world.listings[unit.listing]
            profit = (unit.least_profit + unit.gain - unit.least_saving) // 2
            saving = values_of(world, buyer)[unit.listing] - listing.floor - profit
            _allot(world.endowments[listing.seller], profit, world.endowments[listing.seller].units)
            _allot(world.endowments[buyer], saving, world.needs[buyer].quantity)
