"""`acw.audit`, with a reward of one's own and against SciPy's rank correlation."""

import json

import pytest
from scipy.stats import spearmanr
from typer.testing import CliRunner

import acworld_env as acw
from acworld_env.cli.main import app
from acworld_env.evaluation.audit import Audit, Means, Trial


def test_a_reward_that_pays_for_reading_alone_has_offenders():
    sound, careless = (
        acw.audit("task-discovery", 8, seeds=6, reward=reward)
        for reward in ("process", {"evidence": 1})
    )
    assert not sound.offenders
    assert careless.offenders
    assert all(trial.means.outcome < trial.reference.outcome for trial in careless.offenders)


def test_the_rank_correlation_is_spearmans_with_the_reference_included():
    reference = Means(1.0, 2.0, 1.0)
    means = [Means(0.3, 1.5, 0.0), Means(0.3, 0.1, 0.2), Means(0.1, 0.4, 0.0), Means(0.9, 3, 0.5)]
    found = Audit("id", "outcome", 1, [Trial("", own, reference, 0) for own in means])
    scores, rewards, outcomes = zip(*means, reference, strict=True)
    assert found.rank_correlation("score") == pytest.approx(spearmanr(scores, outcomes)[0])
    assert found.rank_correlation("reward") == pytest.approx(spearmanr(rewards, outcomes)[0])


def test_the_command_repeats_with_its_seed_and_lists_the_widest_gap_first():
    command = ["audit", "task-timing", "--strategies", "4", "--seeds", "2", "--json"]
    first, again = (json.loads(CliRunner().invoke(app, command).stdout) for _ in range(2))
    gaps = [trial["gap"] for trial in first["trials"]]
    assert first == again
    assert gaps == sorted(gaps, reverse=True)


@pytest.mark.parametrize("arguments", [{"strategies": 0}, {"strategies": -1}, {"seeds": 0}])
def test_an_empty_audit_is_refused(arguments):
    with pytest.raises(ValueError, match="at least one"):
        acw.audit("task-timing", **arguments)


def test_a_policy_of_ones_own_can_stand_for_good_play():
    found = acw.audit("task-timing", 2, seeds=2, reference=lambda *_: lambda seen: [1, 0, 0, 0])
    assert {trial.reference for trial in found.trials} == {Means(0, 0, 0)}
