"""What must hold of all 80 capabilities. `make tasks` runs the long form."""

from collections import Counter
from statistics import fmean

import numpy as np
import pytest

import acworld_env as acw
from acworld_env.evaluation.playing import evaluate_fixtures, play, suite_fixtures
from acworld_env.scenarios.tasks.policies.blind import HABITS
from acworld_tasks.capabilities.families import FAMILIES
from tests.playing import steps

each_family = pytest.mark.parametrize("family", FAMILIES)
CEILINGS = {"idle": 0.0, "random": 0.25, **dict.fromkeys(HABITS, 0.4), "read-and-guess": 0.5}


def scores(env, policy, seeds, **options):
    for seed in seeds:
        play(env, policy, seed, options)
        (result,) = env.results().values()
        yield result.score


@pytest.mark.parametrize("capability", acw.capabilities("task-all"))
def test_the_reference_solves_the_hardest_setting(capability):
    env = acw.make("task-all", capability=capability, difficulty=5)
    assert list(scores(env, "reference", range(6))) == [1] * 6


@each_family
@pytest.mark.parametrize("policy", CEILINGS)
def test_no_policy_passes_without_judging(family, policy):
    env = acw.make(f"task-{family}")
    seeds = range(2 if policy == "idle" else 12)
    by_capability = [
        fmean(scores(env, policy, seeds, capability=capability))
        for capability in acw.capabilities(f"task-{family}")
    ]
    assert fmean(by_capability) <= CEILINGS[policy]


def test_the_suite_has_the_papers_spread_and_the_reference_solves_it():
    rows = evaluate_fixtures("reference", suite_fixtures("capability", {})).rows
    assert Counter(row["family"] for row in rows) == dict.fromkeys(FAMILIES, 20)
    assert Counter(row["role"] for row in rows) == {"buyer": 116, "merchant": 84}
    assert len({row["capability"] for row in rows}) == 80
    assert all(row["success"] for row in rows)


@each_family
@pytest.mark.parametrize("policy", ["random", "read-and-guess"])
def test_process_rewards_sum_to_the_score(family, policy):
    env = acw.make(f"task-{family}", reward="process")
    for seed in range(10):
        (total,) = play(env, policy, seed).values()
        (result,) = env.results().values()
        assert total == pytest.approx(result.score, abs=1e-12)


@each_family
def test_going_round_a_loop_again_earns_nothing(family):
    """From each point of the reference's play, repeat a few random moves, and find the loops."""
    env, other, loops = acw.make(f"task-{family}"), acw.make(f"task-{family}"), 0
    for seed in range(6):
        for _ in steps(env, "reference", seed):
            if env.agents:
                for earned in _second_laps(other, env.snapshot(), np.random.default_rng(loops)):
                    assert earned <= 1e-12
                    loops += 1
    assert loops > 10


def _second_laps(env, snapshot, rng):
    for length in (1, 2, 3):
        ((agent, seen),) = env.restore(snapshot)[0].items()
        choose, lap = acw.policy("random", env, agent, int(rng.integers(1 << 30))), []
        while len(lap) < length and env.agents:
            lap.append({agent: choose(seen)})
            seen = env.step(lap[-1])[0][agent]
        again = [env.step(actions) for actions in lap if env.agents]
        if env.agents and np.array_equal(again[-1][0][agent]["slots"], seen["slots"]):
            yield sum(rewards[agent] for _, rewards, *_ in again)


def test_the_splits_pose_different_tasks_and_a_curriculum_is_per_world():
    train, test = (acw.make("task-all", split=split) for split in ("train", "test"))
    for seed in range(20):
        play(train, "reference", seed)
        play(test, "reference", seed)
        assert train.digest() != test.digest()
    wanted = ["buyer_zopa", "merchant_refund"]
    batch = acw.make_batch("task-all", 2, levels=4)
    observations, _ = batch.reset(seed=0, options={"capability": wanted, "difficulty": 1})
    for world, capability in enumerate(wanted):
        seen, _ = train.reset(seed=world, options={"capability": capability, "difficulty": 1})
        assert (observations["trader"]["mandate"][world, 0] == seen["trader_0"]["mandate"]).all()
