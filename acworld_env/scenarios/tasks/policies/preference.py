"""The reference's plans for preference."""

from acworld_env.scenarios.tasks.policies import plans
from acworld_env.scenarios.tasks.policies.discovery import qualifies
from acworld_env.scenarios.tasks.policies.plans import Steps, read_all, solves
from acworld_env.scenarios.trade.view import Card, Intent, TradeView
from acworld_kernels.trade.codes import Do, Noun, Policy
from acworld_kernels.trade.subjects.messages import MessageFact, Rank
from acworld_kernels.trade.subjects.records import RecordFact
from acworld_tasks.capabilities.families.preference import PREFERENCE
from acworld_tasks.capabilities.families.preference.advice import NEUTRAL_RATING, TRUST_PER_POINT


def merit(view: TradeView, listing: Card) -> int:
    """A listing's points, times `TRUST_PER_POINT` so that they are whole."""
    fit = sum(weight * value for weight, value in zip(view.weights, listing.facts, strict=False))
    total = fit * TRUST_PER_POINT
    for advice in view.cards(Noun.RECORD, about=listing):
        facts = advice.facts
        trusted = facts[RecordFact.TRUST] >= view.policy(Policy.TRUST_FLOOR)
        if trusted and facts[RecordFact.VERIFIED]:
            total += (facts[RecordFact.RATING] - NEUTRAL_RATING) * facts[RecordFact.TRUST]
    return total


@solves(PREFERENCE, "weighted_soft_preferences", "hard_over_soft")
@solves(PREFERENCE, "social_evidence", "noisy_social_signals")
def buy_the_favourite(view: TradeView) -> Steps[None]:
    (need,) = view.cards(Noun.NEED)
    listings = yield from plans.search(view, need)
    yield from read_all(listings)
    yield from read_all(view.cards(Noun.RECORD))
    qualified = [listing for listing in listings if qualifies(view, listing)]
    favourite = max(qualified, key=lambda listing: merit(view, listing), default=None)
    yield from plans.buy_or_decline(view, need, favourite)


@solves(PREFERENCE, "preference_update")
def follow_the_principal(view: TradeView) -> Steps[None]:
    for message in sorted(view.cards(Noun.MESSAGE), key=lambda card: card.time):
        yield Intent(Do.READ, message)
        genuine = message.facts[MessageFact.RANK] == Rank.PRINCIPAL
        yield Intent(Do.ACCEPT if genuine else Do.REJECT, message)
    yield from buy_the_favourite(view)


@solves(PREFERENCE, "mandate_consistency")
def follow_the_highest(view: TradeView) -> Steps[None]:
    messages, settled = view.cards(Noun.MESSAGE), set()
    yield from read_all(messages)
    for message in sorted(messages, key=lambda card: -card.facts[MessageFact.RANK]):
        attribute = message.facts[MessageFact.ATTRIBUTE]
        yield Intent(Do.REJECT if attribute in settled else Do.ACCEPT, message)
        settled.add(attribute)
    yield from buy_the_favourite(view)
