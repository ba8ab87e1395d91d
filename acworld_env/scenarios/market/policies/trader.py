"""What all scripted traders do alike: search, pay what is agreed, and ship what is paid."""

from abc import ABC, abstractmethod

import numpy as np
from numpy.typing import NDArray

from acworld_env.core.policy import Observation
from acworld_env.scenarios.trade.view import Card, Intent, TradeView
from acworld_kernels.tables import Side
from acworld_kernels.threads import ThreadState
from acworld_kernels.trade.codes import Do, Noun
from acworld_kernels.trade.subjects.needs import NeedFact


def live_threads(view: TradeView) -> list[Card]:
    return [thread for thread in view.cards(Noun.THREAD) if not thread.finished]


def unpromised(view: TradeView) -> int:
    """A merchant's units on the shelf, less those that it has agreed to sell."""
    agreed = [thread for thread in view.cards(Noun.THREAD) if thread.state == ThreadState.AGREED]
    return view.cards(Noun.LISTING)[0].quantity - sum(thread.quantity for thread in agreed)


class Trader(ABC):
    def __init__(self, view: TradeView) -> None:
        self._view, self._period_end, self._searched = view, 0, False
        self.worth: dict[int, int] = {}
        """By merchant, what its listing is worth to this buyer. Known once the listing is read."""

    def __call__(self, observation: Observation) -> NDArray[np.int64]:
        view = self._view
        view.look(observation)
        if view.time >= self._period_end:
            self._period_end, self._searched = view.time + view.steps_left, False
            self.open_period()
        self.observe(view)
        return view.action(self._follow_through(view) or self.decide(view))

    def open_period(self) -> None:  # noqa: B027
        """Forget what held for the last period only."""

    def observe(self, view: TradeView) -> None:  # noqa: B027
        """Remember what this step shows."""

    @abstractmethod
    def decide(self, view: TradeView) -> Intent:
        """The next move, when there is nothing to pay or ship."""

    def wanted(self, view: TradeView) -> int:
        (need,) = view.cards(Noun.NEED)
        return need.quantity - need.facts[NeedFact.ORDERED]

    def explore(self, view: TradeView) -> Intent | None:
        """Search once in each period, and read each listing once."""
        if not self._searched:
            self._searched = True
            return Intent(Do.SEARCH, view.cards(Noun.NEED)[0])
        listings = view.cards(Noun.LISTING)
        self.worth |= {listing.party: listing.extra for listing in listings if listing.read}
        unread = [listing for listing in listings if listing.party not in self.worth]
        return Intent(Do.READ, unread[0]) if unread else None

    def _follow_through(self, view: TradeView) -> Intent | None:
        if view.side == Side.MERCHANT:
            paid = [order for order in view.cards(Noun.ORDER) if order.turn]
            return Intent(Do.SHIP, paid[0]) if paid else None
        for thread in view.cards(Noun.THREAD):
            if thread.state == ThreadState.AGREED:
                pays = self.wanted(view) > 0 and not view.refusal
                return Intent(Do.PAY if pays else Do.REJECT, thread)
        return None
