"""The reference named buyer."""

import numpy as np
from numpy.typing import NDArray

from acworld_env.core.columns import named
from acworld_env.core.policy import Observation
from acworld_kernels.year.buyers.control import BUYER_HEADS, FAULTY_UNITS, BuyerHead
from acworld_kernels.year.buyers.rows import BuyerMandateView, BuyerStatusView, ListingView
from acworld_kernels.year.control.plan import LOWEST_BIDS, ON
from acworld_kernels.year.stores import PERCENT
from acworld_kernels.year.views import WEEKS

_ROUNDING = 1e-4


class Buyer:
    """It bids low for the best listing that its mandate allows, and rises day by day."""

    def __init__(self, days_per_step: int) -> None:
        self._days_per_step = days_per_step

    def __call__(self, observation: Observation) -> NDArray[np.int64]:
        action = np.zeros(BUYER_HEADS, np.int64)
        action[BuyerHead.RETURNING], action[BuyerHead.CHECKING] = FAULTY_UNITS, ON
        listings = named(observation["listings"], ListingView)
        if not listings["present"].any():
            return action
        mandate = named(observation["mandate"], BuyerMandateView)
        days = round(float(named(observation["status"], BuyerStatusView)["days_to_order"]) / WEEKS)
        reputable = listings["reputation"] >= max(mandate["least_reputation"], _ROUNDING)
        markups = np.where(reputable, listings["markup"], np.inf)
        most = min(mandate["price_limit"] - _ROUNDING, markups.min())
        chances = -(-days // self._days_per_step)
        for bid in range(min(chances, len(LOWEST_BIDS) - 1), len(LOWEST_BIDS)):
            allowed = markups * (LOWEST_BIDS[bid] / PERCENT) <= most
            if allowed.any():
                best = np.where(allowed, markups - listings["fills"], np.inf).argmin()
                action[BuyerHead.LISTING], action[BuyerHead.BID] = 1 + best, bid
                break
        return action
