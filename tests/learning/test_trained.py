"""The shipped merchant earns what the manual says, and needs no torch."""

import pytest

import acworld_env as acw
from acworld_env.scenarios.year.policies.trained import WEIGHTS
from tests.playing import json_from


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
