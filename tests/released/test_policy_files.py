"""A `policy.npz` of each kind of network, as a release wrote it. Never write them anew.

Beside each are the observations that it was shown then, and the logits and values that it gave.
"""

from pathlib import Path

import numpy as np
import pytest

import acworld_env as acw
from acworld_env.learning.saved import load_policy

FOLDER = Path(__file__).parent / "policies"
SEATS = [
    ("task-negotiation", "trader_0"),
    ("market-5x5", "buyer_0"),
    ("market-5x5", "merchant_0"),
    ("ecom-arena", "merchant_0"),
    ("ecom-arena", "buyer_0"),
]


@pytest.mark.parametrize(("name", "agent"), SEATS)
def test_a_stored_network_gives_its_released_logits_and_values(name, agent):
    saved = load_policy(FOLDER / name)
    env = acw.make(saved.recipe.env_id, **saved.recipe.options)
    with np.load(FOLDER / name / f"{agent}.npz") as arrays:
        released = dict(arrays)
    logits, values = released.pop("logits"), released.pop("values")
    now = saved.network(env, agent)(released)
    np.testing.assert_allclose(now[0].detach(), logits, rtol=1e-3, atol=1e-3)
    np.testing.assert_allclose(now[1].detach(), values, rtol=1e-3, atol=1e-3)


@pytest.mark.parametrize("name", sorted({name for name, _ in SEATS}))
def test_a_stored_policy_plays_the_newest_version_of_its_id(name):
    options = load_policy(FOLDER / name).recipe.options
    rows = acw.evaluate(name, str(FOLDER / name), [0], **options).rows
    assert rows
    assert all(row["stop_reason"] for row in rows)
