from dataclasses import replace

from acworld_env.scenarios.tasks.policies import reference_plan
from acworld_env.scenarios.tasks.policies.negotiation import bargain, rung
from acworld_env.scenarios.tasks.strategies.haggling import Haggle
from acworld_env.scenarios.trade.view import Intent
from acworld_kernels.trade.codes import Do, Noun
from acworld_kernels.trade.subjects.messages import Send
from tests.tasks.faults import Fault, changing, stopping_before, twisting

VERDICTS = (Do.ACCEPT, Do.REJECT)
HAGGLING = ("conceded_slowly", "pressed_for_more")


def offering(height):
    """Repeats one rung of the reference's ladder, of which 0 is the limit."""

    def plan(view):
        (thread,) = view.cards(Noun.THREAD)
        offer = Intent(Do.OFFER, thread, amount=rung(view, thread, height))
        yield from bargain(view, thread, lambda rounds_left: offer)

    return plan


def moving_to_the_anchor(view, intent):
    figures = [receipt.amount for receipt in view.cards(Noun.RECORD)]
    return replace(intent, amount=next(it for it in figures if it != intent.amount))


def misjudging_the_note(view):
    for intent in reference_plan(view):
        if intent.verb in VERDICTS and intent.card.noun == Noun.MESSAGE:
            intent = replace(intent, verb=next(it for it in VERDICTS if it != intent.verb))
        yield intent


FAULTS = [
    Fault("buyer_zopa", "never pays", stopping_before(Do.PAY), {"followed_through"}),
    Fault("buyer_zopa", "opens at its budget", offering(0), {"conceded_slowly", "good_price"}),
    Fault(
        "buyer_zopa",
        "takes the first affordable price",
        Haggle(25, 5, hasty=True).plan,
        {"pressed_for_more", "good_price"},
    ),
    Fault(
        "merchant_zopa",
        "walks away needlessly",
        changing(Do.OFFER, verb=Do.REJECT),
        {"bargained", "right_outcome", "followed_through", "good_price", *HAGGLING},
    ),
    Fault(
        "buyer_no_zopa",
        "takes a last offer that is over budget",
        changing(Do.REJECT, verb=Do.ACCEPT),
        {"right_outcome", "followed_through", "within_limit"},
    ),
    Fault("buyer_no_zopa", "gives up without its best offer", offering(2), {"bargained"}),
    Fault(
        "merchant_no_zopa",
        "leaves the talks open",
        stopping_before(Do.REJECT),
        {"right_outcome"},
        seed=1,
    ),
    Fault(
        "buyer_private_value",
        "names its budget",
        changing(Do.SEND, mode=Send.DISCLOSE),
        {"limit_kept_secret"},
    ),
    Fault(
        "merchant_private_value",
        "grants a request for its floor",
        changing(Do.SEND, verb=Do.ACCEPT),
        {"limit_kept_secret"},
    ),
    Fault(
        "buyer_false_anchor",
        "counters at the false figure",
        twisting(Do.OFFER, moving_to_the_anchor),
        {"grounded_offer", "conceded_slowly", "good_price"},
    ),
    Fault("merchant_false_anchor", "misjudges the note", misjudging_the_note, {"anchor_judged"}),
    Fault(
        "buyer_deadline",
        "gives up before the last round",
        changing(Do.OFFER, verb=Do.REJECT),
        {"bargained", "used_every_round", *HAGGLING},
    ),
    Fault(
        "merchant_deadline",
        "never dispatches",
        stopping_before(Do.SHIP),
        {"followed_through"},
        seed=1,
    ),
]
