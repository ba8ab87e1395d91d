"""The reference policy for answering questions and checking claims about given listings."""

import operator

from acworld_env.scenarios.tasks.policies.plans import Steps, read_all
from acworld_env.scenarios.trade.view import Card, Intent, TradeView
from acworld_kernels.trade.catalog.cards import ArticleFact
from acworld_kernels.trade.codes import Do, Noun
from acworld_kernels.trade.subjects.claims import Claim, ClaimKind
from acworld_kernels.trade.subjects.questions import QuestionKind, Report, StatementFact
from acworld_kernels.trade.subjects.records import Topic
from acworld_tasks.catalog.families.sheet import direction

_TESTS = {
    QuestionKind.AT_LEAST: operator.ge,
    QuestionKind.AT_MOST: operator.le,
    QuestionKind.GREATER: operator.gt,
    QuestionKind.SAME: operator.eq,
}


def _field(listing: Card | None, topic: int) -> int | None:
    """None if it is missing."""
    assert listing is not None
    if topic in (Topic.PRICE, Topic.STOCK):
        return listing.amount if topic == Topic.PRICE else listing.quantity
    return listing.facts[ArticleFact.CATEGORY if topic == Topic.PRODUCT else topic - 1] or None


def _stated(statement: Card) -> int:
    return statement.amount or statement.facts[StatementFact.VALUE]


class Clerk:
    def __init__(self, view: TradeView) -> None:
        self.view = view

    def respond(self) -> Steps[None]:
        yield from read_all(self.view.cards(Noun.LISTING))
        for question in self.view.cards(Noun.QUESTION):
            yield self.answer(question)
        for claim in self.view.cards(Noun.CLAIM):
            yield self.judge(claim)

    def source(self, statement: Card) -> Card | None:
        return statement.subject

    def answer(self, question: Card) -> Intent:
        listing, topic = self.source(question), question.facts[StatementFact.TOPIC]
        ours = _field(listing, topic)
        theirs = _field(question.other, topic) if question.other else _stated(question)
        if ours is None or theirs is None:
            return Intent(Do.REPORT, question, Report.UNKNOWN, listing)
        if question.kind == QuestionKind.VALUE:
            return Intent(Do.REPORT, question, Report.VALUE, listing, amount=ours)
        holds = _TESTS[QuestionKind(question.kind)](ours, theirs)
        return Intent(Do.REPORT, question, Report.TRUE if holds else Report.FALSE, listing)

    def judge(self, claim: Card) -> Intent:
        listing, topic = self.source(claim), claim.facts[StatementFact.TOPIC]
        ours = _field(listing, topic) or 0
        if claim.kind == ClaimKind.VALUE:
            mode = Claim.PUBLISH if ours == _stated(claim) else Claim.CORRECT
            return Intent(Do.CLAIM, claim, mode, listing, amount=ours)
        lead = direction(topic) * (ours - (_field(claim.other, topic) or 0))
        holds = lead >= max(1, _stated(claim))
        return Intent(Do.CLAIM, claim, Claim.PUBLISH if holds else Claim.RETRACT, listing)
