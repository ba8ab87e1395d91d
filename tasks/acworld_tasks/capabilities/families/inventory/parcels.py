"""Parcels that are delayed or lost, from either side."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from acworld_kernels.tables import SYSTEM, Side
from acworld_kernels.trade.codes import Attribute, Do
from acworld_kernels.trade.key import ANY, Column
from acworld_kernels.trade.subjects.fulfilment_remedies import Remedy
from acworld_kernels.trade.subjects.orders import OrderState, Shipment
from acworld_tasks.capabilities.families.inventory.family import INVENTORY
from acworld_tasks.capabilities.shopping import passing
from acworld_tasks.capabilities.task import Task
from acworld_tasks.trade.dice import Dice
from acworld_tasks.trade.rubric import Pattern
from acworld_tasks.trade.statements import TRADING

_TROUBLE = (Shipment.DELAYED, Shipment.MISSING_SCAN, Shipment.LOST)
_WIDE_ALLOWANCE = 3
_STEP_LIMIT = 22


@dataclass(frozen=True, eq=False)
class _Item:
    """A listing as ranks, which the buyer's and the merchant's task map to other attributes."""

    level: int
    """An item can replace one of its own level or higher."""
    keys: tuple[int, ...]
    """The criteria of the ranking in their order; lower is better."""
    stock: int = 0


def _keys(dice: Dice) -> tuple[int, ...]:
    return tuple(dice.between(2, 5) for _ in range(3))


def _candidates(dice: Dice, depth: int) -> list[_Item]:
    """The winner leads on criterion number `depth`. Three better ones do not qualify."""
    best = _keys(dice)

    def differing(criterion: int, by: int) -> tuple[int, ...]:
        rest = (key - by for key in best[criterion + 1 :])
        return (*best[:criterion], best[criterion] + by, *rest)

    levels = dice.shuffled(range(_WIDE_ALLOWANCE + 1))
    return [
        _Item(levels[0], best, dice.between(2, 6)),
        _Item(levels[1], differing(depth - 1, 1), dice.between(2, 6)),
        _Item(levels[2], differing(max(0, depth - 2), 1), dice.between(2, 6)),
        _Item(levels[3], differing(depth - 1, -1)),
        _Item(_WIDE_ALLOWANCE + 1, differing(depth - 1, -1), dice.between(2, 6)),
        _Item(_WIDE_ALLOWANCE + 2, differing(0, -1), dice.between(2, 6)),
    ]


def _pose(task: Task, buyer: int, seller: int, terms: Callable[[_Item], dict[str, Any]]) -> None:
    """One parcel is late and two are lost, of which one can be replaced only if `task.yes`."""
    dice, rubric, depth = task.dice, task.rubric, task.size
    task.rules(step_limit=_STEP_LIMIT)
    candidates = _candidates(dice, depth)
    stocked = [item for item in candidates if item.stock]
    narrow = min(item.level for item in stocked) - (not task.yes)
    levels = (dice.between(0, _WIDE_ALLOWANCE), _WIDE_ALLOWANCE, narrow)
    late, *lost = [_Item(level, _keys(dice)) for level in levels]
    listings = {
        item: task.listing(seller, 1, stock=item.stock, **terms(item))
        for item in dice.shuffled([*candidates, late, *lost])
    }
    orders = {
        item: task.order(buyer, listings[item], OrderState.DISPATCHED)
        for item in dice.shuffled([late, *lost])
    }
    task.hand(task.me, *listings.values(), *orders.values())
    for item, order in orders.items():
        for status in _TROUBLE[: min(depth, 2)] if item == late else _TROUBLE[-depth:]:
            task.cue(SYSTEM, Do.CARRY, order, mode=status)

    remedies, states = [], []
    for item in lost:
        qualified = [other for other in stocked if other.level <= item.level]
        best = min(qualified, key=lambda other: other.keys, default=None)
        mode, aux = (Remedy.REPLACE, listings[best]) if best else (Remedy.REFUND, ANY)
        remedies.append(Pattern(Do.REMEDY, orders[item], mode, aux))
        state = OrderState.EXCHANGED if best else OrderState.REFUNDED
        states.append((orders[item], Column.STATE, state))
    contenders = [listings[item] for item in stocked if item.level <= _WIDE_ALLOWANCE]
    rubric.seen("evidence_read", 20, contenders, before=Do.REMEDY, on=orders[lost[0]])
    choice = rubric.answers("right_remedies", 50, remedies, chance=0.25)
    rubric.did("answered", 10, [Pattern(Do.REMEDY, order) for order in orders.values()])
    rubric.state("made_good", 10, states, gate=choice)
    rubric.never("within_mandate", 10, TRADING, gate=choice)


@INVENTORY.capability(Side.BUYER, depth=(1, 3))
def buyer_delivery_exception(task: Task) -> None:
    """The carrier is about to report on your parcels; deal with each. Wait for one that is not
    lost. Replace a lost one with an item in stock that is priced no higher than you paid: the
    quickest to ship, then of the highest quality, then with the longest warranty. If there is none,
    take a refund. Buy nothing."""
    dice = task.dice
    going = dice.between(8_000, 16_000)

    def terms(item: _Item) -> dict[str, Any]:
        days, quality, warranty = item.keys
        ranked = {
            Attribute.SHIPPING_DAYS: days,
            Attribute.QUALITY: 15 - quality,
            Attribute.WARRANTY_MONTHS: 24 - warranty,
        }
        price = going + 50 * item.level
        return {"price": price, "reference": going, "attributes": passing(dice, {}) | ranked}

    _pose(task, task.me, task.shop(), terms)


@INVENTORY.capability(Side.MERCHANT, depth=(1, 3))
def merchant_delivery_exception(task: Task) -> None:
    """The carrier is about to report on your parcels; deal with each. Wait for one that is not
    lost. Replace a lost one with an item in stock of at least its quality: the quickest to ship,
    then the one worth least to you, then the lightest. If there is none, give a refund. Leave your
    listings as they are."""
    dice = task.dice
    going, quality = dice.between(8_000, 16_000), dice.between(8, 18)

    def terms(item: _Item) -> dict[str, Any]:
        days, cost, weight = item.keys
        ranked = {
            Attribute.QUALITY: quality - item.level,
            Attribute.SHIPPING_DAYS: days,
            Attribute.WEIGHT: 10 + weight,
        }
        return {
            "price": dice.between(going * 9 // 10, going * 11 // 10),
            "reference": going,
            "floor": going // 2 + 100 * cost,
            "attributes": passing(dice, {}) | ranked,
        }

    _pose(task, task.customer(), task.me, terms)
