"""The optimum and the metrics, against the paper and SciPy."""

import numpy as np
import pytest
from scipy.optimize import linear_sum_assignment, linprog

import acworld_env as acw
from tests.market.floor import Floor


def gains(env):
    tables = env.game.worlds.tables
    floors = tables["listings"]["floor"][0]
    return (tables["valuations"][0].reshape(-1, len(floors)) - floors)[1:, 1:]


def best_welfare(env):
    return round(100 * env.results()["buyer_0"].metrics["best_welfare"])


def test_the_papers_trades_give_312_of_319():
    floor = Floor(env_id="market-5x5-v0", instance="paper")
    for buyer, merchant in enumerate((2, 1, 4, 3, 0)):
        floor.trade(f"buyer_{buyer}", f"merchant_{merchant}")
    results = floor.finish()

    metrics = results["buyer_0"].metrics
    assert (metrics["welfare"], metrics["best_welfare"]) == (312, 319)
    assert round(metrics["efficiency"], 3) == 0.978
    surplus = [result.metrics["surplus"] for result in results.values()]
    assert (sum(surplus[:5]), sum(surplus[5:])) == (153, 159)
    assert all(result.success for result in results.values())

    prices = np.array([110, 104, 122, 96, 114])
    assert (metrics["units_sold"], metrics["mean_price"]) == (5, pytest.approx(prices.mean()))
    assert metrics["concentration"] == pytest.approx(((prices / prices.sum()) ** 2).sum())
    shown = np.arange(1, 6)  # each search shows one listing fewer
    assert metrics["exposure_fairness"] == pytest.approx(shown.sum() ** 2 / (5 * shown @ shown))


@pytest.mark.parametrize(
    ("buyers", "merchants", "seeds"), [(5, 5, 200), (1, 1, 20), (8, 3, 50), (2, 9, 50), (60, 70, 3)]
)
def test_the_optimum_equals_scipys(buyers, merchants, seeds):
    env = acw.make("market-5x5", buyers=buyers, merchants=merchants)
    for seed in range(seeds):
        env.reset(seed=seed)
        table = gains(env).clip(0)
        assert best_welfare(env) == table[linear_sum_assignment(table, maximize=True)].sum()


@pytest.mark.parametrize("seed", range(10))
def test_the_optimum_over_periods_equals_a_linear_programme_that_may_save_stock(seed):
    periods, rng = 3, np.random.default_rng(seed)
    wanted, stock = rng.integers(1, 4, 4), rng.integers(1, 5, 3)
    mandates = {f"buyer_{n}": {"quantity": int(units)} for n, units in enumerate(wanted)}
    mandates |= {f"merchant_{n}": {"stock": int(units)} for n, units in enumerate(stock)}
    env = acw.make("market-5x5", buyers=4, merchants=3, periods=periods, mandates=mandates)
    env.reset(seed=seed)

    period, buyer, merchant = np.indices((periods, 4, 3)).reshape(3, -1)
    limits = [
        *(((period == t) & (buyer == b), wanted[b]) for t, b in np.ndindex(periods, 4)),
        *(((period <= t) & (merchant == m), (t + 1) * stock[m]) for t, m in np.ndindex(periods, 3)),
    ]
    solution = linprog(-gains(env)[buyer, merchant], *zip(*limits, strict=True))
    assert best_welfare(env) == round(-solution.fun)


def test_metrics_without_a_denominator_are_none():
    mandates = {"buyer_0": {"value": 60}, "merchant_0": {"floor": 90}}
    metrics = Floor(buyers=1, merchants=1, mandates=mandates).finish()["buyer_0"].metrics
    missing = {name for name, value in metrics.items() if value is None}
    assert missing == {"efficiency", "mean_price", "exposure_fairness", "concentration"}


def test_traders_rank_as_they_should():
    def efficiency(policy):
        rows = acw.evaluate("market-5x5", policy, range(40), progress=False).rows
        if policy in ("reference", "zi-constrained"):
            assert min(row["surplus"] for row in rows) >= 0
        return np.mean([row["efficiency"] for row in rows if row["efficiency"] is not None])

    names = ("reference", "zi-constrained", "zi-unconstrained", "random")
    reference, constrained, unconstrained, random = map(efficiency, names)
    assert reference >= 0.95
    assert reference - 0.1 > constrained > unconstrained + 0.2
    assert random < reference - 0.1
