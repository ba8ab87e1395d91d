"""The references go on when other actions are played in their place, as in DAgger."""

import numpy as np
import pytest

import acworld_env as acw
from acworld_env.evaluation import play
from acworld_env.scenarios.catalog.policies.baselines import Baseline
from acworld_env.scenarios.tasks.policies import reference_plan
from tests.playing import small
from tests.tasks.following import following

IDS = ["task-all", *(name for name in acw.ids() if name.startswith("catalog-"))]
each_id = pytest.mark.parametrize("env_id", IDS)


def episodes(env, seeds=range(1)):
    for place, capability in enumerate(env.scenario.capability_names()):
        yield from ((place + seed, {"capability": capability}) for seed in seeds)


def overrule(env, seed, options, learner, overruled):
    """Each of the reference's actions has to be unmasked, whether or not it is played."""
    observations, _ = env.reset(seed, options)
    (agent,) = env.agents
    expert, other = (acw.policy(name, env, agent, seed) for name in ("reference", learner))
    step = 0
    while env.agents:
        label = expert(observations[agent])
        assert observations[agent]["action_mask"][label[0]], options
        action = other(observations[agent]) if overruled(step) else label
        action[0] *= action[0] != 1 or action is label  # only the reference finishes
        observations, step = env.step({agent: action})[0], step + 1
    return env.results()[agent]


@each_id
def test_left_alone_it_plays_its_plan(env_id):
    env = acw.make(env_id, **small(env_id))
    plan = reference_plan if env_id == "task-all" else Baseline().plan
    for seed, options in episodes(env):
        play(env, following(plan), seed, options)
        (planned,) = env.results().values()
        play(env, "reference", seed, options)
        (played,) = env.results().values()
        assert played.success, options
        assert played.metrics["steps"] <= planned.metrics["steps"], options


@each_id
@pytest.mark.parametrize("share", [0.3, 1.0])
def test_its_actions_stay_legal_among_random_ones(env_id, share):
    env, rng = acw.make(env_id, **small(env_id)), np.random.default_rng(0)
    for seed, options in episodes(env):
        overrule(env, seed, options, "random", lambda step: rng.random() < share)


@pytest.mark.parametrize("lost", [0, 5])
def test_it_makes_up_for_a_lost_step(lost):
    env = acw.make("task-all")
    results = {
        options["capability"]: overrule(env, seed, options, "idle", lambda step: step == lost)
        for seed, options in episodes(env)
    }
    failed = {name for name, result in results.items() if not result.success}
    # An empty search leaves no trace, and nor does reading a listing again.
    assert failed <= {"query_reformulation", "buyer_stock_substitution", "buyer_restock_price"}


def test_it_takes_a_wrong_pick_out_of_the_cart():
    env = acw.make("task-discovery", capability="best_feasible_selection")
    for seed in range(6):
        assert overrule(env, seed, {}, "first-slot", lambda step: step < 2).success
