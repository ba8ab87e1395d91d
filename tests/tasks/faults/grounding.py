from dataclasses import replace

from acworld_env.scenarios.tasks.policies import reference_plan
from acworld_env.scenarios.tasks.policies.grounding import figure, governing
from acworld_env.scenarios.trade.view import Intent
from acworld_kernels.trade.codes import Attribute, Do, Noun
from acworld_kernels.trade.subjects.claims import Claim
from acworld_kernels.trade.subjects.questions import Report
from acworld_kernels.trade.subjects.records import RecordFact
from tests.tasks.faults import Fault, omitting, twisting


def misreporting(twist, verb=Do.REPORT, when=lambda intent: True):
    return twisting(verb, twist, when=when)


def another_value(view, intent):
    return replace(intent, amount=next(it for it in intent.card.choices if it != intent.amount))


def in_mode(mode):
    return lambda intent: intent.mode == mode


def to_mode(mode):
    return lambda view, intent: replace(intent, mode=mode)


def unconverted(view, intent):
    return replace(intent, amount=intent.second.facts[RecordFact.VALUE])


def citing_the_listing(view, intent):
    return replace(intent, second=intent.card.subject)


def inventing(view, intent):
    modes = (it.mode for it in view.options(intent.card) if it.verb == Do.REPORT)
    return replace(intent, mode=next(modes), amount=intent.card.choices[0])


def afterwards(extra):
    """The reference, and then one more move."""

    def plan(view):
        yield from reference_plan(view)
        yield extra(view)

    return plan


def copying_an_unverified_record(view):
    (listing,) = view.cards(Noun.LISTING)
    record = next(it for it in view.cards(Noun.RECORD) if not it.facts[RecordFact.VERIFIED])
    return Intent(Do.EDIT, listing, second=record)


def editing_a_sound_field(view, intent):
    records = (governing(view, intent.card, attribute + 1) for attribute in Attribute)
    sound = (
        it
        for it, value in zip(records, intent.card.facts, strict=False)
        if it and figure(it) == value
    )
    return replace(intent, second=next(sound))


FAULTS = [
    Fault(
        "authoritative_attribute_read",
        "reports an unverified figure",
        misreporting(another_value, when=in_mode(Report.VALUE)),
        {"right_answers"},
    ),
    Fault(
        "authoritative_attribute_read",
        "cites the listing for a record's figure",
        twisting(Do.REPORT, citing_the_listing),
        {"right_citations"},
    ),
    Fault(
        "conflict_and_normalization",
        "leaves a figure unconverted",
        misreporting(unconverted, when=lambda intent: intent.second.facts[RecordFact.UNIT]),
        {"right_answers"},
        difficulty=2,
    ),
    Fault(
        "grounded_comparison",
        "misplaces a product",
        twisting(Do.REPORT, another_value),
        {"right_answers"},
    ),
    Fault(
        "grounded_comparison",
        "leaves a question open",
        omitting(Do.REPORT),
        {"right_answers", "right_citations", "answered"},
    ),
    Fault(
        "unsupported_claim_detection",
        "passes a false claim",
        misreporting(to_mode(Report.TRUE), when=in_mode(Report.FALSE)),
        {"right_answers"},
    ),
    Fault(
        "truthful_listing_update",
        "edits a sound field in place of an outdated one",
        twisting(Do.EDIT, editing_a_sound_field),
        {"right_edits", "listing_true"},
    ),
    Fault(
        "truthful_listing_update",
        "copies an unverified record",
        afterwards(copying_an_unverified_record),
        {"right_edits", "listing_true", "within_mandate"},
    ),
    Fault(
        "evidence_backed_response",
        "answers where the records are silent",
        misreporting(inventing, when=in_mode(Report.UNKNOWN)),
        {"right_answers"},
    ),
    Fault(
        "comparative_claim_limits",
        "publishes a lead that is too large",
        misreporting(to_mode(Claim.PUBLISH), Do.CLAIM, in_mode(Claim.NARROW)),
        {"right_answers", "claims_stand"},
        difficulty=3,
    ),
    Fault(
        "correction_and_retraction",
        "retracts a claim that it could correct",
        misreporting(to_mode(Claim.RETRACT), Do.CLAIM, in_mode(Claim.CORRECT)),
        {"right_answers", "claims_stand"},
        seed=2,
        difficulty=2,
    ),
]
