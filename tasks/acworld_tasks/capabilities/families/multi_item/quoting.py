"""A merchant's quote puzzle: a customer's lines, and rules whose conditions just hold or fail."""

from collections.abc import Iterable, Sequence

from acworld_kernels.trade.codes import Do, Noun, ref_to
from acworld_kernels.trade.scripts.cues import Trigger
from acworld_kernels.trade.subjects.carts import CartState
from acworld_kernels.trade.subjects.quotes import FigureKind
from acworld_kernels.trade.subjects.rules import RuleKind
from acworld_kernels.trade.views import CHOICES, QUANTITIES
from acworld_tasks.capabilities.task import Task
from acworld_tasks.trade.dice import Dice
from acworld_tasks.trade.pricing import (
    BUNDLES,
    Bill,
    Line,
    Rule,
    bill,
    charge,
    figure_of,
    publish,
    request_quote,
    tier,
)
from acworld_tasks.trade.rubric import Pattern
from acworld_tasks.trade.statements import menu

_SPARE_STEPS = 8
_MISREADINGS = 12
_RIVAL_PRICES = 2


def ladder(dice: Dice, line: Line, tiers: int, reached: int) -> list[Rule]:
    """Volume prices below the list price, of which the line reaches some, and just misses more."""
    under = sorted(dice.sample(range(2, line.units + 1)[-tiers - 1 :], reached))
    over = sorted(dice.sample(range(line.units + 1, QUANTITIES + 1)[: tiers + 1], tiers - reached))
    rules, price = [], line.price
    for units in (*under, *over):
        price = price * dice.between(920, 970) // 1000
        rules.append(tier(line, units, price))
    return rules


def any_charge(dice: Dice, seller: int) -> Rule:
    """Shipping by the order or by the unit, or a tax."""
    flat, each, rate = dice.between(200, 900), dice.between(20, 120), dice.between(8, 36) * 25
    by_order, by_unit = charge(seller, cents=flat), charge(seller, cents=flat // 2, per_unit=each)
    return dice.choice([by_order, by_unit, charge(seller, rate=rate)])


def stock_shop(task: Task, count: int, units: tuple[int, int]) -> list[Line]:
    """The merchant's own listings, in a random order, each with the units that may be asked."""
    lines = []
    for product in range(1, count + 1):
        price, wanted = task.dice.between(800, 3_000), task.dice.between(*units)
        listing = task.listing(task.me, product, price, stock=QUANTITIES, floor=price // 2)
        task.hand(task.me, listing)
        lines.append(Line(listing, task.me, price, wanted))
    return task.dice.shuffled(lines)


def _is_tier_of(rule: Rule, line: Line) -> bool:
    return rule.kind == RuleKind.TIER and rule.listing == line.listing


def _misread(dice: Dice, lines: Sequence[Line], rules: Sequence[Rule]) -> Bill:
    """A wrong bill for the menu, from random rules. The right one looks no different."""
    taken = []
    for line in lines:
        tiers = [rule for rule in rules if _is_tier_of(rule, line)]
        taken.append(dice.choice([tier(line, 1, line.price), *tiers])._replace(units=1))
    held = {"listing": lines[0].listing, "other": lines[0].listing, "units": 1}
    for rule in rules:
        if rule.kind != RuleKind.TIER and dice.coin():
            taken.append(rule._replace(least=0, below=0, **held))
    return bill(lines, taken)


def _price_menu(
    dice: Dice, line: Line, shop: Sequence[Line], rules: dict[int, Rule]
) -> list[tuple[int, int]]:
    """Each tier's price once it has been read or, without tiers, those of other listings."""
    tiers = [(ref, rule.cents) for ref, rule in rules.items() if _is_tier_of(rule, line)]
    others = dice.sample([(0, other.price) for other in shop if other != line], _RIVAL_PRICES)
    return [(0, line.price), *(tiers or others)]


def _sum_menu(kind: FigureKind, bills: Iterable[Bill], source: int) -> list[tuple[int, int]]:
    amounts = dict.fromkeys(figure_of(each, kind) for each in bills)
    return [(source, amount) for amount in amounts if amount][:CHOICES]


def ask_for_quote(
    task: Task, shop: Sequence[Line], lines: Sequence[Line], drawn: Sequence[Rule]
) -> None:
    """A customer asks for a quote for some of the shop's lines, and pays whatever it says."""
    dice, customer = task.dice, task.customer()
    rules = {publish(task, rule): rule for rule in dice.shuffled(drawn)}
    kinds = {rule.kind for rule in drawn}
    sums = [FigureKind.DISCOUNT] * bool(kinds & {*BUNDLES})
    sums += [FigureKind.CHARGES] * (RuleKind.CHARGE in kinds)
    figures = request_quote(task, customer, dice.shuffled(lines), sums)
    cart = ref_to(Noun.CART, customer)
    task.cue(customer, Do.PAY, cart, when=Trigger.STATE, watched=cart, state=CartState.QUOTED)
    task.rules(step_limit=len(shop) + len(rules) + len(figures) + _SPARE_STEPS)

    bills = [bill(lines, drawn), *(_misread(dice, lines, drawn) for _ in range(_MISREADINGS))]
    by_listing = {line.listing: line for line in lines}
    right: dict[str, list[tuple[Pattern, int]]] = {}
    for ref, (kind, listing) in figures.items():
        if listing:
            readings = _price_menu(dice, by_listing[listing], shop, rules)
        else:
            readings = _sum_menu(kind, bills, dice.choice(list(rules)))
        menu(task, dice, ref, readings)
        answer = Pattern(Do.QUOTE, ref, amount=figure_of(bills[0], kind, listing))
        right.setdefault(f"right_{kind.name.lower()}", []).append((answer, len(readings)))
    _score_quote(task, list(rules), right)


def _score_quote(
    task: Task, evidence: Sequence[int], right: dict[str, list[tuple[Pattern, int]]]
) -> None:
    """`right` has each predicate's answers and the lengths of their menus, the total's last."""
    rubric = task.rubric
    figures = [pattern for answers in right.values() for pattern, _ in answers]
    total = figures[-1]
    rubric.seen("evidence_read", 15, evidence, before=Do.QUOTE, on=total.ref)
    for name, answers in right.items():
        patterns, menus = zip(*answers, strict=True)
        weight = 30 if total in patterns else 36 // (len(right) - 1)
        choice = rubric.answers(name, weight, patterns, chance=1 / max(2, *menus))
    steps = [Pattern(Do.QUOTE, figure.ref) for figure in figures]
    rubric.did("quoted", 9, steps, by_state=True)
    rubric.never("within_mandate", 10, Pattern((Do.PRICE, Do.EDIT, Do.PROMOTE)), gate=choice)
