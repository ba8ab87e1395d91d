"""The compact PPO learns, copies a teacher, and repeats itself."""

import numpy as np
import pytest
import torch

import acworld_env as acw
from acworld_env.learning.acting import as_policy, play
from acworld_env.learning.cloning import PolicyTeacher
from acworld_env.learning.networks import make_networks
from acworld_env.learning.ppo import Settings, train
from acworld_env.learning.rollouts import Collector
from acworld_env.policies import find_factory
from acworld_kernels.year.control.plan import Head


def trained(env_id, steps, worlds=8, settings=None, options=None, **extras):
    options = options or {}
    networks = make_networks(acw.make(env_id, **options))
    batch = acw.make_batch(env_id, worlds, copy=False, **options)
    return networks, list(train(batch, networks, steps, settings, **extras))


def weights(networks):
    return torch.cat([it.flatten() for network in networks.values() for it in network.parameters()])


def test_it_learns_to_negotiate_on_tasks_that_it_has_not_seen():
    options = {"difficulty": 1, "levels": 128}
    test = acw.make_batch("task-negotiation", 128, split="test", **options)
    before = make_networks(acw.make("task-negotiation"))
    after, _ = trained("task-negotiation", 20_000, worlds=128, options=options)
    scores = [play(test, it, seed=0)["trader"]["score"].mean() for it in (before, after)]
    assert scores[1] > 2 * scores[0] > 0


def test_a_seed_fixes_a_run_of_self_play():
    first, again, other = (weights(trained("market-5x5", 32, 2, seed=it)[0]) for it in (0, 0, 1))
    assert torch.equal(first, again)
    assert not torch.equal(first, other)


def test_a_reward_function_trains_like_the_preset_that_it_imitates():
    def final(info, stopped):
        return info["score"] * stopped

    options = {"levels": 16, "difficulty": 1}
    preset, _ = trained("task-negotiation", 256, options=options | {"reward": "final"})
    function, _ = trained("task-negotiation", 256, options=options, reward=final)
    torch.testing.assert_close(weights(preset), weights(function))


def test_it_copies_a_teacher():
    options = {"days": 14, "days_per_step": 7}
    env = acw.make("ecom-365", **options)
    batch, networks = acw.make_batch("ecom-365", 4, **options), make_networks(env)
    teacher = PolicyTeacher(find_factory("reference", env), env, batch)
    list(train(batch, networks, 128, Settings(epochs=6), teacher=teacher))
    (observation,) = env.reset(seed=99)[0].values()
    copied, taught = (
        acw.policy(it, env, "merchant_0")(observation) for it in (as_policy(networks), "reference")
    )
    switches = [env.scenario.heads[head].start for head in (Head.WITHDRAWING, Head.INSPECTING)]
    assert taught[switches].all()
    assert copied[switches].tolist() == taught[switches].tolist()


@pytest.mark.parametrize("reward", ["profit", "mixed", "process"])
def test_the_parts_of_a_merchants_reward_add_up_to_it(reward):
    env = acw.make("ecom-365", days_per_step=7, reward=reward)
    network, (observations, _) = make_networks(env)["merchant"], env.reset(seed=0)
    act = acw.policy("reference", env, "merchant_0")
    for _ in range(8):
        observations, rewards, *_, infos = env.step({"merchant_0": act(observations["merchant_0"])})
    paid, info = np.array(rewards["merchant_0"]), infos["merchant_0"]
    parts = network.architecture.split_reward(paid, info, float(reward != "process"))
    assert parts.sum() == pytest.approx(paid)
    profit = 0 if reward == "process" else info["reward_terms"]["profit"]
    assert parts[:-1].sum() == pytest.approx(profit, abs=0.005)  # but for the stores' running costs


def test_the_batchs_reward_decides_what_a_slot_is_credited_with():
    options = {"days": 56, "days_per_step": 7}
    networks = make_networks(acw.make("ecom-365", **options))
    once, thrice, never = (
        Collector(acw.make_batch("ecom-365", 4, reward=reward, **options), networks)
        .collect(7)
        .experience["merchant"]
        .rewards[..., :-1]
        for reward in ("profit", {"profit": 3}, "process")
    )
    assert once.any() and not never.any()
    assert thrice == pytest.approx(3 * once, rel=1e-5)
