"""Networks and what they see, for the tests of this folder."""

import numpy as np
import torch

import acworld_env as acw
from acworld_env.learning.networks import make_networks

CASES = {
    "task-all": {"levels": 32},
    "market-5x5": {},
    "ecom-365": {"days_per_step": 7},
    "ecom-arena": {"slots": 2},
}


def shaken(env_id):
    """New networks are near uniform, which would hide mistakes."""
    networks = make_networks(acw.make(env_id, **CASES[env_id]))
    noise = torch.Generator().manual_seed(0)
    for network in networks.values():
        for weights in network.parameters():
            weights.data += 0.1 * torch.randn(weights.shape, generator=noise)
    return networks


def played(env_id, steps=4, worlds=6):
    """Each role's network, and what all its seats see at each step of random play."""
    networks, batch = shaken(env_id), acw.make_batch(env_id, worlds, **CASES[env_id])
    observations, _ = batch.reset(seed=0)
    for _ in range(steps):
        for role, tables in observations.items():
            yield networks[role], {key: np.concatenate(table) for key, table in tables.items()}
        observations, *_ = batch.step(batch.sample())


def everyone(tables):
    return np.ones(len(tables["action_mask"]), np.bool_)
