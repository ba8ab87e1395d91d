"""The reference's plans for carts and quotes."""

from acworld_env.scenarios.tasks.policies.plans import Steps, check_out, read_all, search, solves
from acworld_env.scenarios.trade.view import Card, Desk, Intent
from acworld_kernels.trade.codes import Attribute, Do, Noun
from acworld_kernels.trade.subjects.rules import RuleFact
from acworld_tasks.capabilities.families.multi_item import MULTI_ITEM
from acworld_tasks.capabilities.families.multi_item.baskets import Offer, Plan, plans
from acworld_tasks.trade.pricing import Line, Rule, bill, figure_of


def number(listing: Card | None) -> int:
    """What lines and rules call a listing here: its slot, from 1."""
    return listing.slot + 1 if listing else 0


def line_for(listing: Card, units: int) -> Line:
    return Line(number(listing), listing.party, listing.amount, units)


def known_rules(desk: Desk) -> list[Rule]:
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
        for card in desk.cards(Noun.RULE)
    ]


def read_terms(desk: Desk) -> Steps[None]:
    yield from read_all(desk.cards(Noun.LISTING))
    yield from read_all(desk.cards(Noun.RULE))


def survey(desk: Desk) -> Steps[list[Plan]]:
    """Look at everything on offer, and rank the carts."""
    needs = desk.cards(Noun.NEED)
    for need in needs:
        yield from search(desk, need)
    yield from read_terms(desk)
    aisles = [
        [
            Offer(line_for(it, need.quantity), it.facts[Attribute.SHIPPING_DAYS], it.quantity)
            for it in desk.cards(Noun.LISTING, about=need)
        ]
        for need in needs
    ]
    return plans(aisles, known_rules(desk), desk.bounds[Attribute.SHIPPING_DAYS])


def buy_cart(desk: Desk, plan: Plan) -> Steps[None]:
    for line in plan.lines:
        yield Intent(Do.PICK, Card(desk, line.listing - 1), quantity=line.units)
    yield from check_out(desk)


@solves(
    MULTI_ITEM,
    "multi_item_cart",
    "quantity_tiers",
    "bundle_relations",
    "total_budget",
    "cross_merchant_cart",
)
def buy_the_best_cart(desk: Desk) -> Steps[None]:
    ranked = yield from survey(desk)
    if ranked and ranked[0].total <= desk.limit:
        yield from buy_cart(desk, ranked[0])
    else:
        for need in desk.cards(Noun.NEED):
            yield Intent(Do.REJECT, need)


@solves(MULTI_ITEM, "merchant_tier_quote", "merchant_bundle_quote", "merchant_total_quote")
def quote_by_the_rules(desk: Desk) -> Steps[None]:
    yield from read_terms(desk)
    figures = sorted(desk.cards(Noun.FIGURE), key=lambda figure: figure.kind)
    lines = [line_for(figure.subject, figure.quantity) for figure in figures if figure.subject]
    quote = bill(lines, known_rules(desk))
    for figure in figures:
        yield Intent(Do.QUOTE, figure, amount=figure_of(quote, figure.kind, number(figure.subject)))
