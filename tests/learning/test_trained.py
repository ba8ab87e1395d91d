"""The shipped merchant: its NumPy network is the torch one, and it needs no torch."""

import numpy as np
import pytest
import torch

import acworld_env as acw
from acworld_env.learning.networks import make_network
from acworld_env.scenarios.network import MASKED
from acworld_env.scenarios.year.features import read_year
from acworld_env.scenarios.year.policies.trained import WEIGHTS, load_weights
from acworld_kernels.year.control.plan import Head
from tests.playing import json_from


def test_its_logits_are_the_torch_networks():
    network = make_network(acw.make("ecom-365"), "merchant_0")
    with np.load(WEIGHTS) as arrays:
        weights = {name: torch.tensor(arrays[f"merchant/{name}"]) for name in network.state_dict()}
    network.load_state_dict(weights)
    batch = acw.make_batch("ecom-365", 3, days_per_step=7, buyers=1)
    observations, _ = batch.reset(seed=0)
    met = set()
    for _ in range(14):
        inputs = read_year({key: it[:, 0] for key, it in observations["merchant"].items()})
        ours, (menus, _) = load_weights(WEIGHTS).logits(inputs), network.score(inputs)
        for logits, menu in zip(ours.values(), menus, strict=True):
            np.testing.assert_allclose(np.maximum(logits, MASKED), menu.logits.detach(), atol=1e-3)
        met |= ours.keys()
        observations, *_ = batch.step(batch.sample())
    assert met == set(Head)


def assets(name, seeds, **options):
    played = acw.evaluate("ecom-365", name, range(seeds), split="test", **options)
    return played.summary()["final_assets"].mean


def test_it_earns_as_much_as_the_reference_on_the_published_seeds():
    assert assets("trained", 50) >= assets("reference", 50)


def test_it_earns_about_the_same_on_weekly_steps():
    assert assets("trained", 8, days_per_step=7) == pytest.approx(assets("trained", 8), rel=0.15)


def test_it_is_small_and_plays_without_torch():
    program = (
        "import acworld_env as acw, json, sys; acw.evaluate('ecom-365', 'trained', [0], days=10);"
        "print(json.dumps('torch' in sys.modules))"
    )
    assert json_from("-c", program) is False
    assert WEIGHTS.stat().st_size < 1_000_000


def test_it_refuses_a_buyers_seat():
    with pytest.raises(ValueError, match="merchants only"):
        acw.policy("trained", acw.make("ecom-arena"), "buyer_0")
