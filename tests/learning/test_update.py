"""The collector, the advantage estimate and the loss, which both trainers share."""

import pickle
from copy import deepcopy

import numpy as np
import pytest
import torch

import acworld_env as acw
from acworld_env.learning.advantages import estimate_advantages
from acworld_env.learning.rollouts import Collector
from acworld_env.learning.settings import Settings
from acworld_env.learning.update import check_device, minibatches, ppo_loss
from tests.learning.playing import CASES, shaken


def collected(env_id, networks, seed=0, horizon=5):
    batch = acw.make_batch(env_id, 3, copy=False, **CASES[env_id])
    return Collector(batch, networks, seed).collect(horizon)


def one_minibatch(network, experiences):
    (minibatch,) = minibatches(
        network, experiences, Settings(minibatch=99), np.random.default_rng(0)
    )
    return minibatch


def test_advantages_are_the_discounted_sums_of_td_errors_within_an_episode():
    rng = np.random.default_rng(0)
    rewards, values = rng.normal(size=(6, 4, 2)), rng.normal(size=(7, 4, 2))
    not_done, expected = rng.random((6, 4)) < 0.7, np.zeros((6, 4, 2))
    for step, seat in np.ndindex(6, 4):
        for later in range(step, 6):
            target = rewards[later, seat] + 0.9 * not_done[later, seat] * values[later + 1, seat]
            expected[step, seat] += (0.9 * 0.8) ** (later - step) * (target - values[later, seat])
            if not not_done[later, seat]:
                break
    advantages = estimate_advantages(rewards, values, not_done, 0.9, 0.8)
    np.testing.assert_allclose(advantages, expected, atol=1e-5)


@pytest.mark.parametrize("env_id", CASES)
def test_pickled_rollouts_of_several_runners_are_scored_as_they_were_played(env_id):
    networks = shaken(env_id)
    rollouts = [pickle.loads(pickle.dumps(collected(env_id, networks, seed))) for seed in (0, 1)]
    for role, network in networks.items():
        experiences = [rollout.experience[role] for rollout in rollouts]
        minibatch = one_minibatch(network, experiences)
        actions = sum(own.acting.sum() for own in experiences)
        assert len(minibatch.returns) == actions
        # The policy loss is this only if every probability ratio is 1.
        expected = -minibatch.advantages.sum() / actions
        loss = ppo_loss(network, minibatch, Settings()).policy_loss.item()
        assert loss == pytest.approx(expected, abs=1e-3)


def test_the_entropy_and_its_gradient_are_torchs():
    networks = shaken("market-5x5")
    network = networks["buyer"]
    minibatch = one_minibatch(network, [collected("market-5x5", networks).experience["buyer"]])
    menus, values = network.architecture.score(network.layers(), minibatch.inputs)
    choices = [torch.distributions.Categorical(logits=menu.logits.T) for menu in menus]
    theirs = sum(choice.entropy().sum() for choice in choices) / len(values)
    ours = ppo_loss(network, minibatch, Settings()).entropy
    torch.testing.assert_close(ours, theirs)
    gradients = (torch.autograd.grad(entropy, network.card.weight) for entropy in (ours, theirs))
    torch.testing.assert_close(*gradients, atol=1e-4, rtol=1e-3)


def test_seats_that_have_stopped_are_not_in_a_rollout():
    networks = shaken("task-all")
    rollout = collected("task-all", networks, horizon=60)
    (own,) = rollout.experience.values()
    samples = sum(len(decision.inputs.get("samples.features", ())) for decision in own.decisions)
    assert samples == rollout.agent_steps < rollout.steps
    assert (own.acting[1:] == own.not_done[:-1]).all()


@pytest.mark.parametrize("env_id", CASES)
def test_the_loss_and_its_gradient_stay_on_the_networks_device(env_id):
    networks = shaken(env_id)
    for role, experience in collected(env_id, networks).experience.items():
        network = deepcopy(networks[role]).to("meta")
        loss = ppo_loss(network, one_minibatch(network, [experience]), Settings()).total
        loss.backward()
        assert loss.is_meta
        assert next(network.parameters()).grad.is_meta


def test_an_episodes_process_rewards_add_up_to_its_score():
    rollout = collected("task-all", shaken("task-all"), horizon=60)
    (outcomes,) = rollout.outcomes.values()
    assert any(rollout.returns)
    assert rollout.returns == pytest.approx(outcomes["score"], abs=1e-5)
    assert rollout.lengths == outcomes["steps"]


@pytest.mark.parametrize("name", ["gpu", "meta", "cuda:99"])
def test_a_device_that_cannot_compute_is_refused(name):
    with pytest.raises(ValueError, match=f"cannot use the device '{name}'"):
        check_device(name)
