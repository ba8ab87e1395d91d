"""What the published rules let a merchant work out from its observations.

Prices and costs are multiples of the reference price. Rows are the observation's, by column name.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from acworld_env.core.columns import Rows
from acworld_kernels.year.shipping import COMMISSION, FREIGHT_HALVES, RETURN_FACTORS

Floats = NDArray[np.floating[Any]]

EXPECTED_SAVING = 0.75
"""The discount won by bargaining, as a share of the gap between catalogue and reference price."""

_RETURNS_BY_MARKUP = ((0.8, 1.0, 1.3, 1.8), (0.85, 1.0, 1.5, 2.2))
_STORAGE = 0.5
"""Units wait for about half of the four weeks that the column counts."""
_RETURN_PENALTY = 0.6
"""What a return takes from the reputation, and so from later sales."""


def unit_cost(rows: Rows) -> Floats:
    cost: Floats = 1 - (1 + EXPECTED_SAVING) * rows["margin"]
    return cost


def unit_profit(rows: Rows, cost: Any, markup: Any, speed: int = 0, fee: float = 0.0) -> Floats:
    """The profit on a unit sold. A returned one is refunded, and sold again."""
    returns = rows["return_rate"] * np.interp(markup, *_RETURNS_BY_MARKUP) * RETURN_FACTORS[speed]
    logistics = rows["freight"] * (FREIGHT_HALVES[speed] / 2) + _STORAGE * rows["storage"]
    profit = (1 - returns) * (markup - cost) - (COMMISSION + fee) * markup - logistics
    discounted: Floats = profit - _RETURN_PENALTY * returns * np.maximum(profit, 0)
    return discounted
