import numpy as np
import pytest
from scipy import stats

import acworld_env as acw
from acworld_env.evaluation import Evaluation, Interval, play
from tests.playing import each_kind, make_small


def test_an_interval_agrees_with_scipys_bootstrap():
    values = np.random.default_rng(1).exponential(size=80)
    theirs = stats.bootstrap([values], np.mean, method="percentile", rng=0).confidence_interval
    ours = Interval.of(values.tolist())
    assert (ours.mean, ours.episodes) == (pytest.approx(values.mean()), 80)
    assert (ours.low, ours.high) == pytest.approx(tuple(theirs), abs=0.02)


def test_a_twin_that_repeats_its_task_does_not_narrow_the_interval():
    scores = np.random.default_rng(1).random(40).tolist()
    rows = [
        {"episode": seed, "seed": seed, "capability": "any", "score": scores[seed // 2]}
        for seed in range(80)
    ]
    assert Evaluation(rows, ("score",)).summary()["score"][:3] == pytest.approx(
        Interval.of(scores)[:3]
    )


def test_a_counterparty_has_its_own_role():
    rows = acw.evaluate("task-negotiation", seeds=[0], opponents={"merchant_0": None}).rows
    assert {it["agent"]: it["role"] for it in rows} == {
        "buyer_0": "buyer",
        "merchant_0": "merchant",
    }


def test_a_mistaken_filter_or_comparison_is_refused():
    evaluation = acw.evaluate("task-timing", "idle", seeds=[0])
    with pytest.raises(ValueError, match="did you mean 'role'"):
        evaluation.where(rol="buyer")
    with pytest.raises(TypeError, match=r"what evaluate\(\) returned"):
        evaluation.compare("reference")


@each_kind
def test_no_metric_has_the_name_of_a_category(env_id):
    env = make_small(env_id)
    play(env, "idle", seed=0)
    for result in env.results().values():
        assert result.metrics.keys().isdisjoint({*result.categories, "score", "success", "return"})
