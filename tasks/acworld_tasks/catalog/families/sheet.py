"""Questions and claims about named listings, with the responses that the listings bear out."""

from collections.abc import Sequence
from itertools import cycle

from acworld_kernels.trade.catalog.shelf import MARKETPLACE
from acworld_kernels.trade.codes import ATTRIBUTES, Attribute
from acworld_kernels.trade.key import Column
from acworld_kernels.trade.subjects.claims import Claim, ClaimKind, ClaimState
from acworld_kernels.trade.subjects.questions import QuestionKind, Report
from acworld_kernels.trade.subjects.records import Topic
from acworld_tasks.capabilities.shopping import RANGES, better
from acworld_tasks.catalog.catalog import Catalog
from acworld_tasks.catalog.task import CatalogTask
from acworld_tasks.trade.statements import Answer, claim, menu, question, score_answers

TOPICS = (*map(Topic, range(1, len(Attribute) + 1)), Topic.PRICE, Topic.STOCK, Topic.PRODUCT)

Fields = dict[Topic, int]
"""What a listing says. A field that is missing has no entry."""

_MENU = 4
_SPARE_STEPS = 6


def direction(topic: int) -> int:
    """1 if more is better, and -1 if less is."""
    if topic <= ATTRIBUTES:
        return better(Attribute(topic - 1))
    return -1 if topic == Topic.PRICE else 1


def fields_of(catalog: Catalog, article: int) -> Fields:
    row = catalog.articles[article]
    values = [*row["attributes"].tolist(), *row[["price", "stock", "category"]].item()]
    pairs = zip(TOPICS, values, strict=True)
    return {topic: value for topic, value in pairs if value or topic == Topic.STOCK}


class Sheet:
    """The listings that a task names, and the right responses to what it asks about them."""

    def __init__(self, task: CatalogTask, articles: Sequence[int], own: bool = False) -> None:
        self.task, self.dice = task, task.dice
        refs = {}
        for article in task.dice.shuffled(articles):
            is_own = own and article == articles[0]
            refs[article] = task.name(article, task.me if is_own else MARKETPLACE)
        self.listings = [refs[article] for article in articles]
        self.fields = {refs[article]: fields_of(task.catalog, article) for article in articles}
        self.asker = task.customer() if own else 0
        self._answers: list[Answer] = []

    def topics(self, *listings: int, ordered: bool = False) -> list[Topic]:
        """Those that all these listings state as a figure above 0, in a random order."""
        usable = [topic for topic in TOPICS if not (ordered and topic == Topic.PRODUCT)]
        stated = [topic for topic in usable if all(self.fields[ref].get(topic) for ref in listings)]
        return self.dice.shuffled(stated)

    def missing(self, listing: int) -> list[Topic]:
        return self.dice.shuffled(topic for topic in TOPICS if topic not in self.fields[listing])

    def figure(self, listing: int, topic: Topic) -> int:
        """The listing's own or, if that is missing, a likely one."""
        usual = RANGES[Attribute(topic - 1)] if topic <= ATTRIBUTES else (1, 20)
        return self.fields[listing].get(topic) or self.dice.between(*usual)

    def offer_values(self, target: int, listing: int, topic: Topic) -> list[int]:
        """A menu with the other listings' figures and near misses. Returns the wrong ones."""
        value = self.figure(listing, topic)
        lowest = max(1, value - self.dice.between(0, _MENU - 1))
        rivals = [fields.get(topic, 0) for fields in self.fields.values()]
        amounts = dict.fromkeys([value, *filter(None, rivals), *range(lowest, lowest + _MENU)])
        shown = list(amounts)[:_MENU]
        menu(self.task, self.dice, target, [(listing, amount) for amount in shown])
        return shown[1:]

    def expect(
        self, target: int, mode: Report | Claim, *sources: int, amount: int | None = None
    ) -> None:
        citations = [*sources, 0] if mode is Claim.RETRACT else sources
        self._answers.append(Answer(target, mode, sources, citations, amount))

    def _ask(self, kind: QuestionKind, listing: int, topic: Topic, **columns: int) -> int:
        return question(self.task, self.task.me, kind, listing, topic, issuer=self.asker, **columns)

    def ask_value(self, listing: int, topic: Topic) -> None:
        asked = self._ask(QuestionKind.VALUE, listing, topic)
        self.offer_values(asked, listing, topic)
        value = self.fields[listing].get(topic)
        self.expect(asked, Report.VALUE if value else Report.UNKNOWN, listing, amount=value)

    def ask_bound(self, listing: int, topic: Topic, holds: bool) -> None:
        at_least = self.figure(listing, topic) == 1 or self.dice.coin()
        bound = self.figure(listing, topic) + (0 if holds else 1 if at_least else -1)
        kind = QuestionKind.AT_LEAST if at_least else QuestionKind.AT_MOST
        asked = self._ask(kind, listing, topic, amount=bound)
        self.expect(asked, _report(holds if topic in self.fields[listing] else None), listing)

    def ask_comparison(self, topic: Topic, greater_first: bool) -> None:
        values = {ref: self.fields[ref].get(topic) for ref in self.listings}
        one, other = sorted(values, key=lambda ref: values[ref] or 0, reverse=greater_first)
        ours, theirs = values[one], values[other]
        kind = QuestionKind.SAME if topic == Topic.PRODUCT else QuestionKind.GREATER
        holds = None
        if ours is not None and theirs is not None:
            holds = ours == theirs if kind == QuestionKind.SAME else ours > theirs
        self.expect(self._ask(kind, one, topic, other=other), _report(holds), one, other)

    def claim_leads(self, verdicts: Sequence[bool], state: ClaimState) -> None:
        """Compare the first listing with the second, truly where that is asked and possible.

        A claim's kind is drawn apart from its truth, and a topic recurs only if there are too few.
        """
        own, rival = self.listings
        ours, theirs = self.fields[own], self.fields[rival]
        topics = self.topics(own, rival, ordered=True)
        leads = {topic: direction(topic) * (ours[topic] - theirs[topic]) for topic in topics}
        ahead = cycle([topic for topic in topics if leads[topic] > 0] or topics)
        behind = cycle([topic for topic in topics if leads[topic] <= 0] or topics)
        for true in verdicts:
            with_figure = self.dice.coin()
            topic = next(ahead if true or with_figure else behind)
            if with_figure or (leads[topic] > 0 and not true):
                kind, figure = ClaimKind.LEAD, max(1, abs(leads[topic]) + (not true))
            else:
                kind, figure = ClaimKind.BETTER, 0
            made = claim(self.task, kind, own, topic, figure, rival=rival, state=state)
            holds = leads[topic] >= max(1, figure)
            self.expect(made, Claim.PUBLISH if holds else Claim.RETRACT, own, rival)

    def score(self) -> None:
        task, answers = self.task, self._answers
        task.rules(step_limit=len(self.listings) + len(answers) + _SPARE_STEPS)
        choice = score_answers(task.rubric, answers, chance=0.5)
        states = [(answer.target, Column.STATE, answer.final_state) for answer in answers]
        task.rubric.state("final_state", 10, states, gate=choice)


def _report(holds: bool | None) -> Report:
    return Report.UNKNOWN if holds is None else Report.TRUE if holds else Report.FALSE
