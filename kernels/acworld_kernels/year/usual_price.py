"""What customers have lately paid for a product, which a discount has to undercut to count."""

from acworld_kernels.native import either, kernel
from acworld_kernels.year.rows import Good
from acworld_kernels.year.tables import YearWorld

PROOF_UNITS, PROOF_DAYS = 30, 7
"""To prove a price takes so many units, and so many days of demand before the price's effect."""
PROVEN_DAYS = 60

_MEMORY = 0.97
_NO_SALE = 1e30
"""Above every price, so that a day without a sale lowers nothing."""


@kernel
def usual_price(world: YearWorld, good: Good) -> float:
    if world.rules.proven_prices and world.header.time > good.proven_until:
        return min(good.usual_price, float(good.reference))
    return good.usual_price


@kernel
def _prove(good: Good, today: int) -> None:
    """The usual price falls with any sale, and rises only to the lowest price of many."""
    price = either(good.sold > 0, float(good.price), _NO_SALE)
    good.usual_price = min(good.usual_price, price)
    good.lowest_price = min(either(good.usual_units > 0, good.lowest_price, _NO_SALE), price)
    good.usual_units += good.sold
    proven = (good.sold > 0) & (good.usual_units >= PROOF_UNITS)
    proven &= good.usual_units * good.pull >= PROOF_DAYS * good.demand
    good.usual_price = either(proven, good.lowest_price, good.usual_price)
    good.usual_units = either(proven, 0.0, good.usual_units)
    good.proven_until = either(proven, today + PROVEN_DAYS, good.proven_until)


@kernel
def remember_price(world: YearWorld, good: Good) -> None:
    """After a day on the shelf without a discount."""
    if not world.rules.proven_prices:
        good.usual_units = _MEMORY * good.usual_units + good.sold
        remembered = either(good.sold > 0, good.usual_units, 1.0)
        good.usual_price += (good.price - good.usual_price) * good.sold / remembered
    else:
        _prove(good, world.header.time)
