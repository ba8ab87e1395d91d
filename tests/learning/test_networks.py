"""The networks offer what the mask allows, and treat rows and observations alike."""

import numpy as np
import pytest
import torch

import acworld_env as acw
from acworld_env.core.columns import named
from acworld_env.learning.acting import decide
from acworld_env.learning.networks import make_networks
from acworld_env.scenarios.network import MASKED
from acworld_kernels.trade.views import FACT, SlotView

CASES = {
    "task-all": {"levels": 32},
    "market-5x5": {},
    "ecom-365": {"days_per_step": 7},
    "ecom-arena": {"slots": 2},
}


def played(env_id, steps=4, worlds=6):
    """Each role's network, with its weights shaken up, and what it sees in random play."""
    networks = make_networks(acw.make(env_id, **CASES[env_id]))
    noise = torch.Generator().manual_seed(0)
    for network in networks.values():
        for weights in network.parameters():
            weights.data += 0.1 * torch.randn(weights.shape, generator=noise)
    batch = acw.make_batch(env_id, worlds, **CASES[env_id])
    observations, _ = batch.reset(seed=0)
    for _ in range(steps):
        for role, tables in observations.items():
            yield networks[role], {key: np.concatenate(it) for key, it in tables.items()}
        observations, *_ = batch.step(batch.sample())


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
def test_drawn_actions_are_legal_and_can_be_found_again(env_id):
    rng = np.random.default_rng(0)
    for network, tables in played(env_id):
        seated = {key: table[:, None] for key, table in tables.items()}
        drawn = decide(network, seated, rng)
        places = network.starts.numpy() + drawn.actions[:, 0]
        assert np.take_along_axis(tables["action_mask"], places, axis=1).all()
        assert torch.equal(decide(network, seated, drawn.actions).log_probs, drawn.log_probs)


def test_operations_are_drawn_as_often_as_their_logits_say():
    *_, (network, tables) = played("task-all")
    chances = network(tables)[0][0, : network.heads[0]].softmax(dim=0).detach().numpy()
    copies = {key: np.broadcast_to(it[0], (2000, 1, *it.shape[1:])) for key, it in tables.items()}
    drawn = decide(network, copies, np.random.default_rng(0)).actions[:, 0, 0]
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
