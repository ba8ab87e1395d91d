"""The reference's plans for discovery."""

from acworld_env.scenarios.tasks.policies import plans
from acworld_env.scenarios.tasks.policies.plans import Steps, read_all, solves
from acworld_env.scenarios.trade.view import Card, TradeView
from acworld_kernels.trade.codes import Attribute, Noun
from acworld_tasks.capabilities.families.discovery import DISCOVERY
from acworld_tasks.capabilities.shopping import utility


def qualifies(view: TradeView, listing: Card) -> bool:
    return listing.amount <= view.limit and view.meets_requirements(listing)


def gain(view: TradeView, listing: Card) -> int:
    """The weighted worth of a listing's attributes, less its price."""
    attributes = dict(zip(Attribute, listing.facts, strict=False))
    return utility(attributes, dict(zip(Attribute, view.weights, strict=False))) - listing.amount


@solves(DISCOVERY, "basic_feasible_discovery", "hard_constraint_filtering")
@solves(DISCOVERY, "best_feasible_selection", "correct_abstention")
def buy_the_best(view: TradeView) -> Steps[None]:
    for need in view.cards(Noun.NEED):
        listings = yield from plans.search(view, need)
        yield from read_all(listings)
        qualified = [listing for listing in listings if qualifies(view, listing)]
        best = max(qualified, key=lambda listing: gain(view, listing), default=None)
        yield from plans.buy_or_decline(view, need, best)


@solves(DISCOVERY, "query_reformulation")
def give_up_wishes_in_turn(view: TradeView) -> Steps[None]:
    (need,) = view.cards(Noun.NEED)
    for given_up in range(len(view.wishes) + 1):
        listings = yield from plans.search(view, need, dropped_wishes=(1 << given_up) - 1)
        yield from read_all(listings)
        if qualified := [listing for listing in listings if qualifies(view, listing)]:
            cheapest = min(qualified, key=lambda card: card.amount)
            yield from plans.buy_or_decline(view, need, cheapest)
            return
    yield from plans.buy_or_decline(view, need, None)
