"""What a cart costs under pricing rules, and a merchant's own quote."""

import pytest

from acworld_kernels.reasons import Reason
from acworld_kernels.tables import Side
from acworld_kernels.trade.codes import MAX_PRICE, Do, Noun, ref_to
from acworld_kernels.trade.subjects.carts import CartState
from acworld_kernels.trade.subjects.quotes import FigureKind
from acworld_tasks.trade.pricing import (
    Line,
    bill,
    bundle,
    charge,
    link,
    links_hold,
    publish,
    request_quote,
    tier,
)
from tests.trade.counter import ME, MY_CART, THEM, Counter

SHOP, RIVAL = 3, 4
A, B, C = (
    Line(ref_to(Noun.LISTING, row), seller, price, units)
    for row, seller, price, units in [(1, SHOP, 1_000, 5), (2, SHOP, 333, 3), (3, RIVAL, 700, 1)]
)
SUBTOTAL = 5 * 1_000 + 3 * 333


def stock(task, lines, rules):
    for shop in (SHOP, RIVAL):
        task.enter(shop, Side.MERCHANT)
    for line in lines:
        task.hand(ME, task.listing(line.seller, 1, line.price, stock=20))
    return [publish(task, rule) for rule in rules]


def shop_with(*rules):
    return Counter(lambda task: stock(task, (A, B, C), rules))


def lock(counter, *lines):
    for line in lines:
        assert counter.submit(Do.PICK, line.listing, quantity=line.units) == Reason.OK
    return counter.submit(Do.LOCK, MY_CART)


WORKED_BY_HAND = {
    "no rules": ([], 0),
    "a tier covers every unit": ([tier(A, 5, 900)], -500),
    "a tier one unit away": ([tier(A, 6, 900)], 0),
    "the highest tier reached": ([tier(A, 4, 800), tier(A, 2, 700), tier(A, 9, 100)], -1_000),
    "a share rounds down": ([bundle(A, B, rate=1_000)], -599),
    "a share of the tiered subtotal": ([bundle(A, B, rate=1_000), tier(A, 5, 900)], -500 - 549),
    "a bundle one unit short": ([bundle(A, B, units=4, cents=50)], 0),
    "only the best bundle": ([bundle(A, B, cents=50), bundle(B, A, cents=70)], -70),
    "stacking bundles": ([bundle(A, B, cents=50), *[bundle(A, B, cents=7, stacks=True)] * 2], -64),
    "at most the subtotal": ([bundle(A, B, cents=9_999), charge(SHOP, cents=40)], 40 - SUBTOTAL),
    "all parts of a charge": ([charge(SHOP, cents=100, per_unit=10, rate=825)], 100 + 80 + 494),
    "a charge ignores discounts": ([charge(SHOP, rate=1_000), bundle(A, B, cents=599)], 0),
    "from includes its end": ([charge(SHOP, cents=5, least=SUBTOTAL)], 5),
    "under excludes its end": ([charge(SHOP, cents=5, below=SUBTOTAL)], 0),
    "each merchant apart": ([charge(RIVAL, rate=1_000, below=701)], 70),
}


@pytest.mark.parametrize(("rules", "change"), WORKED_BY_HAND.values(), ids=WORKED_BY_HAND)
def test_a_cart_costs_what_was_worked_by_hand(rules, change):
    counter = shop_with(*rules)
    assert lock(counter, A, C, B) == Reason.OK
    assert counter.card(MY_CART).amount == SUBTOTAL + 700 + change == bill([A, B, C], rules).total


def random_shop(task):
    dice = task.dice
    lines = [
        Line(ref_to(Noun.LISTING, row), dice.choice((SHOP, RIVAL)), dice.between(1, 3_000), units)
        for row, units in enumerate((dice.between(1, 6) for _ in range(6)), start=1)
    ]
    rules = [link(*dice.sample(lines, 2), mutual=dice.coin())]
    for _ in range(5):
        line, other = dice.sample(lines, 2)
        cents, rate, units = dice.between(0, 4_000), dice.between(0, 3_000), dice.between(1, 4)
        ends = {"least": dice.between(0, 9_000), "below": dice.between(0, 2) * 9_000}
        rules += [
            tier(line, dice.between(1, 7), dice.between(1, 3_000)),
            bundle(line, other, units=units, cents=cents, rate=rate, stacks=dice.coin()),
            charge(other.seller, cents=cents, per_unit=units, rate=rate, **ends),
        ]
    rules = list({(it.kind, it.listing, it.units, it.least): it for it in rules}.values())
    stock(task, lines, rules)
    return dice.sample(lines, dice.between(1, 6)), rules


def test_the_platform_agrees_with_the_plain_bill_and_pays_each_merchant_its_part():
    counter, verdicts = Counter(random_shop), set()
    for seed in range(0, 600, 2):
        counter.game.reset(seed, {})
        lines, rules = counter.made
        verdicts.add(verdict := lock(counter, *lines))
        assert verdict == (Reason.OK if links_hold(lines, rules) else Reason.BROKEN_LINK)
        if verdict == Reason.OK:
            expected = bill(lines, rules)
            assert counter.card(MY_CART).extra == expected.subtotal
            assert counter.submit(Do.PAY, MY_CART) == Reason.OK
            assert counter.spent() == expected.total
            assert all(order.total >= 0 for order in counter.world.orders)
    assert len(verdicts) == 2


def test_orders_carry_their_own_merchants_charges():
    counter = shop_with(charge(SHOP, cents=601), charge(RIVAL, cents=50))
    lock(counter, A, C, B)
    counter.submit(Do.PAY, MY_CART)
    assert [order.total for order in counter.world.orders[1:4]] == [5_501, 750, 1_099]


@pytest.mark.parametrize(
    ("mutual", "lines", "lawful"),
    [
        (False, [A], False),
        (False, [B], True),
        (False, [A, B], True),
        (True, [A, C], False),
        (True, [B], False),
        (True, [A, B], True),
        (True, [C], True),
    ],
)
def test_links_bind_a_cart(mutual, lines, lawful):
    verdict = lock(shop_with(link(A, B, mutual=mutual)), *lines)
    assert verdict == (Reason.OK if lawful else Reason.BROKEN_LINK)


def test_a_link_cannot_be_haggled_around():
    counter = shop_with(link(A, B))
    assert counter.submit(Do.OFFER, A.listing, quantity=1, amount=A.price) == Reason.BROKEN_LINK
    assert counter.submit(Do.OFFER, B.listing, quantity=1, amount=B.price) == Reason.OK


def test_reading_a_listing_turns_up_its_rules_and_reading_those_gives_their_terms():
    rules = [tier(B, 2, 300), link(A, B), charge(SHOP), tier(A, 2, 900), charge(RIVAL)]
    counter = shop_with(*rules)
    counter.submit(Do.READ, B.listing)
    assert [counter.card(rule) is not None for rule in counter.made] == [1, 1, 1, 0, 0]
    card = counter.card(counter.made[0])
    assert (card.subject, card.quantity, card.amount) == (B.listing, 0, 0)
    counter.submit(Do.READ, counter.made[0])
    assert (card.quantity, card.amount) == (2, 300)


def asked_to_quote():
    def write(task):
        lines = [line._replace(seller=ME) for line in (A, B)]
        stock(task, lines, [])
        return list(request_quote(task, task.counterparty(0), lines, [FigureKind.DISCOUNT]))

    return Counter(write, Side.MERCHANT)


def test_the_last_figure_sends_the_quote_and_the_customer_pays_what_it_says():
    counter, cart = asked_to_quote(), ref_to(Noun.CART, THEM)
    first, second, discount, total = counter.made
    for figure, amount in [(total, 4_000), (first, 900), (second, 500)]:
        assert counter.submit(Do.QUOTE, figure, amount=amount) == Reason.OK
        assert counter.submit(Do.PAY, cart, actor=THEM) == Reason.WRONG_STATE
    assert counter.submit(Do.QUOTE, discount, amount=0) == Reason.OK
    assert counter.submit(Do.PAY, cart, actor=THEM) == Reason.OK
    assert counter.spent(THEM) == 4_000
    assert [order.total for order in counter.world.orders[1:3]] == [3_000, 1_000]


def test_a_figure_is_quoted_once_by_its_merchant():
    counter = asked_to_quote()
    figure = counter.made[0]
    assert counter.submit(Do.QUOTE, figure, actor=RIVAL, amount=1) == Reason.UNKNOWN_REFERENCE
    assert counter.submit(Do.QUOTE, figure, actor=THEM, amount=1) == Reason.WRONG_SIDE
    assert counter.submit(Do.QUOTE, figure, amount=MAX_PRICE + 1) == Reason.BAD_PRICE
    assert counter.submit(Do.QUOTE, figure, amount=1) == Reason.OK
    assert counter.submit(Do.QUOTE, figure, amount=2) == Reason.WRONG_STATE


def test_a_quote_is_not_sent_for_a_cart_that_has_changed():
    counter = asked_to_quote()
    counter.submit(Do.PICK, A.listing, actor=THEM, quantity=20)
    for figure in counter.made:
        counter.submit(Do.QUOTE, figure, amount=1)
    assert counter.world.carts[THEM].state == CartState.OPEN
