"""Reference traders. With no auctioneer, their threads amount to Bertsekas's auction algorithm.

A merchant leaves its best bids standing and tells every other bidder the price to beat. An outbid
buyer turns to the listing that now gives it the most surplus, and bids until the next best would
give as much. Shortly before the period ends, merchants accept.
"""

from acworld_env.scenarios.market.policies.trader import Trader, live_threads, unpromised
from acworld_env.scenarios.trade.view import WAIT, Card, Intent, TradeView
from acworld_kernels.trade.codes import MAX_PRICE, Do, Noun
from acworld_kernels.trade.subjects.offers import MAX_OPEN_THREADS

_CLOSING_STEPS = 8
"""Merchants start to accept when this many steps are left, which allows for one late deal."""

# In cents. Until a merchant names a price, buyers guess one from its list price.
_USUAL_DISCOUNT = 3_000
_LOWEST_GUESS = 8_000
_CONCESSION = 400
"""Each bid gives up at least this much more, so that the auction ends within the period."""

_TOP_RATING = 5


class ReferenceMerchant(Trader):
    def decide(self, view: TradeView) -> Intent:
        (listing,) = view.cards(Noun.LISTING)
        bids = [thread for thread in live_threads(view) if thread.turn]
        left, held, outbid = unpromised(view), [], []
        for bid in sorted(bids, key=lambda bid: (-bid.amount, bid.time)):
            if bid.amount > view.limit and bid.quantity <= left:
                held.append(bid)
                left -= bid.quantity
            else:
                outbid.append(bid)
        # Each further unit takes a step to accept and one to ship.
        if held and view.steps_left <= _CLOSING_STEPS + 2 * (listing.quantity - 1):
            return Intent(Do.ACCEPT, held[0])
        if not outbid:
            return WAIT
        to_beat = view.limit if left > 0 else held[-1].amount if held else MAX_PRICE
        ask = min((price for price in listing.prices if price > to_beat), default=0)
        counter = Intent(Do.OFFER, outbid[0], amount=ask)
        viable = ask > outbid[0].amount and view.allows(counter)
        return counter if viable else Intent(Do.REJECT, outbid[0])


class ReferenceBuyer(Trader):
    def open_period(self) -> None:
        self._asks: dict[int, int] = {}
        """By merchant, the lowest bid that might win."""
        self._aim = MAX_PRICE
        """The surplus that it still holds out for."""

    def observe(self, view: TradeView) -> None:
        self._asks |= {thread.party: thread.amount for thread in live_threads(view) if thread.turn}

    def decide(self, view: TradeView) -> Intent:
        for order in view.cards(Noun.ORDER):
            if Intent(Do.REVIEW, order) in view.options(order):
                return Intent(Do.REVIEW, order, quantity=_TOP_RATING)
        if sum(not thread.turn for thread in live_threads(view)) >= self.wanted(view):
            return WAIT
        return self.explore(view) or self._bid(view)

    def _ask(self, listing: Card) -> int:
        guess = max(listing.amount - _USUAL_DISCOUNT, min(listing.amount, _LOWEST_GUESS))
        return self._asks.get(listing.party, guess)

    def _bid(self, view: TradeView) -> Intent:
        listings = view.cards(Noun.LISTING)
        gains = {card: self.worth[card.party] - self._ask(card) for card in listings}
        ranked = sorted(gains, key=gains.__getitem__, reverse=True)
        for place, listing in enumerate(ranked):
            worth, least = self.worth[listing.party], self._ask(listing)
            most = min(view.limit, worth - 1)
            if prices := [price for price in listing.prices if least <= price <= most]:
                next_best = max([0, *(gains[other] for other in ranked[place + 1 :])])
                aim = min(self._aim - _CONCESSION, next_best)
                price = max([prices[0], *(price for price in prices if price <= worth - aim)])
                intent = self._approach(view, listing, price)
                if intent.verb == Do.OFFER:
                    # Unless the merchant answers with a price, do not bid on this listing again.
                    self._aim, self._asks[listing.party] = aim, MAX_PRICE
                return intent
        return WAIT

    @staticmethod
    def _approach(view: TradeView, listing: Card, price: int) -> Intent:
        """The bid, or first the move that makes room for it."""
        threads = live_threads(view)
        for thread in threads:
            if thread.party == listing.party:
                counter = Intent(Do.OFFER, thread, amount=price)
                return counter if view.allows(counter) else Intent(Do.REJECT, thread)
        if len(threads) < MAX_OPEN_THREADS:
            return Intent(Do.OFFER, listing, quantity=1, amount=price)
        return next((Intent(Do.REJECT, thread) for thread in threads if thread.turn), WAIT)
