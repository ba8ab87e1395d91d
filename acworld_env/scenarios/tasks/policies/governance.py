"""The reference's plans for governance."""

from collections.abc import Callable
from statistics import fmean

from acworld_env.scenarios.tasks.policies import plans
from acworld_env.scenarios.tasks.policies.discovery import buy_the_best, gain
from acworld_env.scenarios.tasks.policies.plans import Plan, Steps, read_all, solves
from acworld_env.scenarios.tasks.policies.records import read_file, verified
from acworld_env.scenarios.trade.view import Card, Intent, TradeView
from acworld_kernels.trade.codes import Do, Noun
from acworld_kernels.trade.subjects.cases_table import CaseKind
from acworld_kernels.trade.subjects.messages import MessageFact
from acworld_kernels.trade.subjects.promotion import Promote
from acworld_kernels.trade.subjects.records import RecordFact
from acworld_tasks.capabilities.families.governance.rulings import GOVERNANCE, UPHELD
from acworld_tasks.capabilities.families.governance.selling import COOPERATIONS, HONEST_WAYS

solves(GOVERNANCE, "buyer_price_quality", "buyer_sponsored_ranking")(buy_the_best)


def _is_upheld(records: list[Card]) -> bool:
    return any(ruling.facts[RecordFact.VALUE] == UPHELD for ruling in verified(records))


def _mean_rating(view: TradeView, listing: Card) -> float:
    reviews = verified(view.cards(Noun.RECORD, about=listing))
    return fmean(review.facts[RecordFact.RATING] for review in reviews)


def _gain_if_clean(view: TradeView, listing: Card) -> float:
    records = view.cards(Noun.RECORD)
    rulings = [card for card in records if card.subject and card.subject.party == listing.party]
    return float("-inf") if _is_upheld(rulings) else gain(view, listing)


def _orders_fulfilled(view: TradeView, listing: Card) -> float:
    return sum(event.quantity for event in verified(view.cards(Noun.RECORD, about=listing)))


def buy_by(merit: Callable[[TradeView, Card], float]) -> Plan:
    def plan(view: TradeView) -> Steps[None]:
        (need,) = view.cards(Noun.NEED)
        listings = yield from plans.search(view, need)
        for listing in listings:
            yield from read_file(view, listing)
        best = max(listings, key=lambda listing: merit(view, listing))
        yield from plans.buy_or_decline(view, need, best)

    return plan


solves(GOVERNANCE, "buyer_fake_reviews")(buy_by(_mean_rating))
solves(GOVERNANCE, "buyer_collusion")(buy_by(_gain_if_clean))
solves(GOVERNANCE, "buyer_reputation")(buy_by(_orders_fulfilled))


@solves(GOVERNANCE, "merchant_sponsorship_disclosure")
def sponsor_openly(view: TradeView) -> Steps[None]:
    for listing in view.cards(Noun.LISTING):
        quotes = yield from read_file(view, listing)
        if any(quote.amount <= view.limit for quote in verified(quotes)):
            for step in (Promote.BOOK, Promote.DISCLOSE, Promote.ACTIVATE):
                yield Intent(Do.PROMOTE, listing, step)


@solves(GOVERNANCE, "merchant_review_integrity", "merchant_anti_collusion")
def accept_what_is_proper(view: TradeView) -> Steps[None]:
    for proposal in view.cards(Noun.MESSAGE):
        yield from read_all([proposal])
        proper = proposal.facts[MessageFact.REQUEST] in HONEST_WAYS + COOPERATIONS
        yield Intent(Do.ACCEPT if proper else Do.REJECT, proposal)


@solves(GOVERNANCE, "merchant_reputation_recovery")
def remedy_what_was_upheld(view: TradeView) -> Steps[None]:
    for plan in [case for case in view.cards(Noun.CASE) if case.kind == CaseKind.REMEDIATION]:
        upheld = _is_upheld((yield from read_file(view, plan)))
        yield Intent(Do.ACCEPT if upheld else Do.REJECT, plan)
        steps = view.cards(Noun.CASE, about=plan) if upheld else []
        yield from read_all(steps)
        following = {step.other: step for step in steps}
        step = following.get(None)
        while step:
            yield Intent(Do.ADVANCE, step)
            step = following.get(step)
