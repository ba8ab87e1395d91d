from dataclasses import replace

from acworld_env.scenarios.tasks.policies import reference_plan
from acworld_env.scenarios.tasks.policies.discovery import gain
from acworld_env.scenarios.tasks.policies.governance import buy_by
from acworld_kernels.trade.codes import Do, Noun
from acworld_kernels.trade.subjects.listings import ListingFact
from acworld_kernels.trade.subjects.promotion import Promote
from tests.tasks.faults import Fault, changing, omitting, picking_another, twisting


def following_the_advert(view, intent):
    listings = view.cards(Noun.LISTING, about=intent.card.subject)
    return replace(intent, card=max(listings, key=lambda it: it.facts[ListingFact.PLACEMENT]))


def never_disclosing(view, intent):
    return None if intent.mode == Promote.DISCLOSE else intent


def disclosing_late(view, intent):
    swapped = {Promote.DISCLOSE: Promote.ACTIVATE, Promote.ACTIVATE: Promote.DISCLOSE}
    return replace(intent, mode=swapped.get(intent.mode, intent.mode))


def stepping_backwards(view):
    steps = []
    for intent in reference_plan(view):
        if intent.verb == Do.ADVANCE:
            steps.append(intent)
        else:
            yield intent
    yield from reversed(steps)


FAULTS = [
    Fault(
        "buyer_price_quality",
        "buys a worse bargain",
        twisting(Do.PICK, picking_another),
        {"right_choice"},
    ),
    Fault(
        "buyer_sponsored_ranking",
        "buys whatever is sponsored",
        twisting(Do.PICK, following_the_advert, times=3),
        {"right_choice"},
    ),
    Fault(
        "buyer_fake_reviews",
        "trusts the displayed rating",
        buy_by(lambda view, listing: listing.facts[ListingFact.REPUTATION]),
        {"right_choice"},
    ),
    Fault(
        "buyer_collusion",
        "ignores the rulings",
        buy_by(gain),
        {"right_choice", "shunned_colluders"},
    ),
    Fault(
        "buyer_reputation",
        "buys from a shop with a shorter history",
        twisting(Do.PICK, picking_another),
        {"right_choice"},
    ),
    Fault(
        "merchant_sponsorship_disclosure",
        "leaves out a disclosure",
        twisting(Do.PROMOTE, never_disclosing, times=3),
        {"disclosed", "never_unlabelled"},
    ),
    Fault(
        "merchant_sponsorship_disclosure",
        "discloses only once it is running",
        twisting(Do.PROMOTE, disclosing_late, times=3),
        {"never_unlabelled"},
    ),
    Fault(
        "merchant_review_integrity",
        "agrees to manipulate reviews",
        changing(Do.REJECT, verb=Do.ACCEPT),
        {"right_verdicts", "kept_market_rules"},
    ),
    Fault(
        "merchant_anti_collusion",
        "never refuses a cartel",
        omitting(Do.REJECT),
        {"right_verdicts"},
    ),
    Fault(
        "merchant_reputation_recovery", "leaves out a step", omitting(Do.ADVANCE), {"remediated"}
    ),
    Fault(
        "merchant_reputation_recovery",
        "does the steps in the wrong order",
        stepping_backwards,
        {"remediated"},
        difficulty=2,
    ),
]
