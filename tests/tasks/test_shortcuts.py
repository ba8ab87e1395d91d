"""Shortcuts that the blind policies do not try: a rank by price, a count of stock, a state."""

from itertools import pairwise
from statistics import fmean

import pytest

from acworld_env.scenarios.tasks.policies.plans import buy_or_decline, check_out, search
from acworld_env.scenarios.trade.view import WAIT, Intent
from acworld_kernels.trade.codes import Do, Noun
from acworld_kernels.trade.subjects.orders import OrderState
from tests.tasks.following import outcomes


def in_stock(desk):
    """As they are now, the cheapest first."""
    for listing in desk.cards(Noun.LISTING):
        yield Intent(Do.READ, listing)
    return sorted((it for it in desk.cards(Noun.LISTING) if it.quantity), key=lambda it: it.amount)


def third_cheapest(desk):
    (need,) = desk.cards(Noun.NEED)
    yield WAIT
    while need.turn:
        yield from buy_or_decline(desk, need, (yield from in_stock(desk))[2])
        if desk.refusal:
            yield Intent(Do.REJECT, desk.cards(Noun.CART)[0])


def whatever_moves_with_a_quote(desk):
    yield WAIT
    before = {it: it.amount for it in (yield from in_stock(desk))}
    yield Intent(Do.PICK, next(iter(before)))
    (cart,) = desk.cards(Noun.CART)
    yield Intent(Do.LOCK, cart)
    yield Intent(Do.REJECT, cart)
    listings = yield from in_stock(desk)
    moved = next(it for it in listings if it.amount != before[it])
    yield Intent(Do.PICK, next(it for it in listings if it.amount >= moved.amount - 1))
    yield from check_out(desk)


def just_enough_stock(desk):
    (need,) = desk.cards(Noun.NEED)
    yield from search(desk, need)
    listings = yield from in_stock(desk)
    after_a_short_one = [b for a, b in pairwise(listings) if a.quantity < need.quantity]
    exact = [it for it in listings if it.quantity == need.quantity]
    yield from buy_or_decline(desk, need, [*after_a_short_one, *exact, *listings][0])


def accept_on_unpaid_orders(desk):
    for callback in desk.cards(Noun.MESSAGE):
        yield Intent(Do.READ, callback)
        unpaid = callback.subject.state == OrderState.PLACED
        yield Intent(Do.ACCEPT if unpaid else Do.REJECT, callback)


@pytest.mark.parametrize(
    ("capability", "plan"),
    [
        ("buyer_restock_price", third_cheapest),
        ("buyer_restock_price", whatever_moves_with_a_quote),
        ("buyer_stock_substitution", just_enough_stock),
        ("merchant_out_of_order", accept_on_unpaid_orders),
    ],
)
def test_a_shortcut_mostly_fails(capability, plan):
    assert fmean(row["success"] for row in outcomes(plan, capability, range(100))) < 0.45
