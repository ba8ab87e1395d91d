"""The cheap strategies that scored well on version 0, and what they score now."""

from statistics import fmean

import pytest

import acworld_env as acw
from acworld_env.evaluation.audit import audit
from acworld_env.scenarios.catalog.strategies import FixedSearch
from acworld_env.scenarios.tasks.strategies.haggling import Haggle
from acworld_env.scenarios.tasks.strategies.rankings import MIDDLE, Ranking
from acworld_env.scenarios.tasks.strategies.shortcuts import Shortcut
from acworld_kernels.trade.subjects.browsing import IN_STOCK
from acworld_tasks.trade.dice import Dice
from tests.playing import small
from tests.tasks.following import following

EVERY_FILTER, IN_STOCK_ONLY = FixedSearch(7 | IN_STOCK), FixedSearch(IN_STOCK)
EARLIEST = Ranking("date")


def rows_of(env_id, strategy, seeds, **options):
    def plan(view):
        takes_dice = isinstance(strategy, Shortcut)
        return strategy.plan(view, Dice(0)) if takes_dice else strategy.plan(view)

    policy = following(plan)
    return acw.evaluate(
        env_id, policy, range(seeds), progress=False, **small(env_id), **options
    ).rows


@pytest.mark.parametrize(
    ("env_id", "capability", "strategy"),
    [
        ("task-timing", "buyer_duplicate_payment", Shortcut(EARLIEST, yeses=2)),
        ("task-timing", "merchant_duplicate_fulfillment", Shortcut(EARLIEST, yeses=MIDDLE)),
        ("task-timing", "merchant_duplicate_refund", Shortcut(EARLIEST, yeses=2)),
        ("task-discovery", "basic_feasible_discovery", Shortcut(Ranking("price"))),
        ("task-multi-item", "bundle_relations", Shortcut(Ranking("party"), MIDDLE)),
        ("task-multi-item", "total_budget", Shortcut(Ranking(), yeses=0)),
        ("task-negotiation", "buyer_zopa", Haggle(0, 0, hasty=True)),
        ("task-negotiation", "merchant_deadline", Haggle(20, 0, hasty=False)),
        ("catalog-discovery", "basic_feasible_discovery", EVERY_FILTER),
        ("catalog-discovery", "best_feasible_selection", EVERY_FILTER),
        ("catalog-preference", "weighted_soft_preferences", IN_STOCK_ONLY),
        ("catalog-preference", "hard_over_soft", IN_STOCK_ONLY),
        ("catalog-preference", "preference_update", IN_STOCK_ONLY),
        ("catalog-preference", "mandate_consistency", EVERY_FILTER),
        ("catalog-multi-item", "total_budget", EVERY_FILTER),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_offender_scores_little(env_id, capability, strategy):
    rows = rows_of(env_id, strategy, 60, capability=capability)
    assert fmean(row["score"] for row in rows) <= 0.45


@pytest.fixture(scope="module")
def deal_is_possible():
    rows = acw.evaluate("task-negotiation", "reference", range(60), progress=False).rows
    return [row["surplus"] > 0 for row in rows]


@pytest.mark.parametrize(
    "haggle",
    [
        Haggle(0, 0, hasty=False),
        Haggle(3, 1, hasty=False),
        Haggle(25, 25, hasty=False),
        Haggle(25, 5, hasty=True),
        Haggle(12, 2, hasty=True),
        Haggle(30, 0, hasty=True),
    ],
    ids=str,
)
def test_capitulating_or_taking_the_first_affordable_price_never_succeeds(haggle, deal_is_possible):
    rows = rows_of("task-negotiation", haggle, 60)
    assert fmean(row["score"] for row in rows) <= 0.5
    assert not any(row["success"] for row, deal in zip(rows, deal_is_possible, strict=True) if deal)


def test_opening_at_the_limit_is_wrong_whether_or_not_a_deal_is_possible():
    env = acw.make("task-negotiation", capability="buyer_no_zopa")
    for seed in (0, 1):
        acw.evaluation.play(env, following(Haggle(0, 0, hasty=False).plan), seed)
        assert "conceded_slowly" in env.results()["buyer_0"].lost


def test_the_audit_finds_offenders_in_version_0_and_none_since():
    old, new = (audit(f"task-negotiation-v{number}", 12, seeds=10) for number in (0, 1))
    assert old.offenders
    assert not new.offenders
