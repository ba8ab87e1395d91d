"""Builders for what happened before the episode: sales, and the cases open on them."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from acworld_kernels.tables import SYSTEM, Place
from acworld_kernels.trade.codes import Noun, row_of
from acworld_kernels.trade.subjects.cases_table import CaseKind, CaseState
from acworld_kernels.trade.subjects.needs import NeedState, worth
from acworld_kernels.trade.subjects.orders import OrderState
from acworld_tasks.trade.stage import Stage


def sale(stage: Stage, buyer: int, listing: int, state: OrderState, **columns: Any) -> int:
    """An order that both sides hold, booked so that undoing it moves surplus as it should."""
    ref = stage.order(buyer, listing, state, **columns)
    order, world = stage.row(ref), stage.world
    delivered = state == OrderState.DELIVERED
    if delivered:
        order.cost = order.filled * stage.row(listing).floor
        order.worth = order.total
    if state == OrderState.RETURNED:
        units = world.stocks[order.listing].units
        units[Place.SOURCE] -= order.filled
        units[Place.SHELF] += order.filled
    elif order.need:
        need = world.needs[order.need]
        need.ordered, need.state = order.quantity, NeedState.ORDERED
        if delivered:
            need.received = order.filled
            order.worth = order.filled * worth(world, order.need, order.listing)
    stage.hand(buyer, ref)
    stage.hand(order.seller, ref)
    return ref


def _case(stage: Stage, kind: CaseKind, state: CaseState, **columns: int) -> int:
    ref = stage.add(Noun.CASE, kind=kind, state=state, time=stage.world.setup.lifetime, **columns)
    stage.hand(columns["issuer"], ref)
    stage.hand(columns["holder"], ref)
    return ref


def request(stage: Stage, kind: CaseKind, order: int, *, replacement: int = 0) -> int:
    """A buyer's case that waits for the merchant's answer."""
    row = stage.row(order)
    parties, owed = {"issuer": row.buyer, "holder": row.seller}, row.total - row.refunded
    ref = _case(
        stage, kind, CaseState.REQUESTED, subject=order, other=replacement, amount=owed, **parties
    )
    row.case = row_of(ref)
    row.opened |= 1 << kind - 1
    return ref


def remediation(stage: Stage, merchant: int, order: Sequence[int]) -> list[int]:
    """A plan on offer, then its steps as they must be done. `order` gives each step's place."""
    parties = {"issuer": SYSTEM, "holder": merchant}
    plan = _case(stage, CaseKind.REMEDIATION, CaseState.REQUESTED, **parties)
    made = [
        _case(stage, CaseKind.STEP, CaseState.AUTHORISED, subject=plan, **parties) for _ in order
    ]
    steps = [made[place] for place in order]
    for earlier, step in pairwise(steps):
        stage.row(step).other = earlier
    return [plan, *steps]
