"""The networks offer what the mask allows, and treat rows and observations alike."""

import numpy as np
import pytest
import torch

from acworld_env.core.columns import named
from acworld_env.scenarios.decisions import Actor, copying, sampling_from
from acworld_env.scenarios.layers import NumpyLayers
from acworld_env.scenarios.network import MASKED
from acworld_kernels.trade.views import FACT, SlotView
from tests.learning.playing import CASES, everyone, played


def decide(network, tables, picker, layers=None, acting=None):
    actor = Actor(network.architecture, everyone(tables).shape)
    acting = everyone(tables) if acting is None else acting
    return actor.decide(layers or NumpyLayers(network.arrays()), tables, acting, picker)


@pytest.mark.parametrize("env_id", CASES)
def test_a_head_offers_all_that_is_legal_or_is_unused(env_id):
    for network, tables in played(env_id):
        offered = network(tables)[0].detach().numpy() > MASKED / 2
        legal, heads = tables["action_mask"] != 0, np.cumsum(network.heads)[:-1]
        assert not (offered & ~legal).any()
        assert all(part.any(axis=1).all() for part in np.split(offered, heads, axis=1))
        exact = slice(None) if env_id.startswith("ecom") else slice(heads[0])
        assert (offered == legal)[:, exact].all()


@pytest.mark.parametrize("env_id", CASES)
def test_an_observation_is_scored_the_same_alone(env_id):
    for network, tables in played(env_id):
        together = network(tables)
        alone = network({key: torch.tensor(table[-1:]) for key, table in tables.items()})
        for ours, theirs in zip(alone, together, strict=True):
            torch.testing.assert_close(ours[0], theirs[-1], atol=1e-4, rtol=1e-4)


@pytest.mark.parametrize("env_id", CASES)
def test_actions_drawn_on_numpy_are_legal_and_as_likely_on_torch(env_id):
    picker = sampling_from(np.random.default_rng(0))
    for network, tables in played(env_id):
        actions, values, drawn = decide(network, tables, picker)
        places = np.cumsum([0, *network.heads[:-1]]) + actions
        assert np.take_along_axis(tables["action_mask"], places, axis=1).all()
        same, torch_values, found = decide(network, tables, copying(actions), network.layers())
        assert (same == actions).all()
        np.testing.assert_allclose(torch_values, values, atol=1e-4)
        actor = Actor(network.architecture, everyone(tables).shape)
        alone = actor.values(network.layers(), tables, everyone(tables))
        np.testing.assert_allclose(alone, values, atol=1e-4)
        for name, picks in drawn.picks.items():
            np.testing.assert_allclose(found.picks[name].log_probs, picks.log_probs, atol=1e-4)


@pytest.mark.parametrize("env_id", CASES)
def test_on_numpy_a_seat_gets_the_same_bits_whoever_else_acts(env_id):
    picker = sampling_from(np.random.default_rng(0))
    for network, tables in played(env_id):
        actions, values, together = decide(network, tables, picker)
        last = np.arange(len(actions)) == len(actions) - 1
        own_actions, own_values, alone = decide(network, tables, copying(actions), acting=last)
        assert not own_actions[:-1].any()
        assert (own_values[-1] == values[-1]).all()
        for name, picks in alone.picks.items():
            assert (together.picks[name].log_probs[-len(picks.rows) :] == picks.log_probs).all()


def test_operations_are_drawn_as_often_as_their_logits_say():
    *_, (network, tables) = played("task-all")
    chances = network(tables)[0][0, : network.heads[0]].softmax(dim=0).detach().numpy()
    copies = {key: table[:1].repeat(2000, axis=0) for key, table in tables.items()}
    drawn = decide(network, copies, sampling_from(np.random.default_rng(0)))[0][:, 0]
    assert np.count_nonzero(chances) > 2
    np.testing.assert_allclose(
        np.bincount(drawn, minlength=len(chances)) / 2000, chances, atol=0.04
    )


def test_a_cards_logits_follow_it_to_another_slot():
    *_, (network, tables) = played("task-all")
    count, slots = tables["slots"].shape[:2]
    operations = slice(2, network.heads[0])

    def reverse(table):
        return table.reshape(count, slots, -1)[:, ::-1].reshape(table.shape).copy()

    moved = tables | {
        "slots": reverse(tables["slots"]),
        "action_mask": tables["action_mask"].copy(),
    }
    moved["action_mask"][:, operations] = reverse(tables["action_mask"][:, operations])
    cards = named(moved["slots"], SlotView)
    assert cards["subject"].any()
    for link in ("subject", "other"):
        cards[link] = np.where(cards[link] > 0, (slots + 1) * FACT - cards[link], 0)
    before, after = (network(it)[0][:, operations].detach().numpy() for it in (tables, moved))
    np.testing.assert_allclose(reverse(after), before, atol=1e-4)
