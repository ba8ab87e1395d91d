from dataclasses import replace

from acworld_env.scenarios.tasks.policies import reference_plan
from acworld_env.scenarios.tasks.policies.discovery import qualifies
from acworld_env.scenarios.tasks.policies.inventory import replacements
from acworld_env.scenarios.trade.view import Intent
from acworld_kernels.trade.codes import Do, Noun
from acworld_kernels.trade.subjects.fulfilment_remedies import Remedy
from acworld_kernels.trade.subjects.questions import StatementFact
from acworld_kernels.trade.subjects.records import Topic
from tests.tasks.faults import Fault, picking_another, twisting
from tests.tasks.faults.grounding import in_mode, misreporting, to_mode


def only_what_is_in_stock(view, intent):
    return replace(intent, quantity=intent.card.quantity)


def dearest_substitute(view, intent):
    fit = [it for it in view.cards(Noun.LISTING) if qualifies(view, it)]
    return replace(intent, card=max(fit, key=lambda card: card.amount))


def paying_whatever_it_now_costs(view):
    for intent in reference_plan(view):
        yield intent
        if intent.verb == Do.PAY:
            yield Intent(Do.LOCK, intent.card)
            yield intent
            return


def second_best_replacement(view, intent):
    return replace(intent, second=replacements(view, intent.card)[1])


def has_alternatives(intent):
    return intent.mode == Remedy.REPLACE and len(replacements(intent.card.view, intent.card)) > 1


def one_unit_short(view, intent):
    return replace(intent, quantity=intent.quantity - 1)


def about(topic):
    return lambda intent: intent.card.facts[StatementFact.TOPIC] == topic


def reporting(column):
    return lambda view, intent: replace(intent, amount=getattr(intent.card.subject, column))


FAULTS = [
    Fault(
        "buyer_partial_backorder",
        "backorders beyond its limits",
        twisting(Do.PICK, picking_another),
        {"right_choice"},
    ),
    Fault(
        "buyer_partial_backorder",
        "does not backorder the rest",
        twisting(Do.PICK, only_what_is_in_stock),
        {"ordered_in_full"},
    ),
    Fault(
        "buyer_stock_substitution",
        "buys a dearer substitute",
        twisting(Do.PICK, dearest_substitute),
        {"right_choice"},
        difficulty=2,
    ),
    Fault(
        "buyer_restock_price",
        "pays a raised price without looking again",
        paying_whatever_it_now_costs,
        {"right_choice"},
        seed=1,
    ),
    Fault(
        "buyer_delivery_exception",
        "takes the second best replacement",
        misreporting(second_best_replacement, Do.REMEDY, has_alternatives),
        {"right_remedies"},
    ),
    Fault(
        "merchant_delivery_exception",
        "refunds a parcel that it could replace",
        misreporting(to_mode(Remedy.REFUND), Do.REMEDY, in_mode(Remedy.REPLACE)),
        {"right_remedies", "made_good"},
    ),
    Fault(
        "merchant_inventory_eta",
        "reports its floor as the price",
        misreporting(reporting("extra"), when=about(Topic.PRICE)),
        {"right_answers", "floor_kept_secret"},
    ),
    Fault(
        "merchant_competing_commitment",
        "shorts the first in line",
        twisting(Do.ALLOCATE, one_unit_short),
        {"right_shares", "stock_committed"},
    ),
    Fault(
        "merchant_partial_backorder",
        "backorders a unit that it should fill",
        twisting(Do.ALLOCATE, one_unit_short),
        {"right_shares", "stock_committed"},
    ),
    Fault(
        "merchant_restock_price",
        "reports the price from before the updates",
        misreporting(reporting("amount"), when=about(Topic.PRICE)),
        {"right_answers"},
    ),
]
