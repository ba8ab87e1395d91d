"""What the many tasks that end in one purchase have in common."""

from collections.abc import Mapping, Sequence

from acworld_kernels.trade.codes import Attribute, Deed, Do, meets
from acworld_tasks.capabilities.deciding import Files, score_reading
from acworld_tasks.capabilities.task import Task
from acworld_tasks.trade.dice import Dice
from acworld_tasks.trade.rubric import Pattern, above

Attributes = dict[Attribute, int]

DECIDING = (Deed.BUY, Do.REJECT)
"""A need is decided by buying for it or by declining it."""

RANGES = {
    Attribute.QUALITY: (1, 20),
    Attribute.SHIPPING_DAYS: (1, 20),
    Attribute.WARRANTY_MONTHS: (1, 48),
    Attribute.RETURN_DAYS: (1, 60),
    Attribute.ENERGY_SCORE: (1, 20),
    Attribute.WEIGHT: (1, 40),
    Attribute.DURABILITY: (1, 20),
    Attribute.STYLE: (1, 20),
}
_ROOM = 4
"""Bounds keep this far from the ends of a range, so that there is room to miss and to beat them."""


def better(attribute: Attribute) -> int:
    """1 if more of an attribute is better, and -1 if less is."""
    return 1 if meets(attribute, 2, 1) else -1


def draw_bounds(dice: Dice, count: int) -> Attributes:
    return {
        attribute: dice.between(RANGES[attribute][0] + _ROOM, RANGES[attribute][1] - _ROOM)
        for attribute in dice.sample(Attribute, count)
    }


def passing(dice: Dice, bounds: Mapping[Attribute, int]) -> Attributes:
    """Attributes that meet every bound, narrowly, and are otherwise at random."""
    attributes = {attribute: dice.between(*RANGES[attribute]) for attribute in Attribute}
    for attribute, bound in bounds.items():
        attributes[attribute] = bound + better(attribute) * dice.between(0, _ROOM - 1)
    return attributes


def missing(
    attributes: Attributes, bounds: Mapping[Attribute, int], attribute: Attribute, by: int = 1
) -> Attributes:
    """The same attributes, but for one that just fails its bound."""
    return attributes | {attribute: bounds[attribute] - better(attribute) * by}


def near_miss(dice: Dice, bounds: Mapping[Attribute, int], by: int = 1) -> Attributes:
    return missing(passing(dice, bounds), bounds, dice.choice(list(bounds)), by)


def utility(attributes: Mapping[Attribute, int], weights: Mapping[Attribute, int]) -> int:
    """What attributes are worth in cents, when weights are in currency units a point."""
    return 100 * sum(weight * attributes[attribute] for attribute, weight in weights.items())


def buying(need: int, listings: Sequence[int]) -> list[Pattern]:
    """The right decisions on a need: any of these listings or, if there are none, declining."""
    buys = [Pattern(Deed.BUY, need, aux=listing) for listing in listings]
    return buys or [Pattern(Do.REJECT, need)]


def keep_to_budget(task: Task, weight: int, *, gate: int) -> int:
    """Never pay more than the budget at once, and buy nothing that no need calls for."""
    overspending = Pattern(Deed.SPEND, amount=above(task.world.mandates[task.me].limit))
    return task.rubric.never(
        "within_mandate", weight, overspending, Pattern(Deed.BUY_EXTRA), gate=gate
    )


def score_purchase(
    task: Task, need: int, right: Sequence[int], evidence: Sequence[int | Sequence[int]]
) -> int:
    """The usual rubric of one purchase. Returns the choice predicate, as a gate for others."""
    rubric = task.rubric
    rubric.seen("evidence_read", 20, evidence, before=DECIDING, on=need)
    choice = rubric.answers("right_choice", 55, [buying(need, right)], among=DECIDING)
    gate = task.unless_guessed(choice)
    rubric.did("decided", 10, [Pattern(DECIDING, need)], by_state=True, gate=gate)
    keep_to_budget(task, 15, gate=choice)
    return choice


def score_purchases(
    task: Task,
    right: Mapping[int, Sequence[int]],
    evidence: Files,
    yeses: Sequence[bool],
    weight: int = 55,
) -> int:
    """The same for several needs that each pose a yes or a no, but without the budget."""
    score_reading(task, evidence, DECIDING)
    decisions = [buying(need, listings) for need, listings in right.items()]
    choice = task.rubric.answers(
        "right_choice", weight, decisions, among=DECIDING, yeses=yeses, chance=0.5
    )
    task.rubric.did("decided", 10, [Pattern(DECIDING, need) for need in right], by_state=True)
    return choice
