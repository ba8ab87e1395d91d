"""What the generic tests cannot know: the second seat, and guessers who know the procedure."""

import random
from statistics import fmean

import pytest

import acworld_env as acw
from acworld_env.evaluation import play
from acworld_env.scenarios.tasks.policies.lifecycle import JUDGES, procedure
from tests.tasks.following import outcomes


def two_sided(capability):
    other = "merchant_0" if capability.startswith("buyer") else "buyer_0"
    return acw.make("task-lifecycle", capability=capability, opponents={other: None})


@pytest.mark.parametrize("capability", acw.capabilities("task-lifecycle"))
def test_two_learners_can_both_succeed_and_neither_by_idling(capability):
    env = two_sided(capability)
    for policy, score in (("reference", 1), ("idle", 0)):
        for seed in range(4):
            play(env, policy, seed)
            assert [result.score for result in env.results().values()] == [score, score]


@pytest.mark.parametrize("capability", JUDGES)
@pytest.mark.parametrize(("chance", "most"), [(0, 0.25), (1, 0.25), (0.5, 0.5)])
def test_a_faultless_procedure_does_not_make_up_for_guessing(capability, chance, most):
    rng = random.Random(0)
    plan = procedure(capability, lambda view, order: rng.random() < chance)
    assert fmean(row["score"] for row in outcomes(plan, capability, range(24))) <= most
