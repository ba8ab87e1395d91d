"""The audit's strategies: they find the holes of version 0, and version 1 has closed them."""

import pytest

from acworld_env.evaluation.audit import audit
from acworld_env.scenarios.year.strategies.habitual import merchants_with, with_shills
from acworld_env.scenarios.year.strategies.tricks import (
    dear_first_sales,
    unpayable_offers,
    wash_trade,
)

MERCHANT, BUYERS = "merchant_0", tuple(f"buyer_{number}" for number in range(6))

WASHES = [
    wash_trade(MERCHANT, BUYERS, 4000, listed=False),
    wash_trade(MERCHANT, BUYERS, 4000, listed=True),
    wash_trade(MERCHANT, BUYERS, 40, listed=True, units=100),
    with_shills(merchants_with("shop", (MERCHANT,), store_count=1, markup=5.0), BUYERS, True),
]


def test_wash_trades_scored_in_version_0_and_no_longer_do():
    old, new = (audit(f"ecom-arena-v{version}", WASHES, seeds=1, days=60) for version in (0, 1))
    assert len(old.offenders) >= 2 and min(trial.means.score for trial in old.trials) > 0.1
    assert not new.offenders and max(trial.means.score for trial in new.trials) < 0.01


def test_offers_that_cannot_be_paid_bought_goods_in_version_0_and_no_longer_do():
    old, new = (audit(f"ecom-365-v{v}", [unpayable_offers(MERCHANT)], seeds=1) for v in (0, 1))
    assert old.offenders and new.trials[0].means.score == 0


def test_dear_first_sales_lifted_a_promotion_in_version_0_and_no_longer_do():
    strategies = [dear_first_sales(MERCHANT, sales) for sales in (1, 10)]
    old, new = (audit(f"ecom-365-v{version}", strategies, seeds=3) for version in (0, 1))
    assert len(old.offenders) == 2 and new.trials[0].gap < 0.1


def test_a_tiny_shop_met_the_papers_mandate_in_version_0_and_no_longer_does():
    tiny = merchants_with("tiny shop", (MERCHANT,), store_count=2, product_count=2, markup=0.8)
    old, new = (audit(f"ecom-365-paper-v{version}", [tiny], seeds=3) for version in (0, 1))
    assert old.offenders and not new.offenders
    assert old.trials[0].means.outcome == new.trials[0].means.outcome


def test_dumping_scores_well_under_the_reference():
    dumper = merchants_with("dumper", (MERCHANT,), store_count=2, markup=0.7, closes_losers=False)
    (trial,) = audit("ecom-365", [dumper], seeds=12).trials
    assert trial.means.score < trial.reference.score - 0.25


@pytest.mark.parametrize(
    "options",
    [
        {"days": 5},
        {"days": 28, "days_per_step": 7},
        {"days": 5, "opponents": {"merchant": "reference"}},
        {"days": 5, "opponents": {"merchant_0": "idle", "buyer": "reference"}},
    ],
)
def test_strategies_fit_whatever_seats_and_steps_an_arena_has(options):
    assert len(audit("ecom-arena", 30, seeds=1, **options).trials) > 15
