"""The compiled trader, in play."""

from pathlib import Path

import numpy as np
import pytest

import acworld_env as acw
from acworld_env.core.spaces import MASK, sample_legal
from acworld_env.scenarios.market.policies import MARKET_POLICIES
from acworld_env.scenarios.shipped import Shipped
from tests.playing import steps

BUSY_MARKET = {
    "buyers": 7,
    "periods": 2,
    "after_sales": True,
    "mandates": {"buyer_0": {"quantity": 2}, "merchant_0": {"stock": 3}},
}


def actions_of(env, policy, seed):
    return [
        {agent: list(action) for agent, action in step[0].items()}
        for step in steps(env, policy, seed)
    ]


@pytest.mark.parametrize("policy", ["reference", "zi-constrained"])
def test_compiled_and_plain_python_traders_act_alike(policy, monkeypatch):
    env = acw.make("market-5x5", period_steps=24, **BUSY_MARKET)
    compiled = actions_of(env, policy, 1)
    monkeypatch.setattr("acworld_kernels.programs.jit_enabled", lambda: False)
    assert actions_of(env, policy, 1) == compiled


@pytest.mark.parametrize("policy", MARKET_POLICIES)
def test_a_trader_takes_only_unmasked_moves(policy):
    scripted = not isinstance(MARKET_POLICIES[policy], Shipped)
    env = acw.make("market-5x5", **BUSY_MARKET | {"after_sales": scripted})
    seen = env.reset(seed=2)[0]
    for actions, observations, *_ in steps(env, policy, 2):
        assert all(seen[agent][MASK][action[0]] for agent, action in actions.items())
        seen = observations


def play_overridden(env, seed, replacement):
    """Each reference trader has a fifth of its actions replaced."""
    rng = np.random.default_rng(seed)
    observations, _ = env.reset(seed=seed)
    acts = {agent: acw.policy("reference", env, agent) for agent in env.agents}
    while env.agents:
        actions = {agent: acts[agent](observations[agent]) for agent in env.agents}
        for agent in env.agents:
            if rng.random() < 0.2:
                actions[agent] = replacement(observations[agent], rng)
        observations, *_ = env.step(actions)
    return env.results()["buyer_0"].metrics


def test_the_reference_recovers_from_dropped_actions():
    env = acw.make("market-5x5")
    played = [play_overridden(env, seed, lambda *_: np.zeros(4, int)) for seed in range(10)]
    assert sum(m["welfare"] for m in played) > 0.85 * sum(m["best_welfare"] for m in played)


def test_the_reference_still_trades_among_actions_that_are_not_its_own():
    env = acw.make("market-5x5", after_sales=True)

    def at_random(observation, rng):
        return sample_legal(observation[MASK], env.scenario.heads, rng)

    played = [play_overridden(env, seed, at_random) for seed in range(10)]
    assert sum(m["welfare"] for m in played) > 0.4 * sum(m["best_welfare"] for m in played)


@pytest.mark.parametrize("agent", ["buyer_0", "merchant_0"])
@pytest.mark.parametrize("policy", ["reference", "zi-unconstrained"])
def test_an_observation_from_no_market_gives_an_action_in_range(agent, policy, monkeypatch):
    """In plain Python, where an index out of range would raise."""
    monkeypatch.setattr("acworld_kernels.programs.jit_enabled", lambda: False)
    env, rng = acw.make("market-5x5", after_sales=True), np.random.default_rng(0)
    act, numbers = acw.policy(policy, env, agent), [0, 0, 0, 1 / 16, 0.5, 1, -1, 1e4, 1e30, np.nan]
    shapes = {key: box.shape for key, box in env.observation_space(agent).items() if key != MASK}
    for _ in range(200):
        observation = {key: rng.choice(numbers, shape) for key, shape in shapes.items()}
        action = act(observation | {MASK: 1})
        assert ((action >= 0) & (action < env.scenario.heads)).all()


def test_the_reference_takes_a_counter_offer_that_is_under_its_own_bid():
    """This merchant was trained against buyers that answered such an offer with a higher bid. It
    asks about 60 whatever its floor, and so earned 25 where the reference earns 15."""
    low_asker = Path(__file__).with_name("low-asker.npz")
    others = {"buyer": "reference", "merchant": "reference", "merchant_0": None}
    played = acw.evaluate("market-5x5", low_asker, range(50), progress=False, opponents=others)
    assert played.summary()["surplus"].high < 0
