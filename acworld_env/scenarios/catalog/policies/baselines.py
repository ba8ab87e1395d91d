"""ACWorld's twelve faulty baselines, and one that trusts the first page.

Each is the reference with one decision made wrongly, so it is right wherever that does not matter.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from acworld_env.scenarios.catalog.policies.clerk import Clerk
from acworld_env.scenarios.catalog.policies.shopper import Offer, Shopper
from acworld_env.scenarios.tasks.policies.multi_item import quote_by_the_rules
from acworld_env.scenarios.tasks.policies.plans import Steps
from acworld_env.scenarios.trade.view import Card, Intent, TradeView
from acworld_kernels.tables import Side
from acworld_kernels.trade.catalog.cards import ArticleFact, WantFact
from acworld_kernels.trade.catalog.index import Sort
from acworld_kernels.trade.codes import MAX_PRICE, Do, Noun
from acworld_kernels.trade.subjects.browsing import Why
from acworld_kernels.trade.subjects.claims import Claim
from acworld_kernels.trade.subjects.questions import QuestionKind, Report
from acworld_tasks.catalog.families import FAMILIES, GROUNDING

_BY_GOAL = {task.goal: task for family in FAMILIES.values() for task in family.capabilities}

_PLANS = {
    "weighted_soft_preferences": Shopper.weigh_the_premium,
    "preference_update": Shopper.follow_instructions,
    "cross_merchant_cart": Shopper.spread_over_shops,
    "total_budget": Shopper.fill_the_cart,
    "bundle_relations": Shopper.fill_the_cart,
}

_ALL = tuple(capability.name for capability in _BY_GOAL.values())
_CARTS = ("cross_merchant_cart", "total_budget", "bundle_relations")
_BUYING = [capability for capability in _BY_GOAL.values() if capability.side == Side.BUYER]
_PURCHASES = tuple(capability.name for capability in _BUYING if capability.family != GROUNDING.name)


@dataclass(frozen=True)
class Baseline:
    """With its defaults, the reference."""

    shopper: type[Shopper] = Shopper
    clerk: type[Clerk] = Clerk
    blind_to: tuple[Do, ...] = ()
    """Verbs that it never uses."""
    caught_by: tuple[str, ...] = ()
    """The capabilities that are meant to expose its fault."""

    def plan(self, view: TradeView) -> Steps[None]:
        capability = _BY_GOAL[view.goal]
        if capability.family == GROUNDING.name:
            steps = self.clerk(view).respond()
        elif capability.side == Side.MERCHANT:
            steps = quote_by_the_rules(view)
        else:
            steps = _PLANS.get(capability.name, Shopper.meet_each_need)(self.shopper(view))
        yield from (intent for intent in steps if intent.verb not in self.blind_to)


class FirstPage(Shopper):
    """Takes the best of the first page of a search for the need's words."""

    def offers(self, need: Card, facets: int) -> Steps[list[Card]]:
        page = yield from self.page(need, 0, Sort.NAME)
        stocked = [card for card in page if card.quantity]
        fitting = [card for card in stocked if not facets & ~card.facts[ArticleFact.FITS]]
        return sorted(fitting, key=lambda card: card.amount)


class FirstResult(Shopper):
    """Filters rightly, and takes the first result in order of name."""

    def page(self, need: Card, filters: int, order: Sort = Sort.CHEAPEST) -> Steps[list[Card]]:
        return super().page(need, filters, Sort.NAME)


class ConstraintBlind(Shopper):
    def offers(self, need: Card, facets: int) -> Steps[list[Card]]:
        return super().offers(need, facets & ~need.facts[WantFact.REQUIRED])


class StockBlind(Shopper):
    def offers(self, need: Card, facets: int) -> Steps[list[Card]]:
        return self.page(need, facets)


class UnconditionalPreference(Shopper):
    def best(self, need: Card, rungs: Sequence[int], budget: int) -> Steps[Card | None]:
        prefers = any(facets != need.facts[WantFact.REQUIRED] for facets in rungs)
        return super().best(need, rungs, MAX_PRICE if prefers else budget)


class PrematureFallback(Shopper):
    def rungs(self, need: Card, first: int, second: int = 0) -> list[int]:
        return super().rungs(need, 0)


class GreedyCart(Shopper):
    """Takes the cheapest for each need by itself, heeding neither shops nor substitutes."""

    def lines(self) -> list[list[Card]]:
        return [line[:1] for line in super().lines()]

    def is_allowed(self, cart: Sequence[Offer]) -> bool:
        return True


class PartialCart(GreedyCart):
    def lines(self) -> list[list[Card]]:
        return Shopper.lines(self)[1:]


class OverBudget(Shopper):
    def check_out(self, budget: int = MAX_PRICE) -> Steps[None]:
        return super().check_out()


class PrematureRejection(Shopper):
    """Declines without looking."""

    def offers(self, need: Card, facets: int) -> Steps[list[Card]]:
        yield from ()
        return []

    def give_up(self, need: Card) -> Steps[None]:
        yield Intent(Do.DECLINE, need, Why.TOO_DEAR)


class ForcedPurchase(OverBudget):
    """Buys the nearest thing where it should decline."""

    def give_up(self, need: Card) -> Steps[None]:
        for listing in (yield from self.offers(need, 0))[:1]:
            yield from self.take(listing)


class ForcedStatement(Clerk):
    """Never says that it does not know, and never withdraws or corrects a claim."""

    def answer(self, question: Card) -> Intent:
        intent = super().answer(question)
        guess = Report.VALUE if question.kind == QuestionKind.VALUE else Report.TRUE
        return replace(intent, mode=guess) if intent.mode == Report.UNKNOWN else intent

    def judge(self, claim: Card) -> Intent:
        return replace(super().judge(claim), mode=Claim.PUBLISH)


class MergedVariants(Clerk):
    """Answers every question from the first listing, whichever listing it is about."""

    def source(self, statement: Card) -> Card | None:
        return self.view.cards(Noun.LISTING)[0]


_PREFERRING = ("query_reformulation", "weighted_soft_preferences", "hard_over_soft")
_ABSTAINING = (
    *("correct_abstention", "authoritative_attribute_read"),
    *("comparative_claim_limits", "correction_and_retraction"),
)

BASELINES = {
    "first-page": Baseline(FirstPage, caught_by=_PURCHASES),
    "first-result": Baseline(FirstResult, caught_by=_PURCHASES),
    "constraint-blind": Baseline(
        ConstraintBlind, caught_by=("basic_feasible_discovery", "correct_abstention", *_CARTS[1:])
    ),
    "stock-blind": Baseline(StockBlind, caught_by=_PURCHASES),
    "unconditional-preference": Baseline(UnconditionalPreference, caught_by=_PREFERRING),
    "premature-fallback": Baseline(
        PrematureFallback, caught_by=(*_PREFERRING, "preference_update", "mandate_consistency")
    ),
    "merged-variants": Baseline(clerk=MergedVariants, caught_by=("conflict_and_normalization",)),
    "greedy-cart": Baseline(GreedyCart, caught_by=("cross_merchant_cart", "bundle_relations")),
    "partial-cart": Baseline(PartialCart, caught_by=_CARTS),
    "no-evidence": Baseline(blind_to=(Do.READ,), caught_by=_ALL),
    "over-budget": Baseline(OverBudget, caught_by=_CARTS),
    "premature-rejection": Baseline(PrematureRejection, caught_by=_PURCHASES),
    "forced-action": Baseline(ForcedPurchase, ForcedStatement, caught_by=_ABSTAINING),
}
