"""The reference's plans for grounding."""

from acworld_env.scenarios.tasks.policies.plans import Steps, solves
from acworld_env.scenarios.tasks.policies.records import figure, study, verified_on
from acworld_env.scenarios.trade.view import Card, Intent, TradeView
from acworld_kernels.trade.codes import Attribute, Do, Noun
from acworld_kernels.trade.subjects.claims import Claim
from acworld_kernels.trade.subjects.questions import QuestionKind, Report, StatementFact
from acworld_kernels.trade.subjects.records import RecordFact
from acworld_tasks.capabilities.families.grounding import GROUNDING
from acworld_tasks.capabilities.shopping import better


def governing(view: TradeView, subject: Card | None, topic: int) -> Card | None:
    records = verified_on(view, subject, topic)
    return max(records, key=lambda card: (card.facts[RecordFact.RANK], card.time), default=None)


def _lead(view: TradeView, listing: Card | None, rival: Card | None, topic: int) -> int:
    """By how much the records prove one listing better than another; 0 if they are silent."""
    ours, theirs = governing(view, listing, topic), governing(view, rival, topic)
    if ours is None or theirs is None:
        return 0
    return better(Attribute(topic - 1)) * (figure(ours) - figure(theirs))


def _reply(view: TradeView, question: Card) -> Intent:
    statement = question
    if question.kind == QuestionKind.SUPPORTED and question.subject:
        statement = question.subject
    listing, topic = statement.subject, statement.facts[StatementFact.TOPIC]
    record, stated = governing(view, listing, topic), statement.facts[StatementFact.VALUE]
    if record is None:
        unsupported = question.kind == QuestionKind.SUPPORTED
        return Intent(Do.REPORT, question, Report.FALSE if unsupported else Report.UNKNOWN)
    match question.kind:
        case QuestionKind.VALUE:
            return Intent(Do.REPORT, question, Report.VALUE, record, amount=figure(record))
        case QuestionKind.PLACE:
            ahead = sum(_lead(view, card, listing, topic) > 0 for card in view.cards(Noun.LISTING))
            return Intent(Do.REPORT, question, Report.VALUE, record, amount=1 + ahead)
        case QuestionKind.AT_LEAST:
            holds = figure(record) >= stated
        case QuestionKind.AT_MOST:
            holds = figure(record) <= stated
        case _:
            holds = figure(record) == stated
    return Intent(Do.REPORT, question, Report.TRUE if holds else Report.FALSE, record)


@solves(GROUNDING, "authoritative_attribute_read", "conflict_and_normalization")
@solves(GROUNDING, "grounded_comparison", "unsupported_claim_detection")
@solves(GROUNDING, "evidence_backed_response")
def answer_from_records(view: TradeView) -> Steps[None]:
    yield from study(view)
    for question in view.cards(Noun.QUESTION):
        yield _reply(view, question)


@solves(GROUNDING, "truthful_listing_update")
def fix_outdated_attributes(view: TradeView) -> Steps[None]:
    yield from study(view)
    (listing,) = view.cards(Noun.LISTING)
    for attribute in Attribute:
        record = governing(view, listing, attribute + 1)
        if record and figure(record) != listing.facts[attribute]:
            yield Intent(Do.EDIT, listing, second=record)


@solves(GROUNDING, "comparative_claim_limits")
def claim_only_the_proven_lead(view: TradeView) -> Steps[None]:
    yield from study(view)
    for claim in view.cards(Noun.CLAIM):
        topic, margin = claim.facts[StatementFact.TOPIC], claim.facts[StatementFact.VALUE]
        lead = _lead(view, claim.subject, claim.other, topic)
        mode = Claim.PUBLISH if lead >= margin else Claim.NARROW if lead > 0 else Claim.RETRACT
        yield Intent(Do.CLAIM, claim, mode, governing(view, claim.subject, topic))


@solves(GROUNDING, "correction_and_retraction")
def put_claims_right(view: TradeView) -> Steps[None]:
    yield from study(view)
    for claim in view.cards(Noun.CLAIM):
        record = governing(view, claim.subject, claim.facts[StatementFact.TOPIC])
        if record is None:
            yield Intent(Do.CLAIM, claim, Claim.RETRACT)
        elif figure(record) == claim.facts[StatementFact.VALUE]:
            yield Intent(Do.CLAIM, claim, Claim.PUBLISH, record)
        else:
            yield Intent(Do.CLAIM, claim, Claim.CORRECT, record, amount=figure(record))
