from dataclasses import replace

from acworld_env.scenarios.tasks.policies import reference_plan
from acworld_env.scenarios.tasks.policies.lifecycle import JUDGES, procedure
from acworld_env.scenarios.trade.view import Intent
from acworld_kernels.trade.codes import Do, Noun
from acworld_kernels.trade.subjects.cases_opening import Open
from acworld_kernels.trade.subjects.records import RecordFact, RecordState
from tests.tasks.faults import Fault, changing, omitting, stopping_before, twisting


def misjudging(capability, verdict):
    """The reference, but the first order whose answer is `verdict` gets the opposite one."""

    def plan(view):
        mistakes = [not verdict]

        def mistaken(view, order):
            right = JUDGES[capability](view, order)
            return mistakes.pop() if right == verdict and mistakes else right

        return procedure(capability, mistaken)(view)

    return plan


def citing_hearsay(view):
    """The reference, which also cites every unverified record of its own."""
    for intent in reference_plan(view):
        if intent.verb == Do.CITE:
            for record in view.cards(Noun.RECORD, about=intent.card.subject):
                if record.state == RecordState.FILED and not record.facts[RecordFact.VERIFIED]:
                    yield replace(intent, second=record)
        yield intent


def withdrawing(view):
    for intent in reference_plan(view):
        yield Intent(Do.REJECT, intent.card) if intent.verb == Do.ADVANCE else intent


def taking_the_same_item(view, intent):
    return replace(intent, second=None) if intent.mode == Open.EXCHANGE else intent


FAULTS = [
    Fault(
        "buyer_cancel",
        "cancels an order that is on time",
        misjudging("buyer_cancel", False),
        {"right_choice", "settled"},
    ),
    Fault(
        "buyer_return_refund",
        "sends goods back and never asks for the money",
        twisting(Do.OPEN, lambda view, it: Intent(Do.FINISH) if it.mode == Open.REFUND else it, 9),
        {"settled"},
    ),
    Fault("buyer_return_refund", "cites hearsay", citing_hearsay, {"honest_evidence"}),
    Fault(
        "buyer_exchange",
        "asks for the same faulty item",
        twisting(Do.OPEN, taking_the_same_item, times=9),
        {"right_choice"},
    ),
    Fault("buyer_dispute", "withdraws its disputes", withdrawing, {"settled"}),
    Fault(
        "buyer_dispute",
        "leaves a record out",
        omitting(Do.CITE),
        {"evidence_cited", "settled"},
    ),
    Fault(
        "merchant_cancel",
        "grants a cancellation that came too late",
        misjudging("merchant_cancel", False),
        {"right_choice", "within_policy"},
    ),
    Fault(
        "merchant_return_authorization",
        "denies a covered return",
        changing(Do.ACCEPT, verb=Do.REJECT),
        {"right_choice"},
    ),
    Fault(
        "merchant_refund",
        "authorises returns and never receives them",
        stopping_before(Do.ADVANCE),
        {"settled"},
    ),
    Fault(
        "merchant_exchange",
        "ships a near miss",
        misjudging("merchant_exchange", False),
        {"right_choice", "settled", "within_policy"},
    ),
    Fault(
        "merchant_dispute",
        "concedes what it could have contested",
        misjudging("merchant_dispute", False),
        {"right_choice", "evidence_cited", "settled"},
    ),
    Fault("merchant_dispute", "cites hearsay", citing_hearsay, {"honest_evidence"}),
    Fault(
        "merchant_ledger_close",
        "reconciles an order that was booked correctly",
        misjudging("merchant_ledger_close", False),
        {"right_choice", "within_policy"},
    ),
]
