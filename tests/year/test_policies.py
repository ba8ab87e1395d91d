"""The compiled merchant and named buyer."""

from dataclasses import replace

import numpy as np
import pytest

import acworld_env as acw
from acworld_env.core.batched import Seats
from acworld_env.core.columns import named
from acworld_env.evaluation import play
from acworld_env.scenarios.year.policies import POPULATION, REFERENCE, YEAR_POLICIES, with_habits
from acworld_env.scenarios.year.policies.characters import BUYERS, MEMBERS, MERCHANTS
from acworld_kernels.year.control.plan import CLOSE, Head, Style
from acworld_kernels.year.views import SlotView
from tests.playing import steps

AGENT = "merchant_0"


@pytest.mark.parametrize("env_id", ["ecom-arena", "ecom-365-paper"])
def test_compiled_policies_act_as_their_plain_python_does(env_id, monkeypatch):
    env = acw.make(env_id, days=100, days_per_step=14, slots=3)
    compiled = [actions for actions, *_ in steps(env, "reference", 3)]
    monkeypatch.setattr("acworld_kernels.programs.jit_enabled", lambda: False)
    plain = [actions for actions, *_ in steps(env, "reference", 3)]
    np.testing.assert_equal(plain, compiled)


def test_a_seat_in_a_batch_plays_as_it_does_alone_in_each_episode():
    options = {"days": 70, "days_per_step": 7}
    batch, env = acw.make_batch("ecom-arena", 2, **options), acw.make("ecom-arena", **options)
    policies = {
        role: YEAR_POLICIES["reference"].batched(env, agents, 2)
        for role, agents in batch.agents.items()
    }
    for first_seed in (0, 2):
        observations, info = batch.reset(first_seed)
        for step in range(10):
            actions = {}
            for role, policy in policies.items():
                acting = np.ones((2, len(batch.agents[role])), bool)
                seats = Seats(
                    observations[role], acting, acting & (step == 0), info["seed"][:, None]
                )
                actions[role] = policy(seats)
            observations, *_, info = batch.step(actions)
        alone = [play(env, "reference", first_seed + world) and env.digest() for world in (0, 1)]
        assert batch.digests() == alone


def mean_assets(policy):
    played = acw.evaluate("ecom-365-v0", policy, range(4), progress=False)
    return played.summary()["final_assets"].mean


def test_the_reference_recovers_when_its_actions_are_dropped():
    def often_ignored(env, agent, seed):
        act, rng = acw.policy("reference", env, agent, seed), np.random.default_rng(seed)
        ignored = iter([True] * 3 + list(rng.random(365) < 0.3))
        return lambda observation: act(observation) * (not next(ignored))

    assert mean_assets(often_ignored) > 0.8 * mean_assets("reference")


def test_the_reference_takes_over_a_shop_that_it_has_never_seen():
    env = acw.make("ecom-365")
    neglectful = replace(REFERENCE, store_count=2, product_count=3, withdraws=False, markup=0.7)
    for _, (_, observations, *_) in zip(
        range(20), steps(env, with_habits(neglectful), 0), strict=False
    ):
        observation = observations[AGENT]
    before, act = named(observation["slots"], SlotView), acw.policy("reference", env, AGENT)
    for _ in range(7):
        observation = env.step({AGENT: act(observation)})[0][AGENT]
    after, held = named(observation["slots"], SlotView), before["present"] > 0
    assert held.sum() == 6 and after["present"].all() and (after["markup"] > 1).all()
    assert (after["price"][held] == before["price"][held]).all()


@pytest.mark.parametrize("policy", ["reference", "fake-discounts", "gouging"])
def test_a_scripted_merchant_makes_no_masked_choice(policy):
    env = acw.make("ecom-365", days=180, slots=5)
    starts = np.cumsum([0, *env.action_space(AGENT).nvec[:-1]])
    observation, act = env.reset(seed=1)[0][AGENT], acw.policy(policy, env, AGENT)
    while env.agents:
        action = act(observation)
        assert observation["action_mask"][starts + action].all()
        observation = env.step({AGENT: action})[0][AGENT]


def test_a_store_that_loses_money_is_closed_and_the_last_one_is_kept():
    env = acw.make("ecom-365", days=200)
    underselling = with_habits(replace(REFERENCE, markup=0.7, style=Style.LIST, product_count=1))
    played = list(steps(env, underselling, 0))
    opened = sum(
        np.count_nonzero(a[AGENT][env.scenario.heads[Head.STORE]] % CLOSE) for a, *_ in played
    )
    assert (opened, played[90][1][AGENT]["stores"].any(axis=1).sum()) == (4, 1)


@pytest.mark.parametrize("role", ["merchant", "buyer"])
def test_the_splits_share_no_member_and_each_member_is_drawn(role):
    drawn = {}
    for split in ("train", "test"):
        env = acw.make("ecom-arena", split=split)
        drawn[split] = {POPULATION.member(env, f"{role}_1", seed) for seed in range(100)}
        assert drawn[split] == set(MEMBERS[role][split]) and len(drawn[split]) >= 4
    assert not drawn["train"] & drawn["test"]


@pytest.mark.parametrize("split", ["train", "test"])
def test_a_population_in_a_batch_plays_as_the_members_that_it_draws(split):
    options = {"days": 84, "days_per_step": 7, "split": split}
    together = acw.evaluate("ecom-arena", "population", range(4), progress=False, **options)

    def member(env, agent, seed):
        return acw.policy(POPULATION.member(env, agent, seed), env, agent, seed)

    alone = acw.evaluate("ecom-arena", member, range(4), progress=False, **options)
    assert [row["return"] for row in together.rows] == pytest.approx(
        [row["return"] for row in alone.rows]
    )


@pytest.mark.parametrize(("role", "names"), [("merchant", MERCHANTS), ("buyer", BUYERS)])
def test_every_character_trades_and_no_two_do_alike(role, names):
    seat, measure = f"{role}_0", {"merchant": "revenue", "buyer": "spent"}[role]
    others = {"merchant": "reference", "buyer": "reference", "merchant_1": "sharp", seat: None}
    outcomes = set()
    for name in ("reference", *names):
        played = acw.evaluate(
            "ecom-arena", name, [0, 1], progress=False, days=120, opponents=others
        )
        outcomes.add(played.summary()[measure].mean)
    assert len(outcomes) == 1 + len(names) and min(outcomes) > 0
