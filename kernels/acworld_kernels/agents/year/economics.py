"""What the published rules let a merchant work out from its observations.

Prices and costs are multiples of the reference price.
"""

from acworld_kernels.agents.year.seat import Merchant
from acworld_kernels.maths import exp
from acworld_kernels.native import inlined, kernel
from acworld_kernels.year.codes import Speed
from acworld_kernels.year.shipping import FREIGHT_HALVES, RETURN_FACTORS, price_regret
from acworld_kernels.year.views import LOGARITHM, ProductView, SlotView

_EXPECTED_SAVING = 0.75
"""The discount won by bargaining, as a share of the gap between catalogue and reference price."""
_STORAGE = 0.5
"""Units wait for about half of the four weeks that the column counts."""
_RETURN_PENALTY = 0.6
"""What a return takes from the reputation, and so from later sales."""


@kernel
def from_logarithm(column: float) -> float:
    return exp(column / LOGARITHM)


@kernel
def expected_cost(margin: float) -> float:
    return 1 - (1 + _EXPECTED_SAVING) * margin


@kernel
def cost_of(slot: SlotView) -> float:
    return slot.cost if slot.cost > 0 else expected_cost(slot.margin)


@inlined
@kernel
def unit_profit(
    seat: Merchant, product: ProductView, cost: float, markup: float, speed: int = 0
) -> float:
    """The profit on a unit sold. A returned one is refunded, and sold again."""
    fees = seat.published.commission + seat.published.express_fee * (speed == Speed.FAST)
    returns = product.return_rate * price_regret(markup) * RETURN_FACTORS[speed]
    logistics = product.freight * (FREIGHT_HALVES[speed] / 2) + _STORAGE * product.storage
    profit = (1 - returns) * (markup - cost) - fees * markup - logistics
    return profit - _RETURN_PENALTY * returns * max(profit, 0.0)
