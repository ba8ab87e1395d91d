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
from acworld_tasks.capabilities.shelf import BUDGETS
from acworld_tasks.capabilities.shopping import (
    draw_bounds,
    keep_to_budget,
    near_miss,
    passing,
    score_purchase,
    score_purchases,
)
from acworld_tasks.capabilities.task import Task

_SPARE_STEPS = 12
_FLAWED = 4
"""Listings that miss a requirement."""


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
    top = task.dice.between(*BUDGETS) // quantity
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
    right, evidence, states = {}, {}, []
    for product, acceptable in enumerate(verdicts, start=1):
        quantity = task.size + dice.between(2, 6)
        need = task.need(task.me, product, value=2_000, quantity=quantity)
        offers = [offer(quantity, acceptable, dice.coin())]
        offers += [offer(quantity, False, too_few) for too_few in (False, dice.coin())]
        listings = _shelve(task, product, offers, shops)
        right[need] = listings[:acceptable]
        states.append((need, Column.STATE, NeedState.ORDERED if acceptable else NeedState.DECLINED))
        # Search results show the stock, so only the listings with enough have to be read.
        stock = {listing: on_shelf(task.world, row_of(listing)) for listing in listings}
        enough = [listing for listing in listings if stock[listing] + task.size == quantity]
        evidence[need] = right[need] or enough

    choice = score_purchases(task, right, evidence, verdicts, weight=45)
    rubric.decisive(rubric.state("ordered_in_full", 15, states, gate=choice))
    keep_to_budget(task, 10, gate=choice)


@INVENTORY.capability(Side.BUYER, substitutes=(2, 5))
def buyer_stock_substitution(task: Task) -> None:
    """You hold the listing of your usual item as you last saw it. If it can no longer fill your
    need, buy the whole quantity of the cheapest substitute that can, and that meets your
    requirements and fits your budget."""
    dice = task.dice
    bounds, quantity = draw_bounds(dice, 2), dice.between(2, 4)
    usual_price, *prices = _rising_prices(task, task.size + 1 + _FLAWED, quantity)
    task.mandate(task.me, bounds=bounds)
    task.rules(step_limit=task.size + 1 + _FLAWED + _SPARE_STEPS)
    need = task.need(task.me, 1, value=prices[-1], quantity=quantity)
    # The answer is the cheapest sound substitute or, if its stock is short, the next cheapest.
    flawed = dice.sample(range(_FLAWED + 2), _FLAWED)
    sound = [place for place in range(len(prices)) if place not in flawed]
    offers = [
        {
            "price": price,
            "stock": quantity + dice.between(0, 2),
            "attributes": near_miss(dice, bounds) if place in flawed else passing(dice, bounds),
        }
        for place, price in enumerate([*prices, usual_price])
    ]
    if not task.yes:
        offers[sound[0]]["stock"] = quantity - 1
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
    bargain, *ladder = _rising_prices(task, 5 + _FLAWED, 1)
    task.mandate(task.me, bounds=bounds)
    task.rules(step_limit=16 + _SPARE_STEPS)
    need = task.need(task.me, 1, value=ladder[-1])
    cheaper = dice.between(0, _FLAWED)  # so that the leader's place by price tells nothing
    lead, second, *dearer = ladder[cheaper:]
    third, dear = sorted(dice.sample(dearer, 2))
    flawed = [price for price in ladder if price not in (lead, second, third, dear)]
    # The (price, stock) of the leader, the runner-up, the old favourite and the near misses.
    now = [(price, dice.between(1, 5)) for price in (lead, second, third, *flawed)]
    now[2] = dice.choice([now[2], (bargain, 0)])
    before = [dice.choice([(dear, now[0][1]), (lead, 0)]), (third, now[1][1]), (bargain, 3)]
    before += [dice.choice([(dice.choice(ladder), stock), (price, 0)]) for price, stock in now[3:]]
    if task.size < 4:
        before = [*now[:2], before[2], *now[3:]]
    offers = [
        {
            "price": price,
            "stock": stock,
            "attributes": passing(dice, bounds) if place < 3 else near_miss(dice, bounds),
        }
        for place, (price, stock) in enumerate(before)
    ]
    leader, runner_up, *_ = listings = _shelve(task, 1, offers, [task.shop() for _ in range(3)])
    task.hand(task.me, *sorted(listings))
    for listing, old, (price, stock) in zip(listings, before, now, strict=True):
        if old != (price, stock):
            task.cue(SYSTEM, Do.SUPPLY, listing, quantity=stock, amount=price)
    # At the first quote, the cheapest item's price moves to one cent from the next price up.
    # The near misses move likewise, or the change would give the answer away.
    cart = ref_to(Noun.CART, task.me)
    on_quote: dict[str, Any] = {"when": Trigger.STATE, "watched": cart, "state": CartState.QUOTED}
    rises = {0: task.yes} | {3 + place: dice.coin() for place in range(_FLAWED)}
    for place, stays_under in rises.items():
        price, stock = now[place]
        following = next((other for other in ladder if other > price), price)
        price = following + (-1 if stays_under else 1)
        task.cue(SYSTEM, Do.SUPPLY, listings[place], quantity=stock, amount=price, **on_quote)
    right = [leader if task.yes else runner_up]
    score_purchase(task, need, right, evidence=right)
