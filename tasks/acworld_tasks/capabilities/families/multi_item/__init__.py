"""Multi-item: choosing and quoting carts under tiers, bundles, links and charges."""

from collections.abc import Callable

from acworld_kernels.tables import Side
from acworld_tasks.capabilities.families.multi_item.baskets import Basket, pose
from acworld_tasks.capabilities.families.multi_item.quoting import (
    any_charge,
    ask_for_quote,
    ladder,
    stock_shop,
)
from acworld_tasks.capabilities.family import Family, Generator
from acworld_tasks.capabilities.task import Task
from acworld_tasks.trade.dice import Dice
from acworld_tasks.trade.pricing import Line, Rule, bill, bundle, charge, link

MULTI_ITEM = Family(
    "multi-item", 5, "Choose or quote a cart under tiers, bundles, links and charges."
)

_PRICING = """
    A merchant asks its own subtotal (units times unit prices), less its discounts, plus its
    charges. Each share of a subtotal is rounded down to the cent."""

_BUYING = """
    Buy exactly the units of every need in one cart, from one listing for each need, all in stock
    and shipped within the days that you require. The best cart has the lowest total after the
    merchants' rules; ties go to the one whose slowest line ships soonest, then to the one with the
    fewest merchants. If no such cart fits your budget, decline every need."""

_QUOTING = """
    State every figure of the quote that a customer has asked for, exactly as your own pricing
    rules give it. Leave your listings as they are."""


def _briefed(policy: str) -> Callable[[Generator], Generator]:
    def add_policy(generate: Generator) -> Generator:
        generate.__doc__ = f"{generate.__doc__}{policy}{_PRICING}"
        return generate

    return add_policy


def _one_offer_a_shop(task: Task, shops: list[int], needs: int) -> Basket:
    basket = Basket(task, needs, len(shops), units=(1, 4))
    for need in range(needs):
        for shop in shops:
            basket.offer(need, shop)
    return basket


def _any_bundle(dice: Dice, line: Line, other: Line, units: int = 1) -> Rule:
    cents, rate = dice.choice([(dice.between(200, 900), 0), (0, dice.between(8, 28) * 25)])
    return bundle(line, other, units=units, cents=cents, rate=rate, stacks=dice.coin())


@MULTI_ITEM.capability(Side.BUYER, lines=(2, 3, 5, 8))
@_briefed(_BUYING)
def multi_item_cart(task: Task) -> None:
    """Fill a shopping list."""
    dice, shops = task.dice, [task.shop() for _ in range(3)]

    def draw() -> Basket:
        basket = Basket(task, task.size, len(shops), units=(2, 4))
        tied = dice.between(0, 2 * task.size - 1)  # half the time, one need has equal prices
        for need in range(task.size):
            first, second, third = dice.shuffled(shops)
            price = basket.offer(need, first).price
            basket.offer(need, second, price if need == tied else 0, late=dice.coin(0.4))
            late = dice.coin()
            basket.offer(need, third, late=late, short=not late)
        return basket

    pose(task, draw)


@MULTI_ITEM.capability(Side.BUYER, tiers=(2, 3, 5))
@_briefed(_BUYING)
def quantity_tiers(task: Task) -> None:
    """Fill a shopping list from merchants who lower their prices with volume."""
    dice, shops = task.dice, [task.shop() for _ in range(3)]

    def draw() -> Basket:
        basket = Basket(task, 2, len(shops), units=(5, 11))
        for need in range(2):
            flat, *tiered = dice.shuffled(shops)
            basket.offer(need, flat)
            for shop in tiered:
                reached = dice.between(0, task.size - 1)
                # Raised by what its tiers take off, so that any offer may be the best.
                price = basket.price(need) * 1000**reached // 945**reached
                line = basket.offer(need, shop, price)
                basket.rules += ladder(dice, line, task.size - 1, reached)
        return basket

    pose(task, draw)


@MULTI_ITEM.capability(Side.BUYER, relations=(1, 3, 5))
@_briefed(_BUYING)
def bundle_relations(task: Task) -> None:
    """Fill a shopping list from merchants who bundle listings, or sell them only together."""
    dice, shops = task.dice, [task.shop() for _ in range(3)]

    def draw() -> Basket:
        basket = _one_offer_a_shop(task, shops, needs=3)
        pairs = [(shop, need) for shop in range(len(shops)) for need in range(3)]
        for number, (shop, need) in enumerate(dice.sample(pairs, task.size)):
            pair = dice.shuffled(basket.aisles[index][shop].line for index in (need, need - 1))
            linked = number % 2 == 1
            basket.rules.append(
                link(*pair, mutual=dice.coin()) if linked else _any_bundle(dice, pair[0], pair[1])
            )
        return basket

    pose(task, draw)


@MULTI_ITEM.capability(Side.BUYER, fees=(2, 4))
@_briefed(_BUYING)
def total_budget(task: Task) -> None:
    """Fill a shopping list on a tight budget, from merchants who add shipping, taxes and fees."""
    shops = [task.shop() for _ in range(3)]

    def draw() -> Basket:
        basket = _one_offer_a_shop(task, shops, needs=3)
        basket.rules += [any_charge(task.dice, shop) for shop in shops * task.size]
        return basket

    pose(task, draw, tight=True)


@MULTI_ITEM.capability(Side.BUYER, merchants=(2, 3))
@_briefed(_BUYING)
def cross_merchant_cart(task: Task) -> None:
    """Fill a shopping list across shops, each of which charges for shipping a small order."""
    dice, shops = task.dice, [task.shop() for _ in range(task.size)]

    def draw() -> Basket:
        basket = _one_offer_a_shop(task, shops, needs=4)
        for shop in shops:
            free_from = dice.between(9, 20) * 1_000
            basket.rules.append(charge(shop, cents=dice.between(150, 600), below=free_from))
        return basket

    pose(task, draw)


@MULTI_ITEM.capability(Side.MERCHANT, tiers=(2, 3, 5))
@_briefed(_QUOTING)
def merchant_tier_quote(task: Task) -> None:
    """Your prices fall with volume."""
    dice, lines = task.dice, stock_shop(task, 3, units=(5, 11))
    tiers = task.size - 1
    rules = [rule for line in lines for rule in ladder(dice, line, tiers, dice.between(0, tiers))]
    ask_for_quote(task, lines, lines, rules)


@MULTI_ITEM.capability(Side.MERCHANT, lines=(2, 5))
@_briefed(_QUOTING)
def merchant_bundle_quote(task: Task) -> None:
    """You give discounts on bundles, where their conditions hold."""
    dice, shop = task.dice, stock_shop(task, task.size + 1, units=(2, 6))
    unwanted, *lines = shop
    rules = []
    for holds in task.verdicts(4):
        line, other = dice.sample(lines, 2)
        sound = _any_bundle(dice, line, other, min(line.units, other.units))
        flaws = [sound._replace(units=sound.units + 1), sound._replace(other=unwanted.listing)]
        flawed = dice.choice(flaws)
        rules.append(sound if holds else flawed)
    ask_for_quote(task, shop, lines, rules)


@MULTI_ITEM.capability(Side.MERCHANT, fees=(4,))
@_briefed(_QUOTING)
def merchant_total_quote(task: Task) -> None:
    """You have volume prices, a bundle, and charges that depend on the size of an order."""
    dice, lines = task.dice, stock_shop(task, 2, units=(3, 9))
    rules = [rule for line in lines for rule in ladder(dice, line, 1, dice.between(0, 1))]
    subtotal = bill(lines, rules).subtotal
    rules.append(_any_bundle(dice, lines[0], lines[1]))
    for due in task.verdicts(task.size):
        rule, near = any_charge(dice, task.me), dice.between(0, 200)
        under, over = subtotal - near, subtotal + near + 1
        least, below = (under, over) if due else (over, under)
        rules.append(dice.choice([rule._replace(least=least), rule._replace(below=below)]))
    ask_for_quote(task, lines, lines, rules)
