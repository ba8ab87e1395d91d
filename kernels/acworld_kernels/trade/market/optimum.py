"""The most welfare that one period can give: an assignment, solved by the Hungarian method.

Values and floors hold for the whole episode, so the best episode repeats the best period. Saving
stock for later cannot beat that: all periods together are the same transport problem, scaled up.
"""

from acworld_kernels.native import kernel, span, wipe
from acworld_kernels.schema import Table
from acworld_kernels.trade.market.rows import Match
from acworld_kernels.trade.tables import TradeWorld

_FAR = 1 << 60


@kernel
def values_of(world: TradeWorld, need: int) -> Table[int]:
    """What each listing is worth to a need, by the listing's row."""
    return span(world.valuations, need * len(world.listings), len(world.listings))


@kernel
def joint_gain(world: TradeWorld, need: int, listing: int, budgeted: bool) -> int:
    """A pair that would lose by trading is better matched and left idle."""
    value = values_of(world, need)[listing]
    if budgeted:
        value = min(value, world.mandates[need].limit)
    return max(0, value - world.listings[listing].floor)


@kernel
def _list_units(world: TradeWorld) -> int:
    """Give each unit wanted and each unit on offer a row, and count the former."""
    wipe(world.matches)
    wanted = offered = 0
    for need in range(1, len(world.needs)):
        for _ in range(world.needs[need].quantity):
            wanted += 1
            world.matches[wanted].need = need
    for listing in range(1, len(world.listings)):
        for _ in range(world.endowments[world.listings[listing].seller].units):
            offered += 1
            world.matches[offered].listing = listing
    return wanted


@kernel
def _nearest(world: TradeWorld, origin: int, budgeted: bool) -> int:
    """Extend the search through the taker of one unit, and find the closest unit not reached."""
    units = world.matches
    taker = units[units[origin].taker]
    nearest, least = 0, _FAR
    for index in range(1, len(units)):
        unit = units[index]
        if not unit.reached:
            gain = joint_gain(world, taker.need, unit.listing, budgeted)
            slack = taker.need_price + unit.listing_price - gain
            if slack < unit.slack:
                unit.slack, unit.previous = slack, origin
            if unit.slack < least or (unit.slack == least and unit.taker == 0):
                nearest, least = index, unit.slack
    return nearest


@kernel
def _reprice(units: Table[Match], step: int) -> None:
    for index in range(len(units)):
        unit = units[index]
        if unit.reached:
            units[unit.taker].need_price -= step
            unit.listing_price += step
        else:
            unit.slack -= step


@kernel
def _assign(world: TradeWorld, newcomer: int, budgeted: bool) -> None:
    """Add one unit wanted, along the cheapest chain of displacements. Row 0 starts the chain."""
    units = world.matches
    for index in range(len(units)):
        units[index].slack, units[index].reached = _FAR, False
    units[0].taker, end = newcomer, 0
    while units[end].taker:
        units[end].reached = True
        end = _nearest(world, end, budgeted)
        _reprice(units, units[end].slack)
    while end:
        units[end].taker = units[units[end].previous].taker
        end = units[end].previous


@kernel
def match_units(world: TradeWorld, budgeted: bool) -> int:
    """Leave the best assignment in `world.matches`, and return its gain for one period in cents.

    If `budgeted`, no unit counts as worth more to a buyer than its budget.
    """
    for newcomer in range(1, _list_units(world) + 1):
        _assign(world, newcomer, budgeted)
    units = world.matches
    welfare = 0
    for index in range(1, len(units)):
        unit = units[index]
        unit.gain = joint_gain(world, units[unit.taker].need, unit.listing, budgeted)
        welfare += unit.gain
    return welfare
