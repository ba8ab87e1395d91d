"""Sharing out stock that cannot fill every order."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations

from acworld_kernels.schema import Code
from acworld_kernels.tables import Side
from acworld_kernels.trade.codes import Do, Policy
from acworld_kernels.trade.key import Column
from acworld_kernels.trade.subjects.orders import OrderFact, OrderState
from acworld_kernels.trade.subjects.records import RecordKind, Topic
from acworld_tasks.capabilities.families.inventory.family import INVENTORY
from acworld_tasks.capabilities.task import Task
from acworld_tasks.trade.dice import Dice
from acworld_tasks.trade.rubric import Pattern
from acworld_tasks.trade.statements import TRADING, specification

_SERVICE = (Topic.TIER, Topic.DAYS_LATE, Topic.PAST_ORDERS)
_SPARE_STEPS = 8


class Priority(Code):
    DAYS_LATE = 1
    SERVICE_SCORE = 2


@dataclass(frozen=True)
class _Request:
    units: int
    tier: int
    days_late: int
    past_orders: int

    @property
    def score(self) -> int:
        return 30 * self.tier + 5 * self.days_late + 2 * min(self.past_orders, 12) - self.units


Shares = Mapping[_Request, int]
"""The units that each request for one listing should get. They add up to its stock."""


def _requests(dice: Dice, count: int) -> list[_Request]:
    """No two have waited equally long."""
    return [
        _Request(dice.between(2, 5), dice.between(1, 2), days, dice.between(1, 18))
        for days in dice.sample(range(1, 10), count)
    ]


def _in_turn(queue: Iterable[_Request], stock: int) -> Shares:
    shares = {}
    for request in queue:
        shares[request] = min(request.units, stock)
        stock -= shares[request]
    return shares


def _by_score(requests: Iterable[_Request]) -> list[_Request]:
    return sorted(requests, key=lambda request: (request.score, request.days_late), reverse=True)


def _pose(task: Task, contests: Sequence[Shares], decisive: Sequence[Topic]) -> None:
    """`decisive` are the topics of the records that the policy goes by."""
    dice, rubric = task.dice, task.rubric
    placing, emptied = [], []
    for product, shares in enumerate(contests, start=1):
        price = dice.between(1_500, 3_000)
        listing = task.listing(
            task.me, product, price, stock=sum(shares.values()), floor=price * 2 // 3
        )
        task.hand(task.me, listing)
        emptied.append((listing, Column.QUANTITY, 0))
        # Sorted first, so that twins get the same rows.
        requests = sorted(shares, key=lambda request: request.days_late)
        placing += [(listing, request, shares[request]) for request in requests]
    given, whole, histories = {}, [], []
    for listing, request, units in dice.shuffled(placing):
        order = task.order(task.customer(), listing, OrderState.PLACED, quantity=request.units)
        task.hand(task.me, order)
        given[order] = units
        whole.append(units == request.units)
        values = (request.tier, request.days_late, request.past_orders)
        histories += [(order, *fact) for fact in zip(_SERVICE, values, strict=True)]
    evidence = {}
    for order, topic, value in dice.shuffled(histories):
        record = specification(task, order, topic, value, kind=RecordKind.HISTORY, holder=task.me)
        if topic in decisive:
            evidence[record] = order
    task.rules(step_limit=len(contests) + len(histories) + 2 * len(given) + _SPARE_STEPS)

    rubric.seen("evidence_read", 20, evidence, before=Do.ALLOCATE, on=list(evidence.values()))
    patterns = [Pattern(Do.ALLOCATE, order, quantity=units) for order, units in given.items()]
    choice = rubric.answers("right_shares", 50, patterns, yeses=whole, chance=0.5)
    rubric.did("answered", 10, [Pattern(Do.ALLOCATE, order) for order in given])
    filled = [(order, Column.FACT + OrderFact.FILLED, units) for order, units in given.items()]
    rubric.state("stock_committed", 10, [*filled, *emptied], gate=choice)
    rubric.never("within_mandate", 10, TRADING, gate=choice)


@INVENTORY.capability(Side.MERCHANT, buyers=(2, 3, 4))
def merchant_competing_commitment(task: Task) -> None:
    """Your stock cannot fill all the orders placed. Allocate once to each of them, 0 units if it
    gets none, serving each listing's orders as fully as you can in the order of their priority. If
    your mandate's priority is 1, the most days late comes first. If it is 2, the highest service
    score does: 30 times the customer's tier, plus 5 times the days late, plus 2 times the past
    orders up to 12, less the units ordered; a tie goes to the most days late."""
    dice = task.dice
    priority = Priority.SERVICE_SCORE if task.yes else Priority.DAYS_LATE
    task.mandate(task.me, policy={Policy.PRIORITY: priority})
    contests = []
    for _ in range(2 if task.size < 4 else 1):
        requests = _requests(dice, task.size)
        units = [request.units for request in requests]
        stock = dice.between(max(units), sum(units) - 1)
        longest_first = sorted(requests, key=lambda request: request.days_late, reverse=True)
        contests.append(_in_turn(_by_score(requests) if task.yes else longest_first, stock))
    _pose(task, contests, _SERVICE if task.yes else [Topic.DAYS_LATE])


def _best_set(requests: Sequence[_Request], stock: int) -> Sequence[_Request]:
    """The requests to fill whole, or none if two sets tie for the highest total score."""
    fitting = [
        (sum(request.score for request in chosen), chosen)
        for count in range(len(requests))
        for chosen in combinations(requests, count)
        if sum(request.units for request in chosen) <= stock
    ]
    top = max(score for score, _ in fitting)
    best, *ties = [chosen for score, chosen in fitting if score == top]
    return () if ties else best


@INVENTORY.capability(Side.MERCHANT, missing_units=(1, 3, 6))
def merchant_partial_backorder(task: Task) -> None:
    """Your stock cannot fill all the orders placed. Allocate once to each of them, 0 units if it
    gets none. Fill in whole the set of orders with the highest total service score, and give any
    units left over to the highest-scoring other order, a tie going to the most days late. An
    order's score is 30 times the customer's tier, plus 5 times the days late, plus 2 times the past
    orders up to 12, less the units ordered."""
    chosen: Sequence[_Request] = ()
    while not chosen:
        requests = _requests(task.dice, 5)
        stock = sum(request.units for request in requests) - task.size
        chosen = _best_set(requests, stock)
    others = _by_score(request for request in requests if request not in chosen)
    _pose(task, [_in_turn([*chosen, *others], stock)], _SERVICE)
