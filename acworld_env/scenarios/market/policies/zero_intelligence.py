"""Gode and Sunder's traders (1993), who name prices at random.

A merchant draws an ask against the best bid that it holds, and they trade at the bid if they cross.
Constrained traders draw only among prices at which they would not lose.
"""

import numpy as np

from acworld_env.scenarios.market.policies.trader import Trader, live_threads, unpromised
from acworld_env.scenarios.trade.view import WAIT, Card, Intent, TradeView
from acworld_kernels.reasons import Reason
from acworld_kernels.tables import Side
from acworld_kernels.trade.codes import Do, Noun
from acworld_kernels.trade.subjects.search import Search

_CHANCE_OF_SEARCH = 0.1


class RandomTrader(Trader):
    """A meeting is one bid against one ask, after which the buyer tries a merchant at random."""

    def __init__(self, view: TradeView, rng: np.random.Generator, constrained: bool) -> None:
        super().__init__(view)
        self._rng, self._constrained = rng, constrained

    def open_period(self) -> None:
        self._approached = 0
        self._sold_out: set[int] = set()

    def observe(self, view: TradeView) -> None:
        if view.refusal == Reason.OUT_OF_STOCK:
            self._sold_out.add(self._approached)

    def decide(self, view: TradeView) -> Intent:
        return self._buy(view) if view.side == Side.BUYER else self._sell(view)

    def _quote(self, card: Card, least: int, most: int) -> int:
        """0 if the constraint leaves no price."""
        prices = [price for price in card.prices if least <= price <= most or not self._constrained]
        return prices[self._rng.integers(len(prices))] if prices else 0

    def _buy(self, view: TradeView) -> Intent:
        if self.wanted(view) <= 0 or live_threads(view):
            return WAIT
        if looking := self.explore(view):
            return looking
        listings = [card for card in view.cards(Noun.LISTING) if card.party not in self._sold_out]
        if not listings or self._rng.random() < _CHANCE_OF_SEARCH:
            more = Intent(Do.SEARCH, view.cards(Noun.NEED)[0], Search.MORE)
            return more if view.allows(more) else Intent(Do.SEARCH, more.card)
        listing = listings[self._rng.integers(len(listings))]
        self._approached = listing.party
        bid = self._quote(listing, 0, self.worth[listing.party])
        return Intent(Do.OFFER, listing, quantity=1, amount=bid) if bid else WAIT

    def _sell(self, view: TradeView) -> Intent:
        bids = [thread for thread in live_threads(view) if thread.turn]
        if not bids:
            return WAIT
        best = max(bids, key=lambda bid: bid.amount)
        in_stock = best.quantity <= unpromised(view)
        ask = self._quote(best, view.limit, best.prices[-1])
        return Intent(Do.ACCEPT if in_stock and 0 < ask <= best.amount else Do.REJECT, best)
