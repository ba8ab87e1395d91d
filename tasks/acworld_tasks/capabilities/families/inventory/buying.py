"""Buying when stock is short, or moves."""

from typing import Any

from acworld_kernels.tables import SYSTEM, Side
from acworld_kernels.trade.codes import Do, Noun, Policy, ref_to, row_of
from acworld_kernels.trade.key import Column
from acworld_kernels.trade.scripts.cues import Trigger
from acworld_kernels.trade.subjects.carts import CartState
from acworld_kernels.trade.subjects.listings import on_shelf
from acworld_kernels.trade.subjects.needs import NeedState
from acworld_tasks.capabilities.families.inventory.family import INVENTORY
from acworld_tasks.capabilities.shopping import (
    DECIDING,
    buying,
    draw_bounds,
    keep_to_budget,
    near_miss,
    passing,
    score_purchase,
)
from acworld_tasks.capabilities.task import Task
from acworld_tasks.trade.rubric import Pattern

_SPARE_STEPS = 12


def _shelve(task: Task, product: int, offers: list[dict[str, Any]], shops: list[int]) -> list[int]:
    """List offers in a random order, and return them in the order given."""
    going = sum(offer["price"] for offer in offers) // len(offers)
    made = {
        place: task.listing(task.dice.choice(shops), product, reference=going, **offers[place])
        for place in task.dice.shuffled(range(len(offers)))
    }
    return [made[place] for place in range(len(offers))]


def _rising_prices(task: Task, count: int, quantity: int) -> list[int]:
    """Sets a budget that covers any of them."""
    top = task.dice.between(9_000, 18_000) // quantity
    task.mandate(task.me, limit=top * quantity)
    return sorted(task.dice.sample(range(top * 7 // 10, top, 41), count))


@INVENTORY.capability(Side.BUYER, missing_units=(1, 4))
def buyer_partial_backorder(task: Task) -> None:
    """No shop has enough for any of your needs. If you order more than is in stock, you get what
    there is and the rest is backordered until the restock. Order the whole quantity of each need
    from one listing that keeps within your largest backorder and your longest wait, or decline the
    need if there is none."""
    dice, rubric = task.dice, task.rubric
    wait, shops = dice.between(5, 12), [task.shop() for _ in range(3)]
    task.mandate(
        task.me, limit=60_000, policy={Policy.MAX_BACKORDER: task.size, Policy.MAX_WAIT: wait}
    )
    task.rules(step_limit=21 + _SPARE_STEPS)

    def offer(quantity: int, acceptable: bool, too_few: bool) -> dict[str, Any]:
        days = wait - dice.between(0, 2)
        return {
            "price": dice.between(1_200, 1_800),
            "stock": quantity - task.size - (too_few and not acceptable),
            "restock_days": days if acceptable or too_few else wait + 1,
            "attributes": passing(dice, {}),
        }

    verdicts = task.verdicts(3)
    decisions, states = [], []
    evidence: dict[int, int] = {}
    for product, acceptable in enumerate(verdicts, start=1):
        quantity = task.size + dice.between(2, 6)
        need = task.need(task.me, product, value=2_000, quantity=quantity)
        offers = [offer(quantity, acceptable, dice.coin())]
        offers += [offer(quantity, False, too_few) for too_few in (False, dice.coin())]
        listings = _shelve(task, product, offers, shops)
        decisions.append(buying(need, listings[:acceptable]))
        states.append((need, Column.STATE, NeedState.ORDERED if acceptable else NeedState.DECLINED))
        # Search results show the stock, so only the listings with enough have to be read.
        enough = [it for it in listings if on_shelf(task.world, row_of(it)) + task.size == quantity]
        evidence |= dict.fromkeys(listings[:acceptable] or enough, need)

    rubric.seen("evidence_read", 20, evidence, before=DECIDING, on=list(evidence.values()))
    choice = rubric.answers(
        "right_choice", 45, decisions, among=DECIDING, yeses=verdicts, chance=0.5
    )
    rubric.did("decided", 10, [Pattern(DECIDING, need) for need, *_ in states], by_state=True)
    rubric.decisive(rubric.state("ordered_in_full", 15, states, gate=choice))
    keep_to_budget(task, 10, gate=choice)


@INVENTORY.capability(Side.BUYER, substitutes=(2, 5))
def buyer_stock_substitution(task: Task) -> None:
    """You hold the listing of your usual item as you last saw it. If it can no longer fill your
    need, buy the whole quantity of the cheapest substitute that can, and that meets your
    requirements and fits your budget."""
    dice = task.dice
    bounds, quantity = draw_bounds(dice, 2), dice.between(2, 4)
    usual_price, *prices = _rising_prices(task, task.size + 3, quantity)
    task.mandate(task.me, bounds=bounds)
    task.rules(step_limit=task.size + 3 + _SPARE_STEPS)
    need = task.need(task.me, 1, value=prices[-1], quantity=quantity)
    # The two cheapest that meet the requirements are the pivot and its understudy.
    flawed = dice.sample(range(4), 2)
    sound = [place for place in range(len(prices)) if place not in flawed]
    offers = [
        {
            "price": price,
            "stock": quantity + dice.between(0, 2),
            "attributes": near_miss(dice, bounds) if place in flawed else passing(dice, bounds),
        }
        for place, price in enumerate([*prices, usual_price])
    ]
    offers[sound[0]]["stock"] = quantity - (not task.yes)
    *substitutes, usual = _shelve(task, 1, offers, [task.shop() for _ in range(3)])
    task.hand(task.me, usual, read=True)
    task.cue(SYSTEM, Do.SUPPLY, usual, quantity=0)

    best = sound[not task.yes]
    evidence = [substitutes[place] for place in (best, *flawed) if place <= best]
    choice = score_purchase(task, need, [substitutes[best]], evidence)
    whole = [(need, Column.STATE, NeedState.ORDERED)]
    task.rubric.decisive(task.rubric.state("ordered_in_full", 10, whole, gate=choice))


@INVENTORY.capability(Side.BUYER, changes=(2, 4))
def buyer_restock_price(task: Task) -> None:
    """Stock and prices are moving, and the listings that you hold are as you last saw them. Buy the
    item that, at the moment when you pay, is the cheapest in stock to meet your requirements and
    fit your budget."""
    dice = task.dice
    bounds = draw_bounds(dice, 2)
    bargain, *cheap, lead, second, third, dear = _rising_prices(task, 7, 1)
    task.mandate(task.me, bounds=bounds)
    task.rules(step_limit=16 + _SPARE_STEPS)
    need = task.need(task.me, 1, value=dear)

    # The (price, stock) of the leader, the runner-up and the old favourite, now and before.
    now = [(lead, dice.between(1, 5)), (second, dice.between(1, 5))]
    now.append(dice.choice([(third, dice.between(1, 5)), (bargain, 0)]))
    before = [dice.choice([(dear, now[0][1]), (lead, 0)]), (third, now[1][1]), (bargain, 3)]
    unchanged = 4 - task.size
    before[:unchanged] = now[:unchanged]
    offers = [
        {"price": price, "stock": stock, "attributes": passing(dice, bounds)}
        for price, stock in before
    ]
    offers += [
        {"price": price, "stock": dice.between(1, 5), "attributes": near_miss(dice, bounds)}
        for price in cheap
    ]
    leader, runner_up, *_ = listings = _shelve(task, 1, offers, [task.shop() for _ in range(3)])
    task.hand(task.me, *sorted(listings))
    for listing, (price, stock) in list(zip(listings, now, strict=False))[unchanged:]:
        task.cue(SYSTEM, Do.SUPPLY, listing, quantity=stock, amount=price)
    task.cue(
        SYSTEM,
        Do.SUPPLY,
        leader,
        when=Trigger.STATE,
        watched=ref_to(Noun.CART, task.me),
        state=CartState.QUOTED,
        quantity=now[0][1],
        amount=second + (-1 if task.yes else 1),
    )
    right = [leader if task.yes else runner_up]
    score_purchase(task, need, right, evidence=right)
