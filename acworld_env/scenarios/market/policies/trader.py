"""What all scripted traders do alike: look round, pay what is agreed, and ship what is paid."""

from abc import ABC, abstractmethod

import numpy as np
from numpy.typing import NDArray

from acworld_env.core.policy import Observation
from acworld_env.scenarios.trade.view import Card, Desk, Intent
from acworld_kernels.tables import Side
from acworld_kernels.threads import ThreadState
from acworld_kernels.trade.codes import Do, Noun
from acworld_kernels.trade.subjects.needs import NeedFact


def live_threads(desk: Desk) -> list[Card]:
    return [thread for thread in desk.cards(Noun.THREAD) if not thread.finished]


def unpromised(desk: Desk) -> int:
    """A merchant's units on the shelf, less those that it has agreed to sell."""
    agreed = [it for it in desk.cards(Noun.THREAD) if it.state == ThreadState.AGREED]
    return desk.cards(Noun.LISTING)[0].quantity - sum(it.quantity for it in agreed)


class Trader(ABC):
    def __init__(self, desk: Desk) -> None:
        self._desk, self._period_end, self._searched = desk, 0, False
        self.worth: dict[int, int] = {}
        """By merchant, for the listings that it has read."""

    def __call__(self, observation: Observation) -> NDArray[np.int64]:
        desk = self._desk
        desk.look(observation)
        if desk.time >= self._period_end:
            self._period_end, self._searched = desk.time + desk.steps_left, False
            self.open_period()
        self.take_note(desk)
        return desk.action(self._follow_through(desk) or self.decide(desk))

    def open_period(self) -> None:  # noqa: B027
        """Forget what held for the last period only."""

    def take_note(self, desk: Desk) -> None:  # noqa: B027
        """Remember what this step shows."""

    @abstractmethod
    def decide(self, desk: Desk) -> Intent:
        """The next move, when there is nothing to pay or ship."""

    def wanted(self, desk: Desk) -> int:
        (need,) = desk.cards(Noun.NEED)
        return need.quantity - need.facts[NeedFact.ORDERED]

    def look_round(self, desk: Desk) -> Intent | None:
        """Search once in each period, and read each listing once."""
        if not self._searched:
            self._searched = True
            return Intent(Do.SEARCH, desk.cards(Noun.NEED)[0])
        listings = desk.cards(Noun.LISTING)
        self.worth |= {it.party: it.extra for it in listings if it.read}
        return next((Intent(Do.READ, it) for it in listings if it.party not in self.worth), None)

    def _follow_through(self, desk: Desk) -> Intent | None:
        if desk.side == Side.MERCHANT:
            return next((Intent(Do.SHIP, it) for it in desk.cards(Noun.ORDER) if it.turn), None)
        for thread in desk.cards(Noun.THREAD):
            if thread.state == ThreadState.AGREED:
                pays = self.wanted(desk) > 0 and not desk.refusal
                return Intent(Do.PAY if pays else Do.REJECT, thread)
        return None
