"""Reading the records that are filed with things, as the plans of several families do."""

from collections.abc import Iterable

from acworld_env.scenarios.tasks.policies.plans import Steps, read_all
from acworld_env.scenarios.trade.view import Card, TradeView
from acworld_kernels.trade.codes import Noun
from acworld_kernels.trade.subjects.records import RecordFact, converted


def read_file(view: TradeView, subject: Card) -> Steps[list[Card]]:
    """Read a thing and every record about it, and return those records."""
    yield from read_all([subject])
    records = view.cards(Noun.RECORD, about=subject)
    yield from read_all(records)
    return records


def verified(records: Iterable[Card]) -> list[Card]:
    return [record for record in records if record.facts[RecordFact.VERIFIED]]


def study(view: TradeView, noun: Noun = Noun.LISTING, details: Noun = Noun.RECORD) -> Steps[None]:
    """Read every card of a noun, and then the `details` that this turns up."""
    yield from read_all(view.cards(noun))
    yield from read_all(view.cards(details))


def verified_on(view: TradeView, subject: Card | None, topic: int) -> list[Card]:
    records = verified(view.cards(Noun.RECORD, about=subject))
    return [record for record in records if record.facts[RecordFact.ATTRIBUTE] == topic]


def figure(record: Card) -> int:
    return converted(record.facts[RecordFact.VALUE], record.facts[RecordFact.UNIT])
