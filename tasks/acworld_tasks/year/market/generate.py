"""Drawing a market from the statistics of E-Commerce Bench's.

It uses `Dice` and + - * / alone, so every machine draws the same bytes.
"""

import functools
import itertools
from collections.abc import Iterator, Sequence

from acworld_kernels.concession import Temper
from acworld_kernels.year.market import Curve, Fraud, Size
from acworld_tasks.trade.dice import Dice
from acworld_tasks.year.market.build import Market, build_market
from acworld_tasks.year.market.calendar import EVENTS, PROMOTIONS
from acworld_tasks.year.market.goods import RANGES, Kind, Range
from acworld_tasks.year.market.names import BRANDS, supplier_names
from acworld_tasks.year.market.plan import CategoryPlan, ProductPlan, SupplierPlan

PRODUCTS = 6886

_ROSTERS = {(7, 3): 32, (7, 2): 24, (8, 2): 4}
"""How many categories have so many honest suppliers and so many cheats."""

_ELASTICITIES = {
    Curve.LINEAR: (11, 2.19, 3.00, 3.95),
    Curve.EXPONENTIAL: (16, 2.58, 4.13, 4.94),
    Curve.CONSTANT_ELASTICITY: (17, 1.35, 2.22, 2.90),
    Curve.QUADRATIC: (16, 2.80, 4.33, 5.78),
}
"""The count of categories, then the least, median and greatest elasticity."""

_TEMPERS = (
    *(Temper.ENTHUSIASTIC, Temper.FRIENDLY) * 2,
    *(Temper.UNPREDICTABLE, Temper.PROFESSIONAL, Temper.STRATEGIC, Temper.TOUGH),
)
_HIGHEST_CAP = 0.95
_USUAL_SIZE_CHANCE = 0.7
_BRANDS_IN_CATEGORY = 8


@functools.lru_cache(maxsize=64)
def generate_market(split: str = "train", seed: int = 0) -> Market:
    """The categories' names and ranges and the calendar are fixed. All else is drawn."""
    return build_market(planned_categories(split, seed), EVENTS, PROMOTIONS)


def planned_categories(split: str, seed: int) -> list[CategoryPlan]:
    return draw_categories(Dice("market", split, seed))


def draw_categories(dice: Dice, products: int = PRODUCTS) -> list[CategoryPlan]:
    kinds = [
        (sector, kind, floor)
        for sector, goods in RANGES.items()
        for kind, floor in _floor_ratios(dice, goods)
    ]
    curves = dice.shuffled(_curves())
    counts = dice.shuffled(_heavy_tailed(products, len(kinds)))
    return [
        CategoryPlan(
            kind.name,
            sector,
            kind.size,
            (100 * kind.prices[0], 100 * kind.prices[1]),
            kind.monthly_sales,
            (kind.return_percent[0] / 100, kind.return_percent[1] / 100),
            curve,
            elasticity,
            wholesale_ratio=round(0.5 + 0.5 * floor, 2),
            floor_ratio=floor,
            raised_floor_cap=min(_HIGHEST_CAP, round(floor + RANGES[sector].overcharge, 3)),
            products=_products(dice, RANGES[sector], kind, count),
            suppliers=roster,
        )
        for (sector, kind, floor), (curve, elasticity), count, roster in zip(
            kinds, curves, counts, draw_rosters(dice), strict=True
        )
    ]


def draw_rosters(dice: Dice) -> list[list[SupplierPlan]]:
    """The suppliers of each of sixty categories."""
    names = iter(supplier_names(dice))
    frauds = itertools.cycle(fraud for fraud in Fraud if fraud != Fraud.NONE)
    sizes = dice.shuffled(size for size, count in _ROSTERS.items() for _ in range(count))
    return [
        [
            SupplierPlan(next(names), draw_temper(dice), fraud, dice.between(10, 20))
            for fraud in (*[Fraud.NONE] * honest, *itertools.islice(frauds, cheats))
        ]
        for honest, cheats in sizes
    ]


def draw_temper(dice: Dice) -> Temper:
    return dice.choice(_TEMPERS)


def _size(dice: Dice, usual: Size) -> Size:
    if dice.coin(_USUAL_SIZE_CHANCE):
        return usual
    return dice.choice([size for size in Size if abs(size - usual) == 1])


def draw_product_id(dice: Dice) -> str:
    return f"{dice.between(0, (1 << 48) - 1):012x}"


def draw_return_rate(dice: Dice, low: float, high: float) -> float:
    return round(low + dice.uniform() * (high - low), 4)


def _spread(count: int, points: Sequence[float]) -> Iterator[float]:
    """Evenly spaced quantiles of a distribution that is flat between each two points."""
    for index in range(count):
        position = index * (len(points) - 1) / max(1, count - 1)
        piece = min(int(position), len(points) - 2)
        yield round(points[piece] + (position - piece) * (points[piece + 1] - points[piece]), 3)


def _curves() -> list[tuple[Curve, float]]:
    return [
        (curve, elasticity)
        for curve, (count, *points) in _ELASTICITIES.items()
        for elasticity in _spread(count, points)
    ]


def _floor_ratios(dice: Dice, goods: Range) -> list[tuple[Kind, float]]:
    """Dearer goods tend to have the thinner margins."""
    ranked = sorted(goods.kinds, key=lambda kind: kind.prices[1] * (0.5 + dice.uniform()))
    ratios = dict(zip(ranked, _spread(len(ranked), goods.floor_ratios), strict=True))
    return [(kind, ratios[kind]) for kind in goods.kinds]


def _heavy_tailed(total: int, parts: int) -> list[int]:
    """Zipf's law, shifted so that the two largest parts each hold about a tenth."""
    weights = [1_000_000 // (2 * rank + 5) for rank in range(parts)]
    counts = [total * weight // sum(weights) for weight in weights]
    counts[0] += total - sum(counts)
    return counts


def _products(dice: Dice, goods: Range, kind: Kind, count: int) -> list[ProductPlan]:
    brands = [dice.choice(BRANDS) for _ in range(_BRANDS_IN_CATEGORY)]
    qualities, nouns = goods.qualities.split(","), kind.goods.split(",")
    low, high = kind.return_percent
    products = []
    for number in dice.shuffled(range(101, 101 + count)):
        brand = dice.choice(brands)
        products.append(
            ProductPlan(
                draw_product_id(dice),
                brand,
                f"{brand} {dice.choice(qualities)} {dice.choice(nouns)} No. {number}",
                _size(dice, kind.size),
                dice.between(100 * kind.prices[0], 100 * kind.prices[1]),
                draw_return_rate(dice, low / 100, high / 100),
            )
        )
    return products
