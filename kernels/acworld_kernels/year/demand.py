"""The formulas of demand, and the tastes that a year draws."""

from acworld_kernels.chance import draw, normal, uniform
from acworld_kernels.maths import clip, exp, power
from acworld_kernels.native import kernel
from acworld_kernels.year.codes import Draw
from acworld_kernels.year.market import Curve
from acworld_kernels.year.rows import Good
from acworld_kernels.year.tables import YearWorld

WEEKEND = 1.3
FULL_DISCOUNT = 0.3
TASTE_SPREAD = 0.5
CATEGORY_NOISE, PRODUCT_NOISE = 0.25, 0.5
WORTH_RANGE = (0.8, 1.4)
_MOST_PULL = 2.0
_CHOKE_MARKUP = 2.5
_NOISE = 1
_FINITE = 1e100
"""A steep curve at a price of one cent could otherwise overflow."""


@kernel
def price_factor(curve: int, markup: float, elasticity: float) -> float:
    """`markup` is the price over the reference price."""
    if curve == Curve.LINEAR:
        return max(0.0, 1 - elasticity * (markup - 1))
    if curve == Curve.EXPONENTIAL:
        return exp(-elasticity * (markup - 1))
    if curve == Curve.CONSTANT_ELASTICITY:
        return power(markup, -elasticity)
    return max(0.0, 1 - elasticity * (markup - 1) * (markup - 1))


@kernel
def bounded_price_factor(curve: int, markup: float, elasticity: float, worth: float) -> float:
    """It never rises with the price, at most doubles demand, and is 0 from 2.5 times the price."""
    perceived = markup / worth
    if curve == Curve.QUADRATIC:
        perceived = max(1.0, perceived)
    return min(_MOST_PULL, price_factor(curve, perceived, elasticity)) * clip(
        _CHOKE_MARKUP - markup, 0.0, 1.0
    )


@kernel
def promotion_factor(most: float, discount: float) -> float:
    return 1 + (most - 1) * min(1.0, discount / FULL_DISCOUNT)


@kernel
def saturation(capacity: float, load: float) -> float:
    return capacity / (capacity + load)


@kernel
def round_by_chance(mean: float, chance: float) -> int:
    """Down, or up if `chance`, which is uniform, falls under the fraction."""
    whole = int(mean)
    return whole + (chance < mean - whole)


@kernel
def draw_tastes(world: YearWorld) -> None:
    if world.rules.hidden_taste:
        for category in range(1, len(world.categories)):
            taste, key = world.tastes[category], world.header.world_key
            taste.actual = TASTE_SPREAD * normal(draw(key, Draw.CATEGORY_TASTE, category))
            noise = normal(draw(key, Draw.CATEGORY_TASTE, category, _NOISE))
            taste.shown = taste.actual + CATEGORY_NOISE * noise


@kernel
def _product_taste(world: YearWorld, product: int) -> float:
    return TASTE_SPREAD * normal(draw(world.header.world_key, Draw.PRODUCT_TASTE, product))


@kernel
def shown_taste(world: YearWorld, product: int) -> float:
    if not world.rules.hidden_taste:
        return 0.0
    noise = normal(draw(world.header.world_key, Draw.PRODUCT_TASTE, product, _NOISE))
    return _product_taste(world, product) + PRODUCT_NOISE * noise


@kernel
def appeal_of(world: YearWorld, product: int) -> float:
    """The factor on a product's demand from baskets and tastes."""
    item, rules = world.products[product], world.rules
    basket = rules.baskets[item.store_type]
    appeal = basket / item.price if basket else 1.0
    if rules.hidden_taste:
        appeal *= exp(world.tastes[item.category].actual + _product_taste(world, product))
    return appeal


@kernel
def pull_of(world: YearWorld, good: Good, price: float, boost: float) -> float:
    """The factor on a product's demand from what customers pay."""
    product, category = good.product, world.categories[good.category]
    markup, elasticity, worth = price / good.reference, category.elasticity * boost, 1.0
    if world.rules.hidden_taste:
        low, high = WORTH_RANGE
        worth = low + (high - low) * uniform(draw(world.header.world_key, Draw.WORTH, product))
    if world.rules.bounded_prices:
        return bounded_price_factor(category.curve, markup, elasticity, worth)
    return min(_FINITE, price_factor(category.curve, markup / worth, elasticity))
