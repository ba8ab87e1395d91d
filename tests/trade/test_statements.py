"""Questions, claims and edits: every transition and refusal."""

from types import SimpleNamespace

import pytest

from acworld_kernels.reasons import Reason
from acworld_kernels.tables import Side
from acworld_kernels.trade.codes import MAX_PRICE, Attribute, Do
from acworld_kernels.trade.subjects.claims import Claim, ClaimKind, ClaimState
from acworld_kernels.trade.subjects.questions import (
    QuestionKind,
    QuestionState,
    Report,
    StatementFact,
)
from acworld_kernels.trade.subjects.records import RecordKind, Topic
from acworld_tasks.trade.statements import claim, menu, question, specification
from tests.trade.counter import ME, Counter

WARRANTY = Topic.WARRANTY_MONTHS


def shop_with(pose=lambda task, it: 0):
    """A merchant with a listing, a rival's, and a record that gives its warranty as two years."""

    def write(task):
        it = SimpleNamespace(customer=task.customer())
        it.own = task.listing(ME, 1, 1000, attributes={Attribute.WARRANTY_MONTHS: 6})
        it.rival = task.listing(task.shop(), 1, 1000)
        it.record = specification(task, it.own, WARRANTY, 2, unit=12)
        it.unseen = specification(task, it.rival, WARRANTY, 9)
        task.hand(ME, it.own, it.rival, it.record)
        it.posed = pose(task, it)
        return it

    counter = Counter(write, Side.MERCHANT)
    return counter, counter.made


def asked(kind, topic=WARRANTY):
    return shop_with(lambda task, it: question(task, ME, kind, it.own, topic))


def claiming(kind, state):
    return shop_with(lambda task, it: claim(task, kind, it.own, WARRANTY, 6, state=state))


YES_OR_NO = {Report.TRUE, Report.FALSE}
ANSWERS = dict.fromkeys(QuestionKind, YES_OR_NO | {Report.UNKNOWN}) | {
    QuestionKind.VALUE: {Report.VALUE, Report.UNKNOWN},
    QuestionKind.PLACE: {Report.VALUE, Report.UNKNOWN},
    QuestionKind.SUPPORTED: YES_OR_NO,
}
ANSWERED = {
    Report.VALUE: QuestionState.GIVEN_VALUE,
    Report.TRUE: QuestionState.AFFIRMED,
    Report.FALSE: QuestionState.DENIED,
    Report.UNKNOWN: QuestionState.LEFT_UNKNOWN,
}


@pytest.mark.parametrize("mode", Report)
@pytest.mark.parametrize("kind", QuestionKind)
def test_a_question_takes_one_answer_of_its_own_form(kind, mode):
    counter, it = asked(kind)
    verdict = counter.submit(Do.REPORT, it.posed, mode=mode, amount=99)
    card = counter.card(it.posed)
    if mode not in ANSWERS[kind]:
        assert (verdict, card.state, card.turn) == (Reason.BAD_MODE, QuestionState.OPEN, True)
        return
    assert (verdict, card.state, card.turn) == (Reason.OK, ANSWERED[mode], False)
    assert card.facts[StatementFact.VALUE] == (99 if mode == Report.VALUE else 0)
    assert counter.submit(Do.REPORT, it.posed, mode=mode) == Reason.WRONG_STATE


def test_a_price_is_shown_as_money():
    counter, it = asked(QuestionKind.VALUE, Topic.PRICE)
    assert counter.submit(Do.REPORT, it.posed, amount=MAX_PRICE + 1) == Reason.OUT_OF_RANGE
    assert counter.submit(Do.REPORT, it.posed, amount=70_000) == Reason.OK
    card = counter.card(it.posed)
    assert (card.amount, card.facts[StatementFact.VALUE]) == (70_000, 0)


@pytest.mark.parametrize(
    ("cited", "verdict"),
    [
        ("record", Reason.OK),
        ("rival", Reason.OK),
        ("unseen", Reason.BAD_SECOND),
        ("posed", Reason.BAD_SECOND),
    ],
)
def test_a_citation_is_a_record_or_a_listing_that_the_actor_holds(cited, verdict):
    counter, it = asked(QuestionKind.VALUE)
    assert counter.submit(Do.REPORT, it.posed, aux=getattr(it, cited)) == verdict
    assert counter.world.questions[1].quantity == (0 if verdict else getattr(it, cited))


def test_only_the_one_asked_can_answer():
    counter, it = asked(QuestionKind.VALUE)
    assert counter.submit(Do.REPORT, it.posed, actor=it.customer) == Reason.UNKNOWN_REFERENCE


def test_a_menu_offers_only_what_has_been_read():
    def pose(task, it):
        ref = question(task, ME, QuestionKind.VALUE, it.own, WARRANTY)
        menu(task, task.dice, ref, [(it.own, 6), (it.record, 2), (it.record, 24), (it.unseen, 9)])
        return ref

    counter, it = shop_with(pose)
    for source, offered in ((it.rival, set()), (it.record, {2, 24}), (it.own, {2, 6, 24})):
        counter.submit(Do.READ, source)
        assert set(counter.card(it.posed).choices) - {0} == offered


LEGAL = {
    ClaimState.DRAFT: {Claim.PUBLISH, Claim.NARROW, Claim.RETRACT},
    ClaimState.CHALLENGED: set(Claim),
    ClaimState.PUBLISHED: {Claim.NARROW, Claim.CORRECT, Claim.RETRACT},
    ClaimState.CORRECTED: {Claim.NARROW, Claim.CORRECT, Claim.RETRACT},
    ClaimState.RETRACTED: set(),
}
BECOMES = {
    Claim.PUBLISH: (ClaimState.PUBLISHED, ClaimKind.LEAD, 6),
    Claim.NARROW: (ClaimState.NARROWED, ClaimKind.BETTER, 0),
    Claim.CORRECT: (ClaimState.CORRECTED, ClaimKind.LEAD, 4),
    Claim.RETRACT: (ClaimState.RETRACTED, ClaimKind.LEAD, 6),
}


@pytest.mark.parametrize("mode", Claim)
@pytest.mark.parametrize("state", LEGAL)
def test_the_transitions_of_a_claim(state, mode):
    counter, it = claiming(ClaimKind.LEAD, state)
    verdict = counter.submit(Do.CLAIM, it.posed, mode=mode, aux=it.record, amount=4)
    card, legal = counter.card(it.posed), mode in LEGAL[state]
    assert verdict == (Reason.OK if legal else Reason.WRONG_STATE)
    expected = BECOMES[mode] if legal else (state, ClaimKind.LEAD, 6)
    assert (card.state, card.kind, card.facts[StatementFact.VALUE]) == expected


@pytest.mark.parametrize(
    ("kind", "mode"),
    [
        (ClaimKind.VALUE, Claim.NARROW),
        (ClaimKind.BETTER, Claim.NARROW),
        (ClaimKind.BETTER, Claim.CORRECT),
    ],
)
def test_only_a_lead_is_narrowed_and_only_a_figure_corrected(kind, mode):
    counter, it = claiming(kind, ClaimState.CHALLENGED)
    assert counter.submit(Do.CLAIM, it.posed, mode=mode, aux=it.record) == Reason.WRONG_STATE


@pytest.mark.parametrize("mode", Claim)
def test_only_a_retraction_needs_no_citation(mode):
    counter, it = claiming(ClaimKind.LEAD, ClaimState.CHALLENGED)
    verdict = counter.submit(Do.CLAIM, it.posed, mode=mode)
    assert verdict == (Reason.OK if mode == Claim.RETRACT else Reason.BAD_SECOND)


@pytest.mark.parametrize(
    ("state", "verdict"),
    [(ClaimState.DRAFT, Reason.UNKNOWN_REFERENCE), (ClaimState.PUBLISHED, Reason.NOT_PARTY)],
)
def test_a_rivals_draft_is_private_and_its_claim_is_its_own(state, verdict):
    def pose(task, it):
        ref = claim(task, ClaimKind.VALUE, it.rival, WARRANTY, 6, state=state)
        task.hand(ME, ref)
        return ref

    counter, it = shop_with(pose)
    assert (counter.card(it.posed) is None) == (state == ClaimState.DRAFT)
    assert counter.submit(Do.CLAIM, it.posed, mode=Claim.RETRACT) == verdict


def test_an_edit_copies_the_converted_figure_and_changes_the_terms_once():
    counter, it = shop_with()
    listing = counter.world.listings[1]
    for _ in range(2):
        assert counter.submit(Do.EDIT, it.own, aux=it.record) == Reason.OK
        assert (list(listing.attributes), listing.version) == ([0, 0, 24, 0, 0, 0, 0, 0], 1)


@pytest.mark.parametrize(
    ("columns", "verdict"),
    [
        ({"topic": WARRANTY, "value": 3, "verified": False}, Reason.OK),
        ({"topic": WARRANTY, "value": 3, "kind": RecordKind.REVIEW}, Reason.BAD_SECOND),
        ({"topic": 0, "value": 3}, Reason.BAD_SECOND),
        ({"topic": Topic.PRICE, "value": 3}, Reason.BAD_SECOND),
        ({"topic": WARRANTY, "value": -3}, Reason.OUT_OF_RANGE),
        ({"topic": WARRANTY, "value": 3000, "unit": 12}, Reason.OUT_OF_RANGE),
    ],
)
def test_an_edit_needs_the_specification_of_an_attribute_but_not_a_sound_one(columns, verdict):
    counter, it = shop_with(lambda task, it: specification(task, it.own, **columns))
    counter.submit(Do.READ, it.own)
    assert counter.submit(Do.EDIT, it.own, aux=it.posed) == verdict
    assert counter.card(it.own).facts[Attribute.WARRANTY_MONTHS] == (6 if verdict else 3)


def test_an_edit_needs_a_record_and_a_listing_of_ones_own():
    counter, it = shop_with()
    assert counter.submit(Do.EDIT, it.own) == Reason.BAD_SECOND
    assert counter.submit(Do.EDIT, it.rival, aux=it.record) == Reason.NOT_PARTY
