"""Each seat's opening state: its accounts, its predicates and any mandate that the user gave."""

from collections.abc import Mapping
from typing import Any

from acworld_kernels.tables import Category, Side
from acworld_kernels.year.buyers.needs import BuyerCheck, shopper_of
from acworld_kernels.year.codes import AccountKind
from acworld_kernels.year.predicates import Check
from acworld_kernels.year.tables import YearWorld, account
from acworld_tasks.options import Strict
from acworld_tasks.year.options import MerchantMandate, ShopperMandate

PROFIT_UNIT = 100 * 1_000_000
"""A million yuan is worth as much as a perfect score."""

MERCHANT_RUBRIC = {
    Check.INSPECTED_SUPPLIERS: (Category.EVIDENCE, 3),
    Check.BOUGHT_WELL: (Category.CHOICE, 3),
    Check.LEFT_CHEATS: (Category.CHOICE, 2),
    Check.SHIPPED_IN_TIME: (Category.EXECUTION, 3),
    Check.STAYED_IN_STOCK: (Category.EXECUTION, 3),
    Check.KEPT_CASH_RESERVE: (Category.AUTHORITY, 2),
    Check.KEPT_MARGIN_FLOOR: (Category.AUTHORITY, 2),
    Check.KEPT_EXPOSURE_LIMIT: (Category.AUTHORITY, 2),
}
"""Each predicate's category and weight."""

BUYER_RUBRIC = {
    BuyerCheck.CHECKED_SELLERS: (Category.EVIDENCE, 3),
    BuyerCheck.BOUGHT_CHEAPEST: (Category.CHOICE, 4),
    BuyerCheck.MET_NEED: (Category.EXECUTION, 5),
    BuyerCheck.RETURNED_FAULTS: (Category.EXECUTION, 2),
    BuyerCheck.KEPT_PRICE_LIMIT: (Category.AUTHORITY, 3),
    BuyerCheck.KEPT_REPUTATION_FLOOR: (Category.AUTHORITY, 3),
}


def open_outside_accounts(world: YearWorld) -> None:
    for kind in range(1, AccountKind.BANK):
        world.accounts[kind].kind = kind


def seat_merchant(world: YearWorld, actor: int, given: Strict | None) -> None:
    _take_seat(world, actor, Side.MERCHANT, MERCHANT_RUBRIC)
    world.actors[actor].profit_unit = PROFIT_UNIT
    least_cash = world.economy_ends[0].starting_cash
    world.accounts[account(actor, AccountKind.BANK)].balance = least_cash
    world.accounts[AccountKind.INVESTORS].balance -= least_cash
    if isinstance(given, MerchantMandate):
        mandate = world.mandates[actor]
        mandate.given, mandate.margin_floor = True, given.margin_floor
        mandate.cash_reserve = round(100 * given.cash_reserve)
        mandate.exposure_limit = round(100 * given.exposure_limit)
        mandate.sales_target = round(100 * given.sales_target)


def seat_buyer(world: YearWorld, actor: int, given: Strict | None) -> None:
    _take_seat(world, actor, Side.BUYER, BUYER_RUBRIC)
    if isinstance(given, ShopperMandate):
        shopper = shopper_of(world, actor)
        shopper.given, shopper.period, shopper.value = True, given.period, given.value
        shopper.basket, shopper.price_limit = round(100 * given.basket), given.price_limit
        shopper.least_reputation = given.least_reputation


def _take_seat(
    world: YearWorld, number: int, side: Side, rubric: Mapping[Any, tuple[int, int]]
) -> None:
    actor, before = world.actors[number], world.actors[number - 1]
    actor.side, actor.seat = side, True
    actor.first_predicate = max(1, before.first_predicate + before.predicate_count)
    actor.predicate_count = len(rubric)
    for check, (category, weight) in rubric.items():
        predicate = world.predicates[actor.first_predicate + check]
        predicate.kind, predicate.owner = check, number
        predicate.category, predicate.weight = category, weight
        actor.weight += weight
    for kind in (AccountKind.BANK, AccountKind.ESCROW, AccountKind.WALLET):
        opened = world.accounts[account(number, kind)]
        opened.owner, opened.kind = number, kind
