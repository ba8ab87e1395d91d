"""The reference's plan for timing."""

from acworld_env.scenarios.tasks.policies.plans import Steps, read_all, solves
from acworld_env.scenarios.trade.view import Card, Intent, TradeView
from acworld_kernels.trade.codes import Do, Noun
from acworld_kernels.trade.subjects.messages import MessageFact, Request
from acworld_kernels.trade.subjects.records import RecordFact
from acworld_tasks.capabilities.families.timing import READY_FOR, TIMING


def _certified(callback: Card) -> bool:
    if (certificate := callback.other) is None:
        return True
    expires = certificate.facts[RecordFact.EXPIRES]
    return certificate.subject == callback.subject and not 0 < expires < callback.time


def _is_due(view: TradeView, callback: Card) -> bool:
    order, facts = callback.subject, callback.facts
    return (
        order is not None
        and order.state == READY_FOR[Request(facts[MessageFact.REQUEST])]
        and callback.party in (0, order.party)
        and not 0 < facts[MessageFact.EXPIRES] < view.time
        and _certified(callback)
    )


@solves(TIMING, *(capability.name for capability in TIMING.capabilities))
def process_what_is_due(view: TradeView) -> Steps[None]:
    operations = set()
    for callback in sorted(view.cards(Noun.MESSAGE), key=lambda card: card.time):
        yield Intent(Do.READ, callback)
        yield from read_all([callback.other] if callback.other else [])
        operation = callback.facts[MessageFact.OPERATION]
        due = operation not in operations and _is_due(view, callback)
        operations.add(operation)
        yield Intent(Do.ACCEPT if due else Do.REJECT, callback)
