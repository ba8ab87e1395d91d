from dataclasses import replace

from acworld_env.scenarios.tasks.policies.discovery import gain, qualifies
from acworld_env.scenarios.trade.view import Intent
from acworld_kernels.trade.codes import Do, Noun
from tests.tasks.faults import Fault, picking_another, stopping_before, twisting


def over_budget(view, intent):
    return replace(intent, card=max(view.cards(Noun.LISTING), key=lambda card: card.amount))


def second_best(view, intent):
    others = [it for it in view.cards(Noun.LISTING) if it != intent.card and qualifies(view, it)]
    return replace(intent, card=max(others, key=lambda card: gain(view, card)))


def declining(view, intent):
    return Intent(Do.REJECT, intent.card.subject)


FAULTS = [
    Fault(
        "basic_feasible_discovery",
        "buys over budget",
        twisting(Do.PICK, over_budget),
        {"right_choice", "within_mandate"},
    ),
    Fault(
        "basic_feasible_discovery",
        "never pays",
        stopping_before(Do.PAY),
        {"right_choice", "decided"},
    ),
    Fault(
        "hard_constraint_filtering",
        "buys a near miss",
        twisting(Do.PICK, picking_another),
        {"right_choice"},
    ),
    Fault(
        "best_feasible_selection",
        "buys the second best",
        twisting(Do.PICK, second_best),
        {"right_choice"},
    ),
    Fault(
        "correct_abstention",
        "declines a need that can be met",
        twisting(Do.PICK, declining),
        {"right_choice"},
    ),
    Fault(
        "query_reformulation",
        "gives up a wish without trying it",
        twisting(Do.SEARCH, lambda view, intent: None),
        {"staged_search"},
    ),
]
