"""The reference's plans for discovery."""

from acworld_env.scenarios.tasks.policies.plans import (
    Steps,
    buy_or_decline,
    read_all,
    search,
    solves,
)
from acworld_env.scenarios.trade.view import Card, Desk
from acworld_kernels.trade.codes import Attribute, Noun
from acworld_tasks.capabilities.families.discovery import DISCOVERY
from acworld_tasks.capabilities.shopping import utility


def qualifies(desk: Desk, listing: Card) -> bool:
    return listing.amount <= desk.limit and desk.meets_requirements(listing)


def gain(desk: Desk, listing: Card) -> int:
    """The weighted worth of a listing's attributes, less its price."""
    attributes, weights = (
        dict(zip(Attribute, each, strict=False)) for each in (listing.facts, desk.weights)
    )
    return utility(attributes, weights) - listing.amount


@solves(
    DISCOVERY,
    "basic_feasible_discovery",
    "hard_constraint_filtering",
    "best_feasible_selection",
    "correct_abstention",
)
def buy_the_best(desk: Desk) -> Steps[None]:
    for need in desk.cards(Noun.NEED):
        listings = yield from search(desk, need)
        yield from read_all(listings)
        qualified = [listing for listing in listings if qualifies(desk, listing)]
        best = max(qualified, key=lambda listing: gain(desk, listing), default=None)
        yield from buy_or_decline(desk, need, best)


@solves(DISCOVERY, "query_reformulation")
def give_up_wishes_in_turn(desk: Desk) -> Steps[None]:
    (need,) = desk.cards(Noun.NEED)
    for given_up in range(len(desk.wishes) + 1):
        listings = yield from search(desk, need, dropped_wishes=(1 << given_up) - 1)
        yield from read_all(listings)
        if qualified := [listing for listing in listings if qualifies(desk, listing)]:
            yield from buy_or_decline(desk, need, min(qualified, key=lambda card: card.amount))
            return
    yield from buy_or_decline(desk, need, None)
