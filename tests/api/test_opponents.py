"""Batched policies, as opponents and in `evaluate`, against the same policies played one by one."""

import pickle
from collections import Counter

import gymnasium
import numpy as np
import pytest

import acworld_env as acw
from acworld_env.core.batched import BatchedFactory, BatchedPolicy
from acworld_env.core.spaces import sample_legal
from acworld_env.evaluation import play
from tests.playing import each_kind, small

MARKET = {"buyers": 3, "merchants": 2, "periods": 1}


def plain_random(env, agent, seed):
    """The twin of `random`, as an ordinary factory."""
    rng, heads = np.random.default_rng([seed, *agent.encode()]), env.action_space(agent).nvec
    return lambda observation: sample_legal(observation["action_mask"], heads, rng)


class Recording(BatchedFactory):
    """Makes policies that answer `action`, and keeps what they were handed."""

    def __init__(self, action=0):
        self.action, self.calls = action, []

    def batched(self, env, agents, worlds):
        factory = self

        class Policy(BatchedPolicy):
            def __call__(self, seats):
                kept = seats.observations["mandate"].copy(), seats.acting.copy()
                factory.calls.append((list(agents), seats, *kept, seats.starting.copy()))
                return np.full((worlds, len(agents), 4), factory.action)

        return Policy()


MIXED = {
    "buyer": ["reference", plain_random, "idle", "random"],
    "buyer_1": None,
    "merchant": "reference",
    "merchant_1": "random",
}


def test_a_batch_with_drawn_opponents_plays_as_single_environments_do_across_episodes():
    batch = acw.make_batch("market-5x5", 6, opponents=MIXED, **MARKET)
    envs = [acw.make("market-5x5", opponents=MIXED, **MARKET) for _ in range(6)]
    assert batch.agents == {"buyer": ["buyer_1"]}
    batch.reset(seed=10)
    for world, env in enumerate(envs):
        env.reset(seed=10 + world)
    episodes = 0
    while episodes < 12:
        actions = batch.sample()
        episodes += batch.step(actions)[-1]["finished"].sum()
        for env, (action,) in zip(envs, actions["buyer"], strict=True):
            env.step({"buyer_1": action}) if env.agents else env.reset()
        assert batch.digests() == [env.digest() for env in envs]


def test_each_seat_and_episode_draws_from_the_list_evenly():
    first, second = Recording(), Recording()
    opponents = {"merchant": [first, second, second]}
    batch = acw.make_batch("market-5x5", 1800, opponents=opponents, **MARKET)
    batch.reset(seed=0)
    batch.step(batch.sample())
    drawn = first.calls[0][3]
    assert (drawn != second.calls[0][3]).all()
    expected = {(True, True): 200, (True, False): 400, (False, True): 400, (False, False): 800}
    assert Counter(map(tuple, drawn.tolist())) == pytest.approx(expected, abs=70)


@pytest.mark.parametrize("others", [[], ["idle"]], ids=["alone", "drawn"])
def test_a_users_policy_is_handed_only_what_it_must_act_on(others):
    own, everyone = Recording(), acw.make_batch("market-5x5", 8, **MARKET)
    opponents = {"buyer": [own, *others], "buyer_1": None}
    batch = acw.make_batch("market-5x5", 8, opponents=opponents, **MARKET)
    batch.reset(seed=0)
    for _ in range(2):
        batch.step(batch.sample())
    (agents, seats, mandates, acting, starting), later = own.calls
    true = everyone.reset(seed=0)[0]["buyer"]["mandate"][:, [0, 2]]
    assert agents == ["buyer_0", "buyer_2"] and acting.all() != bool(others)
    np.testing.assert_array_equal(mandates, true * acting[..., None])
    assert starting[acting].all() and not later[-1][acting].any()
    assert later[1] is seats and not seats.observations["mandate"].flags.writeable


@pytest.mark.parametrize(("action", "advice"), [(0.5, "whole numbers"), (9999, "is 9999")])
def test_a_users_bad_actions_are_named(action, advice):
    batch = acw.make_batch("market-5x5", 2, opponents={"merchant": Recording(action)}, **MARKET)
    batch.reset(seed=0)
    with pytest.raises(ValueError, match=advice):
        batch.step(batch.sample())


def test_drawn_opponents_survive_pickling_and_replay(tmp_path):
    env = acw.make("market-5x5", opponents=MIXED, **MARKET)
    env.reset(seed=3)
    for _ in range(3):
        env.step({"buyer_1": np.zeros(4, int)})
    twin = pickle.loads(pickle.dumps(env))
    for each in (env, twin):
        while each.agents:
            each.step({"buyer_1": np.zeros(4, int)})
    env.save(tmp_path / "run.acw")
    episode = acw.replay(tmp_path / "run.acw")
    assert twin.digest() == env.digest() == episode.digest()
    assert episode.results() == env.results()


def test_gymnasiums_learner_overrides_its_role():
    opponents = {"buyer": "idle", "merchant": "idle"}
    env = gymnasium.make("acworld/market-5x5-v0", agent="buyer_2", opponents=opponents)
    assert env.unwrapped.parallel_env.possible_agents == ["buyer_2"]


@each_kind
def test_evaluating_together_gives_the_rows_of_one_episode_at_a_time(env_id, monkeypatch):
    monkeypatch.setattr("acworld_env.evaluation.together._MOST_WORLDS", 2)
    together, singly = (
        acw.evaluate(env_id, policy, [5, 0, 2**40], **small(env_id))
        for policy in ("random", plain_random)
    )
    assert together == singly


def test_policies_by_role_are_evaluated_as_they_are_played_and_reported_apart():
    policies = {"buyer": ["reference", "random"], "merchant": "reference", "merchant_1": "idle"}
    evaluation = acw.evaluate("market-5x5", policies, range(4), **MARKET)
    returns = play(acw.make("market-5x5", **MARKET), policies, 3)
    assert returns == {row["agent"]: row["return"] for row in evaluation.where(seed=3).rows}
    summary = evaluation.summary()
    for role, part in evaluation.by_role().items():
        assert summary[f"{role}/score"] == part.summary()["score"]
        assert summary[f"{role}/score"].mean == pytest.approx(
            np.mean([r["score"] for r in part.rows])
        )
    assert "efficiency" in summary and "score" not in summary
    assert evaluation.compare(evaluation)["buyer/score"].mean == 0
    with pytest.warns(UserWarning, match="ask for 'buyer/score' or 'merchant/score'"):
        assert summary["score"].episodes == 4
    with pytest.raises(ValueError, match="merchant_0 has no policy"):
        acw.evaluate("market-5x5", {"buyer": "idle"})
