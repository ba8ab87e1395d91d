"""What the generic tests cannot know: the second seat, and guessers who know the procedure."""

import random
from statistics import fmean

import pytest

import acworld_env as acw
from acworld_env.evaluation import play
from acworld_env.policies.desk import Desk
from acworld_env.policies.tasks.lifecycle import ANSWERS, OPENINGS, answer_by, open_where
from acworld_env.policies.tasks.plans import follow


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


@pytest.mark.parametrize("capability", [*OPENINGS, *ANSWERS])
@pytest.mark.parametrize(("chance", "most"), [(0, 0.25), (1, 0.25), (0.5, 0.5)])
def test_a_faultless_procedure_does_not_make_up_for_guessing(capability, chance, most):
    rng = random.Random(0)
    build, table = (open_where, OPENINGS) if capability in OPENINGS else (answer_by, ANSWERS)
    plan = build(lambda desk, order: rng.random() < chance, table[capability][1])
    played = acw.evaluate(
        "task-lifecycle",
        lambda env, agent, seed: follow(plan, Desk(env.scenario)),
        range(24),
        capability=capability,
        progress=False,
    )
    assert fmean(row["score"] for row in played.rows) <= most
