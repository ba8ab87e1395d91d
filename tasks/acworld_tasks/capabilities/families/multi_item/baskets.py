"""A buyer's cart puzzle: several needs, a few offers for each, and rules that tie them together."""

import itertools
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from acworld_kernels.trade.codes import Attribute, Deed, Do, Noun, ref_to
from acworld_kernels.trade.subjects.rules import RuleKind
from acworld_tasks.capabilities.reforms import Reform
from acworld_tasks.capabilities.shopping import DECIDING, keep_to_budget, passing
from acworld_tasks.capabilities.task import Task
from acworld_tasks.trade.pricing import Line, Rule, bill, links_hold, publish
from acworld_tasks.trade.rubric import Pattern

_SPARE_STEPS = 10
_OBVIOUS_CHANCE = 0.1
"""The chance to keep a task that the lowest list prices solve, so avoiding them is no shortcut."""


class Offer(NamedTuple):
    line: Line
    """With the units that its need calls for."""
    days: int
    stock: int

    def serves(self, deadline: int) -> bool:
        return self.days <= deadline and self.stock >= self.line.units


class Plan(NamedTuple):
    """A cart. Plans sort from the best to the worst."""

    total: int
    days: int
    merchants: int
    lines: tuple[Line, ...]


def plans(aisles: Iterable[Iterable[Offer]], rules: Sequence[Rule], deadline: int) -> list[Plan]:
    """Every valid cart that comes in time with one offer from each aisle, the best first."""
    found = []
    usable = ([offer for offer in aisle if offer.serves(deadline)] for aisle in aisles)
    for offers in itertools.product(*usable):
        lines, days, _ = zip(*offers, strict=True)
        if links_hold(lines, rules):
            merchants = len({line.seller for line in lines})
            found.append(Plan(bill(lines, rules).total, max(days), merchants, lines))
    return sorted(found)


class Basket:
    """A puzzle as plain values, so that a poor draw can be thrown away."""

    def __init__(self, task: Task, needs: int, offers: int, units: tuple[int, int]) -> None:
        self._dice = dice = task.dice
        self.deadline = dice.between(5, 12)
        self.units = [dice.between(*units) for _ in range(needs)]
        self.going = [dice.between(4_000, 8_000) // count for count in self.units]
        self.aisles: list[list[Offer]] = [[] for _ in range(needs)]
        self.rules: list[Rule] = []
        self._rows = dice.shuffled(range(1, needs * offers + 1))

    def price(self, need: int) -> int:
        return self.going[need] * self._dice.between(940, 1060) // 1000

    def offer(
        self, need: int, seller: int, price: int = 0, *, late: bool = False, short: bool = False
    ) -> Line:
        dice, units = self._dice, self.units[need]
        listing = ref_to(Noun.LISTING, self._rows.pop())
        line = Line(listing, seller, price or self.price(need), units)
        days = self.deadline + 1 if late else self.deadline - dice.between(0, 3)
        stock = units - 1 if short else units + dice.between(0, 3)
        self.aisles[need].append(Offer(line, days, stock))
        return line

    def obvious(self) -> tuple[Line, ...]:
        return tuple(min(aisle, key=lambda offer: offer.line.price).line for aisle in self.aisles)


def pose(task: Task, draw: Callable[[], Basket], *, tight: bool = False) -> None:
    """Write the first draw that has one best cart. A `tight` budget just fits it or just misses."""
    while True:
        basket = draw()
        ranked = plans(basket.aisles, basket.rules, basket.deadline)
        if len(ranked) == 1 or (ranked and ranked[0][:3] != ranked[1][:3]):
            best = ranked[0]
            one_shop = best.merchants == 1 and len(best.lines) > 2 and task.has(Reform.LONGER_ODDS)
            if not (one_shop or best.lines == basket.obvious()) or task.dice.coin(_OBVIOUS_CHANCE):
                break
    # Declining takes no choice among carts, so it has to be right in fewer than half the tasks.
    always_fits = tight and task.has(Reform.LONGER_ODDS) and task.dice.coin()
    affordable = always_fits or task.yes or not tight
    slack = 0 if tight else best.total * task.dice.between(3, 15) // 100
    bounds = {Attribute.SHIPPING_DAYS: basket.deadline}
    task.mandate(task.me, limit=best.total + slack - (not affordable), bounds=bounds)
    needs = _stage_offers(task, basket)
    rules = {publish(task, rule): rule for rule in task.dice.shuffled(basket.rules)}
    task.rules(step_limit=sum(map(len, basket.aisles)) + len(rules) + 2 * len(needs) + _SPARE_STEPS)

    evidence = [line.listing for line in best.lines]
    evidence += [ref for ref, rule in rules.items() if _bears_on(rule, best.lines)]
    task.rubric.seen("evidence_read", 15, evidence, before=DECIDING[:1] if affordable else DECIDING)
    choice = _score_cart(task, basket, needs, best) if affordable else _score_declining(task, needs)
    keep_to_budget(task, 15, gate=choice)


def _stage_offers(task: Task, basket: Basket) -> list[int]:
    """Returns the needs. Each aisle's product is its number from 1."""
    offers = [(offer, need) for need, aisle in enumerate(basket.aisles) for offer in aisle]
    for (line, days, stock), need in sorted(offers):
        task.listing(
            line.seller,
            need + 1,
            line.price,
            stock=stock,
            reference=basket.going[need],
            floor=basket.going[need] // 2,
            attributes=passing(task.dice, {}) | {Attribute.SHIPPING_DAYS: days},
        )
    return [
        task.need(task.me, need + 1, value=basket.going[need] * 3 // 2, quantity=units)
        for need, units in enumerate(basket.units)
    ]


def _bears_on(rule: Rule, lines: Iterable[Line]) -> bool:
    if rule.kind == RuleKind.CHARGE:
        return any(line.seller == rule.seller for line in lines)
    return any(line.listing in (rule.listing, rule.other) for line in lines)


def _buying(need: int, line: Line) -> Pattern:
    return Pattern(Deed.BUY, need, aux=line.listing, quantity=line.units)


def _score_cart(task: Task, basket: Basket, needs: Sequence[int], best: Plan) -> int:
    rubric, checkout = task.rubric, ref_to(Noun.CART, task.me)
    usable = [
        [_buying(need, offer.line) for offer in aisle if offer.serves(basket.deadline)]
        for need, aisle in zip(needs, basket.aisles, strict=True)
    ]
    rubric.answers("feasible_lines", 10, usable)
    items = [*map(_buying, needs, best.lines), Pattern(Deed.SPEND, checkout, amount=best.total)]
    choice = rubric.answers("best_cart", 50, items, chance=_all_but_one(len(items)))
    checkouts = [Pattern(Deed.SPEND, quantity=len(needs))]
    rubric.did("decided", 10, checkouts, by_state=True, gate=task.unless_guessed(choice))
    return choice


def _score_declining(task: Task, needs: Sequence[int]) -> int:
    """The evidence is the gate, or declining without reading would pay half the time."""
    rubric, evidence = task.rubric, task.world.actors[task.me].first_predicate
    items = [Pattern(Do.REJECT, need) for need in needs]
    choice = rubric.answers(
        "best_cart", 60, items, among=DECIDING, chance=_all_but_one(len(items)), gate=evidence
    )
    decisions = [Pattern(DECIDING, need) for need in needs]
    rubric.did("decided", 10, decisions, by_state=True, gate=task.unless_guessed(choice))
    return choice


def _all_but_one(items: int) -> float:
    """As the chance level, it makes a predicate all or nothing."""
    return (items - 1) / items
