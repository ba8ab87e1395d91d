"""Pricing rules as plain values: to write them into a level, and to work out what a cart costs."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from acworld_kernels.trade.codes import Noun, row_of
from acworld_kernels.trade.rows import CART_LINES
from acworld_kernels.trade.subjects.carts import CartState
from acworld_kernels.trade.subjects.quotes import FigureKind, FigureState
from acworld_kernels.trade.subjects.rules import BASIS_POINTS, RuleKind
from acworld_tasks.trade.stage import Stage, assign

BUNDLES = (RuleKind.BUNDLE, RuleKind.STACKING_BUNDLE)


class Line(NamedTuple):
    """Some units of a listing. Any number will do to name it, but a stage needs its reference."""

    listing: int
    seller: int
    price: int
    """The list price of a unit."""
    units: int


class Rule(NamedTuple):
    """`RuleKind` says what each kind does. `rate` is in basis points."""

    kind: int
    seller: int
    listing: int = 0
    other: int = 0
    units: int = 0
    cents: int = 0
    per_unit: int = 0
    rate: int = 0
    least: int = 0
    below: int = 0

    def amount(self, subtotal: int, units: int) -> int:
        """Of a discount or a charge, on all that is bought from its merchant."""
        return self.cents + self.per_unit * units + self.rate * subtotal // BASIS_POINTS


def tier(line: Line, units: int, price: int) -> Rule:
    return Rule(RuleKind.TIER, line.seller, line.listing, units=units, cents=price)


def bundle(
    line: Line, other: Line, *, units: int = 1, cents: int = 0, rate: int = 0, stacks: bool = False
) -> Rule:
    """The first line's merchant gives the discount."""
    kind = RuleKind.STACKING_BUNDLE if stacks else RuleKind.BUNDLE
    return Rule(kind, line.seller, line.listing, other.listing, units, cents, rate=rate)


def charge(
    seller: int, *, cents: int = 0, per_unit: int = 0, rate: int = 0, least: int = 0, below: int = 0
) -> Rule:
    """Due on a subtotal from `least` and under `below`, where 0 sets no upper end."""
    return Rule(RuleKind.CHARGE, seller, 0, 0, 0, cents, per_unit, rate, least, below)


def link(line: Line, other: Line, *, mutual: bool = False) -> Rule:
    """The first is sold only with the second and, if `mutual`, the second only with the first."""
    kind = RuleKind.ALL_OR_NONE if mutual else RuleKind.REQUIRES
    return Rule(kind, line.seller, line.listing, other.listing)


class Bill(NamedTuple):
    prices: dict[int, int]
    """The unit price of each listing."""
    subtotal: int
    discount: int
    charges: int

    @property
    def total(self) -> int:
        return self.subtotal - self.discount + self.charges


def links_hold(lines: Iterable[Line], rules: Iterable[Rule]) -> bool:
    held = {line.listing for line in lines}
    return not any(
        (rule.kind == RuleKind.REQUIRES and rule.listing in held and rule.other not in held)
        or (rule.kind == RuleKind.ALL_OR_NONE and (rule.listing in held) != (rule.other in held))
        for rule in rules
    )


def bill(lines: Sequence[Line], rules: Sequence[Rule]) -> Bill:
    """What the platform would quote for these lines."""
    units = {line.listing: line.units for line in lines}
    prices = {line.listing: line.price for line in lines}
    tiers = [rule for rule in rules if rule.kind == RuleKind.TIER and rule.listing in units]
    for rule in sorted(tiers, key=lambda rule: rule.units):
        if rule.units <= units[rule.listing]:
            prices[rule.listing] = rule.cents

    subtotal = discount = charges = 0
    for seller in {line.seller for line in lines}:
        own = [line for line in lines if line.seller == seller]
        base = sum(prices[line.listing] * line.units for line in own)
        count = sum(line.units for line in own)
        offs = {kind: [0] for kind in BUNDLES}
        for rule in rules:
            if rule.seller != seller:
                continue
            fewest = min(units.get(rule.listing, 0), units.get(rule.other, 0))
            if rule.kind == RuleKind.CHARGE and rule.least <= base < (rule.below or base + 1):
                charges += rule.amount(base, count)
            elif rule.kind in offs and fewest >= max(1, rule.units):
                offs[RuleKind(rule.kind)].append(rule.amount(base, count))
        subtotal += base
        discount += min(base, max(offs[RuleKind.BUNDLE]) + sum(offs[RuleKind.STACKING_BUNDLE]))
    return Bill(prices, subtotal, discount, charges)


def publish(stage: Stage, rule: Rule) -> int:
    """Write a rule into a level. Whoever reads a listing that it bears on finds it."""
    rows = {"listing": row_of(rule.listing), "other": row_of(rule.other)}
    return stage.add(Noun.RULE, **rule._asdict() | rows)


def request_quote(
    stage: Stage, buyer: int, lines: Sequence[Line], sums: Iterable[FigureKind] = ()
) -> dict[int, tuple[FigureKind, int]]:
    """Fill a buyer's cart, and ask its one merchant for each unit price, `sums` and the total.

    Returns each figure's kind and listing (or 0), by its reference.
    """
    if len({line.seller for line in lines}) != 1 or len(lines) > CART_LINES:
        raise ValueError(f"a quote is for 1 to {CART_LINES} lines of one merchant")
    seller, cart = lines[0].seller, stage.world.carts[buyer]
    assign(cart, state=CartState.REQUESTED, count=len(lines))
    for place, line in enumerate(lines):
        assign(cart.lines[place], listing=row_of(line.listing), quantity=line.units)
    asked = [(FigureKind.UNIT_PRICE, line.listing, line.units) for line in lines]
    asked += [(kind, 0, 0) for kind in (*sums, FigureKind.TOTAL)]
    figures = {}
    for kind, listing, units in asked:
        columns = {"buyer": buyer, "seller": seller, "listing": row_of(listing), "quantity": units}
        ref = stage.add(Noun.FIGURE, kind=kind, state=FigureState.ASKED, **columns)
        figures[ref] = kind, listing
    stage.hand(seller, *figures)
    return figures


def figure_of(quote: Bill, kind: int, listing: int = 0) -> int:
    if kind == FigureKind.UNIT_PRICE:
        return quote.prices[listing]
    sums = {FigureKind.DISCOUNT: quote.discount, FigureKind.CHARGES: quote.charges}
    return sums.get(FigureKind(kind), quote.total)
