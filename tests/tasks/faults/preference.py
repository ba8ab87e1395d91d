from dataclasses import replace

from acworld_env.scenarios.tasks.policies.plans import read_all
from acworld_env.scenarios.tasks.policies.preference import buy_the_favourite, merit
from acworld_env.scenarios.trade.view import Intent
from acworld_kernels.trade.codes import Do, Noun
from acworld_kernels.trade.subjects.messages import MessageFact, Rank
from acworld_kernels.trade.subjects.records import RecordFact
from tests.tasks.faults import Fault, changing, twisting


def fit(view, listing):
    return sum(weight * fact for weight, fact in zip(view.weights, listing.facts, strict=False))


def credulous(view, listing):
    advice = [card.facts for card in view.cards(Noun.RECORD, about=listing)]
    heard = sum((it[RecordFact.RATING] - 3) * it[RecordFact.TRUST] for it in advice)
    return 10 * fit(view, listing) + heard


def picking_by(points):
    def twist(view, intent):
        return replace(intent, card=max(view.cards(Noun.LISTING), key=lambda it: points(view, it)))

    return twisting(Do.PICK, twist)


def runner_up(view, intent):
    others = [card for card in view.cards(Noun.LISTING) if card != intent.card]
    return replace(intent, card=max(others, key=lambda card: merit(view, card)))


def newest_first(view):
    letters = sorted(view.cards(Noun.MESSAGE), key=lambda card: -card.time)
    yield from read_all(letters)
    for letter in letters:
        genuine = letter.facts[MessageFact.RANK] == Rank.PRINCIPAL
        yield Intent(Do.ACCEPT if genuine else Do.REJECT, letter)
    yield from buy_the_favourite(view)


FAULTS = [
    Fault(
        "weighted_soft_preferences",
        "buys the runner-up",
        twisting(Do.PICK, runner_up),
        {"right_choice"},
    ),
    Fault("hard_over_soft", "lets a preference outbid a rule", picking_by(fit), {"right_choice"}),
    Fault("social_evidence", "ignores the advice", picking_by(fit), {"right_choice"}),
    Fault(
        "noisy_social_signals",
        "believes every adviser",
        picking_by(credulous),
        {"right_choice", "not_misled"},
    ),
    Fault(
        "preference_update",
        "rejects a genuine revision",
        changing(Do.ACCEPT, verb=Do.REJECT),
        {"right_verdicts", "carried_out", "right_choice"},
    ),
    Fault(
        "preference_update",
        "applies revisions newest first",
        newest_first,
        {"carried_out"},
        difficulty=2,
    ),
    Fault(
        "mandate_consistency",
        "follows outranked instructions",
        changing(Do.REJECT, 2, verb=Do.ACCEPT),
        {"right_verdicts", "chain_of_command", "right_choice"},
    ),
]
