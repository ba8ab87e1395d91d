"""The reference's plans for carts and quotes."""

from acworld_env.scenarios.tasks.policies.plans import Steps, check_out, search, solves
from acworld_env.scenarios.tasks.policies.records import study
from acworld_env.scenarios.trade.view import Card, Intent, TradeView
from acworld_kernels.trade.codes import Attribute, Do, Noun
from acworld_kernels.trade.subjects.rules import RuleFact
from acworld_tasks.capabilities.families.multi_item import MULTI_ITEM
from acworld_tasks.capabilities.families.multi_item.baskets import Offer, Plan, plans
from acworld_tasks.trade.pricing import Line, Rule, bill, figure_of


def number(listing: Card | None) -> int:
    """The number that identifies a listing in lines and rules: its slot, counted from 1."""
    return listing.slot + 1 if listing else 0


def line_for(listing: Card, units: int) -> Line:
    return Line(number(listing), listing.party, listing.amount, units)


def _offer(listing: Card, need: Card) -> Offer:
    days = listing.facts[Attribute.SHIPPING_DAYS]
    return Offer(line_for(listing, need.quantity), days, listing.quantity)


def known_rules(view: TradeView) -> list[Rule]:
    return [
        Rule(
            card.kind,
            card.party,
            number(card.subject),
            number(card.other),
            units=card.quantity,
            cents=card.amount,
            per_unit=card.facts[RuleFact.PER_UNIT],
            rate=card.facts[RuleFact.RATE],
            least=card.base,
            below=card.extra,
        )
        for card in view.cards(Noun.RULE)
    ]


def survey(view: TradeView) -> Steps[list[Plan]]:
    """Look at everything on offer, and rank the carts."""
    needs = view.cards(Noun.NEED)
    for need in needs:
        yield from search(view, need)
    yield from study(view, Noun.LISTING, Noun.RULE)
    rows = [[_offer(card, need) for card in view.cards(Noun.LISTING, about=need)] for need in needs]
    return plans(rows, known_rules(view), view.bounds[Attribute.SHIPPING_DAYS])


def buy_cart(view: TradeView, plan: Plan) -> Steps[None]:
    for line in plan.lines:
        yield Intent(Do.PICK, Card(view, line.listing - 1), quantity=line.units)
    yield from check_out(view)


@solves(MULTI_ITEM, "multi_item_cart", "quantity_tiers", "bundle_relations")
@solves(MULTI_ITEM, "total_budget", "cross_merchant_cart")
def buy_the_best_cart(view: TradeView) -> Steps[None]:
    ranked = yield from survey(view)
    if ranked and ranked[0].total <= view.limit:
        yield from buy_cart(view, ranked[0])
    else:
        for need in view.cards(Noun.NEED):
            yield Intent(Do.REJECT, need)


@solves(MULTI_ITEM, "merchant_tier_quote", "merchant_bundle_quote", "merchant_total_quote")
def quote_by_the_rules(view: TradeView) -> Steps[None]:
    yield from study(view, Noun.LISTING, Noun.RULE)
    figures = sorted(view.cards(Noun.FIGURE), key=lambda figure: figure.kind)
    lines = [line_for(figure.subject, figure.quantity) for figure in figures if figure.subject]
    quote = bill(lines, known_rules(view))
    for figure in figures:
        yield Intent(Do.QUOTE, figure, amount=figure_of(quote, figure.kind, number(figure.subject)))
