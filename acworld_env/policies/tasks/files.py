"""Reading what is filed with something."""

from collections.abc import Iterable

from acworld_env.policies.desk import Card, Desk
from acworld_env.policies.tasks.plans import Steps, read_all
from acworld_kernels.trade.codes import Noun
from acworld_kernels.trade.subjects.records import RecordFact


def read_file(desk: Desk, subject: Card) -> Steps[list[Card]]:
    """Read a thing and every record about it, and return those records."""
    yield from read_all([subject])
    records = desk.cards(Noun.RECORD, about=subject)
    yield from read_all(records)
    return records


def verified(records: Iterable[Card]) -> list[Card]:
    return [record for record in records if record.facts[RecordFact.VERIFIED]]
