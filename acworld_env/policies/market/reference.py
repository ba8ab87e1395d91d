"""Reference traders. With no auctioneer, their threads amount to an ascending auction.

A merchant leaves its best bids standing and tells every other bidder the price to beat. An outbid
buyer moves to whichever listing now leaves it most. Shortly before the period ends, merchants
accept. Such auctions end within a price step a trader of the best allocation (Demange, Gale and
Sotomayor, 1986).
"""

from acworld_env.policies.desk import WAIT, Card, Desk, Intent
from acworld_env.policies.market.trader import Trader, live_threads
from acworld_kernels.threads import ThreadState
from acworld_kernels.trade.codes import Do, Noun
from acworld_kernels.trade.market.draws import MARKUPS
from acworld_kernels.trade.market.rows import GOING_PRICE
from acworld_kernels.trade.subjects.offers import MAX_OPEN_THREADS

CLOSING_STEPS = 8
"""Merchants start to accept when this many steps are left, which allows for one late deal."""

_LARGEST_MARKUP = MARKUPS[1] * GOING_PRICE // 100
_TOP_RATING = 5


class ReferenceMerchant(Trader):
    def decide(self, desk: Desk) -> Intent:
        listing, threads = desk.cards(Noun.LISTING)[0], live_threads(desk)
        promised = sum(it.quantity for it in threads if it.state == ThreadState.AGREED)
        closing = desk.steps_left <= CLOSING_STEPS + self._overhead(listing)
        bids = sorted((it for it in threads if it.turn), key=lambda it: (-it.amount, it.time))
        ask = min((price for price in listing.prices if price > desk.limit), default=0)
        left, held, outbid = listing.quantity - promised, [], []
        for bid in bids:
            if bid.amount > desk.limit and bid.quantity <= left:
                held.append(bid)
                left -= bid.quantity
            else:
                outbid.append(bid)
        if closing and held:
            return Intent(Do.ACCEPT, held[0])
        if not outbid:
            return WAIT
        if not left:
            beaten = held[-1].amount if held else listing.prices[-1]
            ask = min((price for price in listing.prices if price > beaten), default=0)
        counter = Intent(Do.OFFER, outbid[0], amount=ask)
        return counter if ask and desk.allows(counter) else Intent(Do.REJECT, outbid[0])

    @staticmethod
    def _overhead(listing: Card) -> int:
        """Each further unit takes a step to accept and one to ship."""
        return 2 * max(0, listing.quantity - 1)


class ReferenceBuyer(Trader):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self._asks: dict[int, int] = {}
        """By merchant, the least that might win in this period."""

    def open_period(self) -> None:
        self._asks = {}

    def decide(self, desk: Desk) -> Intent:
        threads = live_threads(desk)
        self._note_answers(desk, threads)
        for order in desk.cards(Noun.ORDER):
            if Intent(Do.REVIEW, order) in desk.options(order):
                return Intent(Do.REVIEW, order, quantity=_TOP_RATING)
        standing = [it for it in threads if not it.turn]
        if len(standing) >= self.wanted(desk):
            return WAIT
        return self.look_round(desk) or self._bid(desk, threads, {it.party for it in standing})

    def _note_answers(self, desk: Desk, threads: list[Card]) -> None:
        for thread in threads:
            if thread.turn:
                self._asks[thread.party] = thread.amount
        for listing in desk.cards(Noun.LISTING):
            guess = listing.amount - _LARGEST_MARKUP
            self._asks.setdefault(listing.party, max(guess, listing.prices[0]))

    def _bid(self, desk: Desk, threads: list[Card], busy: set[int]) -> Intent:
        gains = {
            listing: self.worth[listing.party] - self._asks[listing.party]
            for listing in desk.cards(Noun.LISTING)
            if listing.party in self.worth and listing.party not in busy
        }
        ranked = sorted(gains, key=gains.__getitem__, reverse=True)
        for place, listing in enumerate(ranked):
            merchant, runner_up = (
                listing.party,
                max([0, *(gains[it] for it in ranked[place + 1 :])]),
            )
            most = min(desk.limit, self.worth[merchant] - 1)
            prices = [it for it in listing.prices if self._asks[merchant] <= it <= most]
            if prices:
                # Going part of the way to indifference saves rounds that the period may not have.
                aim = prices[0] + (gains[listing] - runner_up) // 2
                return self._place(desk, listing, max(it for it in prices if it <= aim), threads)
        return WAIT

    def _place(self, desk: Desk, listing: Card, price: int, threads: list[Card]) -> Intent:
        for thread in threads:
            if thread.party == listing.party:
                counter = Intent(Do.OFFER, thread, amount=price)
                return counter if desk.allows(counter) else Intent(Do.REJECT, thread)
        answered = [it for it in threads if it.turn]
        if len(threads) >= MAX_OPEN_THREADS:
            return Intent(Do.REJECT, answered[0]) if answered else WAIT
        # Unless the merchant names a price, a refusal or a rejection rules the listing out.
        self._asks[listing.party] = desk.limit + 1
        return Intent(Do.OFFER, listing, quantity=1, amount=price)
