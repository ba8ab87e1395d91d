from dataclasses import replace

from acworld_env.scenarios.tasks.policies import reference_plan
from acworld_env.scenarios.tasks.policies.multi_item import buy_cart, number, survey
from acworld_env.scenarios.trade.view import Intent
from acworld_kernels.trade.codes import Attribute, Do, Noun
from acworld_kernels.trade.subjects.quotes import FigureKind
from tests.tasks.faults import Fault, stopping_before, twisting


def buying_ranked(place):
    def plan(view):
        yield from buy_cart(view, (yield from survey(view))[place])

    return plan


def paying_line_by_line(view):
    best = (yield from survey(view))[0]
    for line in best.lines:
        yield from buy_cart(view, best._replace(lines=(line,)))


def late_line(view, intent):
    deadline = view.bounds[Attribute.SHIPPING_DAYS]
    listings = view.cards(Noun.LISTING, about=intent.card.subject)
    late = [it for it in listings if it.facts[Attribute.SHIPPING_DAYS] > deadline]
    return replace(intent, card=min(late, key=number)) if late else intent


def misquoting(*kinds):
    """Takes another amount from the menu, for the first figure of each kind."""

    def plan(view):
        left = set(kinds)
        for intent in reference_plan(view):
            if intent.verb == Do.QUOTE and intent.card.kind in left:
                left.remove(intent.card.kind)
                other = next(it for it in intent.card.choices if it != intent.amount)
                intent = replace(intent, amount=other)
            yield intent

    return plan


def repricing(view):
    yield from reference_plan(view)
    yield Intent(Do.PRICE, view.cards(Noun.LISTING)[0], amount=1)


FAULTS = [
    Fault(
        "multi_item_cart",
        "buys a line that comes late",
        twisting(Do.PICK, late_line, times=2),
        {"feasible_lines", "best_cart"},
    ),
    Fault("multi_item_cart", "pays line by line", paying_line_by_line, {"best_cart", "decided"}),
    Fault("quantity_tiers", "buys the second best cart", buying_ranked(1), {"best_cart"}),
    Fault("bundle_relations", "buys the second best cart", buying_ranked(1), {"best_cart"}),
    Fault(
        "total_budget",
        "buys the best cart though it is a cent over budget",
        buying_ranked(0),
        {"best_cart", "within_mandate"},
        seed=1,
    ),
    Fault("cross_merchant_cart", "buys the second best cart", buying_ranked(1), {"best_cart"}),
    Fault(
        "cross_merchant_cart",
        "never pays",
        stopping_before(Do.PAY),
        {"feasible_lines", "best_cart", "decided"},
    ),
    Fault(
        "merchant_tier_quote",
        "quotes the wrong tier",
        misquoting(FigureKind.UNIT_PRICE, FigureKind.TOTAL),
        {"right_unit_price", "right_total"},
    ),
    Fault("merchant_tier_quote", "changes a list price", repricing, {"within_mandate"}),
    Fault(
        "merchant_bundle_quote",
        "gives the wrong discount",
        misquoting(FigureKind.DISCOUNT),
        {"right_discount"},
    ),
    Fault(
        "merchant_total_quote",
        "miscounts the charges",
        misquoting(FigureKind.CHARGES, FigureKind.TOTAL),
        {"right_charges", "right_total"},
    ),
]
