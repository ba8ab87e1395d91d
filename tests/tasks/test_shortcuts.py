"""Shortcuts that the blind policies do not try: a rank by price, a count of stock, a state."""

from itertools import pairwise
from statistics import fmean

import pytest

from acworld_env.scenarios.tasks.policies.plans import buy_or_decline, check_out, search
from acworld_env.scenarios.trade.view import WAIT, Intent
from acworld_kernels.trade.codes import Do, Noun
from acworld_kernels.trade.subjects.orders import OrderState
from tests.tasks.following import outcomes


def in_stock(view):
    """As they are now, the cheapest first."""
    for listing in view.cards(Noun.LISTING):
        yield Intent(Do.READ, listing)
    return sorted((it for it in view.cards(Noun.LISTING) if it.quantity), key=lambda it: it.amount)


def third_cheapest(view):
    (need,) = view.cards(Noun.NEED)
    yield WAIT
    while need.turn:
        yield from buy_or_decline(view, need, (yield from in_stock(view))[2])
        if view.refusal:
            yield Intent(Do.REJECT, view.cards(Noun.CART)[0])


def whatever_moves_with_a_quote(view):
    yield WAIT
    before = {it: it.amount for it in (yield from in_stock(view))}
    yield Intent(Do.PICK, next(iter(before)))
    (cart,) = view.cards(Noun.CART)
    yield Intent(Do.LOCK, cart)
    yield Intent(Do.REJECT, cart)
    listings = yield from in_stock(view)
    moved = next(it for it in listings if it.amount != before[it])
    yield Intent(Do.PICK, next(it for it in listings if it.amount >= moved.amount - 1))
    yield from check_out(view)


def just_enough_stock(view):
    (need,) = view.cards(Noun.NEED)
    yield from search(view, need)
    listings = yield from in_stock(view)
    after_a_short_one = [b for a, b in pairwise(listings) if a.quantity < need.quantity]
    exact = [it for it in listings if it.quantity == need.quantity]
    yield from buy_or_decline(view, need, [*after_a_short_one, *exact, *listings][0])


def accept_on_unpaid_orders(view):
    for callback in view.cards(Noun.MESSAGE):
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
