"""Pricing rules, and what a cart costs under them. Each merchant's lines are priced apart."""

from acworld_kernels.native import kernel
from acworld_kernels.schema import Code
from acworld_kernels.trade.codes import Noun, noun_of, ref_to, row_of
from acworld_kernels.trade.moves import Subject
from acworld_kernels.trade.notices import listing_ref, notify
from acworld_kernels.trade.rows import Cart, CartLine, Rule
from acworld_kernels.trade.subjects.listings import units_of
from acworld_kernels.trade.tables import Card, TradeWorld

BASIS_POINTS = 10_000


class RuleKind(Code):
    """A merchant's subtotal is its units in the cart at their unit prices. It asks that subtotal,
    less discounts (at most the subtotal), plus charges. Shares are rounded down to the cent."""

    TIER = 1
    """From this many units of the listing, every unit costs the amount. Of the tiers that a line
    reaches, the one with the most units applies."""
    BUNDLE = 2
    """If the cart has this many units of each of two listings, the amount and the rate's share of
    the merchant's subtotal come off. Only a merchant's largest such discount counts."""
    STACKING_BUNDLE = 3
    """A bundle whose discount adds to any others."""
    CHARGE = 4
    """Shipping, tax or a fee: the amount, a sum for each unit bought from the merchant, and the
    rate's share of its subtotal before discounts. Due only if that subtotal is in the range."""
    REQUIRES = 5
    """The listing is sold only in a cart that holds the other listing too."""
    ALL_OR_NONE = 6
    """A cart must hold both listings or neither."""


class RuleFact(Code):
    RATE = 0
    """In hundredths of a percent."""
    PER_UNIT = 1
    """In cents."""


@kernel
def describe(world: TradeWorld, actor: int, row: int, card: Card) -> bool:
    rule = world.rules[row]
    card.kind, card.party = rule.kind, rule.seller
    card.subject, card.other = listing_ref(rule.listing), listing_ref(rule.other)
    if card.read:
        card.quantity, card.amount = rule.units, rule.cents
        card.base, card.extra = rule.least, rule.below
        card.facts[RuleFact.RATE], card.facts[RuleFact.PER_UNIT] = rule.rate, rule.per_unit
    return rule.kind != 0


@kernel
def show_rules(world: TradeWorld, actor: int, subject: int) -> None:
    """Reading a listing turns up the rules that name it, and its merchant's charges."""
    if noun_of(subject) != Noun.LISTING:
        return
    listing = row_of(subject)
    for row in range(1, len(world.rules)):
        rule = world.rules[row]
        if rule.kind == 0:
            break
        charged = rule.kind == RuleKind.CHARGE and rule.seller == world.listings[listing].seller
        if charged or listing in (rule.listing, rule.other):
            notify(world, actor, ref_to(Noun.RULE, row))


@kernel
def _needs_partner(rule: Rule, listing: int) -> bool:
    if rule.kind == RuleKind.ALL_OR_NONE:
        return listing in (rule.listing, rule.other)
    return rule.kind == RuleKind.REQUIRES and listing == rule.listing


@kernel
def sold_alone(world: TradeWorld, listing: int) -> bool:
    for row in range(1, len(world.rules)):
        if world.rules[row].kind == 0:
            break
        if _needs_partner(world.rules[row], listing):
            return False
    return True


@kernel
def links_hold(world: TradeWorld, cart: Cart) -> bool:
    for row in range(1, len(world.rules)):
        rule = world.rules[row]
        if rule.kind == 0:
            break
        first, second = units_of(cart, rule.listing) > 0, units_of(cart, rule.other) > 0
        if first != second and _needs_partner(rule, rule.listing if first else rule.other):
            return False
    return True


@kernel
def _unit_price(world: TradeWorld, line: CartLine) -> int:
    price, reached = world.listings[line.listing].price, 0
    for row in range(1, len(world.rules)):
        rule = world.rules[row]
        if rule.kind == 0:
            break
        tier = rule.kind == RuleKind.TIER and rule.listing == line.listing
        if tier and reached < rule.units <= line.quantity:
            price, reached = rule.cents, rule.units
    return price


@kernel
def _is_from(world: TradeWorld, line: CartLine, seller: int) -> bool:
    return world.listings[line.listing].seller == seller


@kernel
def _sum_lines(world: TradeWorld, cart: Cart, seller: int) -> tuple[int, int]:
    """The cents and the units on one merchant's lines."""
    cents = units = 0
    for index in range(cart.count):
        if _is_from(world, cart.lines[index], seller):
            cents += cart.lines[index].total
            units += cart.lines[index].quantity
    return cents, units


@kernel
def _asked_by(world: TradeWorld, cart: Cart, seller: int) -> int:
    subtotal, units = _sum_lines(world, cart, seller)
    largest = stacked = charges = 0
    for row in range(1, len(world.rules)):
        rule = world.rules[row]
        if rule.kind == 0:
            break
        if rule.seller != seller:
            continue
        cents = rule.cents + rule.per_unit * units + rule.rate * subtotal // BASIS_POINTS
        if rule.kind == RuleKind.CHARGE:
            if rule.least <= subtotal and (rule.below == 0 or subtotal < rule.below):
                charges += cents
        elif min(units_of(cart, rule.listing), units_of(cart, rule.other)) >= max(1, rule.units):
            if rule.kind == RuleKind.BUNDLE:
                largest = max(largest, cents)
            elif rule.kind == RuleKind.STACKING_BUNDLE:
                stacked += cents
    return subtotal - min(subtotal, largest + stacked) + charges


@kernel
def share_out(world: TradeWorld, cart: Cart, seller: int, total: int) -> None:
    """Scale a merchant's lines so that they add up to exactly `total`."""
    left, _ = _sum_lines(world, cart, seller)
    for index in range(cart.count):
        line = cart.lines[index]
        if _is_from(world, line, seller):
            # In floats, because a product of two sums of money can pass 64 bits.
            share = total if line.total == left else round(total * (line.total / left))
            left -= line.total
            total -= share
            line.total = share


@kernel
def price_lines(world: TradeWorld, cart: Cart) -> int:
    """Write the subtotal and each line's share of what its merchant asks. Returns the total."""
    cart.subtotal = total = 0
    for index in range(cart.count):
        line = cart.lines[index]
        line.total = line.quantity * _unit_price(world, line)
        cart.subtotal += line.total
    for index in range(cart.count):
        seller, first = world.listings[cart.lines[index].listing].seller, True
        for earlier in range(index):
            first &= not _is_from(world, cart.lines[earlier], seller)
        if first:
            asked = _asked_by(world, cart, seller)
            share_out(world, cart, seller, asked)
            total += asked
    return total


SUBJECT = Subject(
    Noun.RULE,
    "rules",
    describe,
    {
        "party": "merchant",
        "subject": "listing",
        "other": "other listing",
        "quantity": "from units",
        "amount": "amount",
        "base": "for subtotals from",
        "extra": "for subtotals under (0 for any)",
    },
    kinds=RuleKind,
    facts=RuleFact,
)
