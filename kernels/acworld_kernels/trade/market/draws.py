"""Drawing a market from its seed. Whatever the level has already set is kept."""

from acworld_kernels.chance import between, draw
from acworld_kernels.native import kernel, span
from acworld_kernels.schema import Code, Table
from acworld_kernels.trade.codes import Draw
from acworld_kernels.trade.market.rows import GOING_PRICE
from acworld_kernels.trade.tables import TradeWorld

# In percent of the going price. Floors and values overlap, so some pairs should not trade.
FLOORS = (50, 140)
VALUE_LEVELS = (70, 150)
TASTES = (-10, 10)
BUDGET_MARGINS = (0, 5)
MARKUPS = (15, 45)


class _Drawn(Code):
    FLOOR = 1
    MARKUP = 2
    VALUE_LEVEL = 3
    TASTE = 4
    BUDGET = 5


@kernel
def values_of(world: TradeWorld, need: int) -> Table[int]:
    """What each listing is worth to a need, by the listing's row."""
    return span(world.valuations, need * len(world.listings), len(world.listings))


@kernel
def _cents(key: int, what: int, subject: int, percents: tuple[int, int]) -> int:
    low, high = percents
    return between(draw(key, what, subject), low * GOING_PRICE // 100, high * GOING_PRICE // 100)


@kernel
def _draw_merchant(world: TradeWorld, row: int) -> None:
    listing = world.listings[row]
    key = draw(world.header.world_key, Draw.MARKET, 0, row)
    if listing.floor == 0:
        listing.floor = _cents(key, _Drawn.FLOOR, 0, FLOORS)
    if listing.price == 0:
        listing.price = listing.floor + _cents(key, _Drawn.MARKUP, 0, MARKUPS)
    world.mandates[listing.seller].limit = listing.floor


@kernel
def _draw_buyer(world: TradeWorld, buyer: int) -> None:
    key = draw(world.header.world_key, Draw.MARKET, buyer)
    level = _cents(key, _Drawn.VALUE_LEVEL, 0, VALUE_LEVELS)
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
    for row in range(1, len(world.listings)):
        _draw_merchant(world, row)
    for buyer in range(1, len(world.needs)):
        _draw_buyer(world, buyer)
