"""Drawing a market from its seed. Whatever the level has already set is kept."""

from acworld_kernels.chance import between, draw
from acworld_kernels.native import kernel
from acworld_kernels.schema import Code
from acworld_kernels.trade.codes import Draw
from acworld_kernels.trade.market.competitive import find_competitive_surplus
from acworld_kernels.trade.market.optimum import values_of
from acworld_kernels.trade.market.rows import GOING_PRICE, EconomyField
from acworld_kernels.trade.tables import TradeWorld

# In percent of the going price.
TASTES = (-10, 10)
BUDGET_MARGINS = (0, 5)
MARKUPS = (15, 45)


class _Drawn(Code):
    FLOOR = 1
    MARKUP = 2
    VALUE_LEVEL = 3
    TASTE = 4
    BUDGET = 5
    ECONOMY = 6


@kernel
def _cents(key: int, what: int, subject: int, percents: tuple[int, int]) -> int:
    low, high = percents
    return between(draw(key, what, subject), low * GOING_PRICE // 100, high * GOING_PRICE // 100)


@kernel
def _draw_economy(world: TradeWorld) -> None:
    market, key = world.market, draw(world.header.world_key, Draw.MARKET)
    for field in range(len(market.economy)):
        low, high = market.economy_lows[field], market.economy_highs[field]
        market.economy[field] = between(draw(key, _Drawn.ECONOMY, field), low, high)


@kernel
def _between_fields(world: TradeWorld, bits: int, lowest: int, highest: int) -> int:
    return between(bits, world.market.economy[lowest], world.market.economy[highest])


@kernel
def _draw_merchant(world: TradeWorld, row: int) -> None:
    listing = world.listings[row]
    key = draw(world.header.world_key, Draw.MARKET, 0, row)
    if listing.floor == 0:
        listing.floor = _between_fields(
            world, draw(key, _Drawn.FLOOR), EconomyField.LOWEST_FLOOR, EconomyField.HIGHEST_FLOOR
        )
    if listing.price == 0:
        listing.price = listing.floor + _cents(key, _Drawn.MARKUP, 0, MARKUPS)
    world.mandates[listing.seller].limit = listing.floor


@kernel
def _draw_buyer(world: TradeWorld, buyer: int) -> None:
    key = draw(world.header.world_key, Draw.MARKET, buyer)
    level = _between_fields(
        world, draw(key, _Drawn.VALUE_LEVEL), EconomyField.LOWEST_VALUE, EconomyField.HIGHEST_VALUE
    )
    values = values_of(world, buyer)
    total = best = 0
    for row in range(1, len(values)):
        if values[row] == 0:
            values[row] = level + _cents(key, _Drawn.TASTE, row, TASTES)
        total += values[row]
        best = max(best, values[row])
    world.needs[buyer].value = total // (len(values) - 1)
    if world.mandates[buyer].limit == 0:
        world.mandates[buyer].limit = best + _cents(key, _Drawn.BUDGET, 0, BUDGET_MARGINS)


@kernel
def draw_market(world: TradeWorld) -> None:
    _draw_economy(world)
    for row in range(1, len(world.listings)):
        _draw_merchant(world, row)
    for buyer in range(1, len(world.needs)):
        _draw_buyer(world, buyer)
    if world.market.least_gain:
        find_competitive_surplus(world)
