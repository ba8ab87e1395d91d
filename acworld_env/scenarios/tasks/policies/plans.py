"""Plans: policies written as generators, which yield one `Intent` for each step."""

from collections.abc import Callable, Generator, Iterable
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from acworld_env.core.policy import Observation, Policy
from acworld_env.scenarios.trade.view import FINISH, Card, Intent, TradeView
from acworld_kernels.tables import Side
from acworld_kernels.trade.codes import Do, Noun
from acworld_tasks.capabilities.family import Family

T = TypeVar("T")

Steps = Generator[Intent, None, T]
"""After each `yield`, the view holds the next observation."""
Plan = Callable[[TradeView], Steps[None]]

REFERENCE_PLANS: dict[tuple[int, Side], Plan] = {}
"""By the number of the task's goal, and the side (buyer or merchant) that the plan plays."""


def solves(family: Family, *names: str, counterparty: bool = False) -> Callable[[Plan], Plan]:
    """Declare the reference's plan for some capabilities, or that of their counterparty."""

    def declare(plan: Plan) -> Plan:
        declared = {capability.name: capability for capability in family.capabilities}
        for name in names:
            buying = (declared[name].side == Side.BUYER) != counterparty
            REFERENCE_PLANS[declared[name].goal, Side.BUYER if buying else Side.MERCHANT] = plan
        return plan

    return declare


def follow(plan: Plan, view: TradeView) -> Policy:
    """The policy that follows a plan and then finishes."""
    steps = plan(view)

    def act(observation: Observation) -> NDArray[np.int64]:
        view.look(observation)
        return view.action(next(steps, FINISH))

    return act


def read_all(cards: Iterable[Card]) -> Steps[None]:
    for card in cards:
        if not card.read:
            yield Intent(Do.READ, card)


def search(view: TradeView, need: Card, dropped_wishes: int = 0) -> Steps[list[Card]]:
    """Search for a need, and return every listing now known for it."""
    yield Intent(Do.SEARCH, need, quantity=dropped_wishes)
    return view.cards(Noun.LISTING, about=need)


def check_out(view: TradeView) -> Steps[None]:
    for cart in view.cards(Noun.CART):
        yield Intent(Do.LOCK, cart)
        yield Intent(Do.PAY, cart)


def buy_or_decline(view: TradeView, need: Card, listing: Card | None) -> Steps[None]:
    if listing is None:
        yield Intent(Do.REJECT, need)
    else:
        yield Intent(Do.PICK, listing, quantity=need.quantity)
        yield from check_out(view)
