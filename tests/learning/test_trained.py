"""The built-in networks do as well as the manual says, and need no torch."""

import pytest

import acworld_env as acw
from acworld_env.scenarios.market import policies as market
from acworld_env.scenarios.year.policies import trained as year
from tests.playing import json_from


def played(env_id, name, seeds, **options):
    return acw.evaluate(env_id, name, range(seeds), progress=False, split="test", **options)


def assets(name, seeds, **options):
    return played("ecom-365", name, seeds, **options).summary()["final_assets"].mean


def test_the_lone_merchant_earns_far_more_than_the_reference():
    assert assets("trained", 16) > 1.25 * assets("reference", 16)


def test_it_earns_about_the_same_on_weekly_steps():
    assert assets("trained", 8, days_per_step=7) == pytest.approx(assets("trained", 8), rel=0.15)


@pytest.mark.parametrize(
    ("env_id", "seat", "measure", "seeds"),
    [
        ("market-5x5", "buyer_0", "surplus", 200),
        ("market-5x5", "merchant_0", "surplus", 500),
        ("ecom-arena", "buyer_0", "surplus", 12),
        ("ecom-arena", "merchant_0", "final_assets", 12),
    ],
)
def test_it_beats_the_reference_among_the_held_out_population(env_id, seat, measure, seeds):
    others = {"buyer": "population", "merchant": "population", seat: None}
    own, reference = (
        played(env_id, name, seeds, opponents=others) for name in ("trained", "reference")
    )
    assert own.compare(reference)[measure].low > 0


def test_they_are_small_and_play_without_torch():
    program = (
        "import acworld_env as acw, json, sys;"
        "acw.evaluate('ecom-arena', 'trained', [0], days=10);"
        "acw.evaluate('market-5x5', 'trained', [0], period_steps=8);"
        "print(json.dumps('torch' in sys.modules))"
    )
    assert json_from("-c", program) is False
    files = [*market.WEIGHTS.iterdir(), *year.WEIGHTS.iterdir()]
    assert sum(file.stat().st_size for file in files) < 1_500_000


@pytest.mark.parametrize(
    ("env_id", "options"),
    [("market-5x5", {"after_sales": True}), ("ecom-arena", {"merchants": 2, "days": 10})],
)
def test_in_other_spaces_a_network_is_refused_and_the_population_does_without(env_id, options):
    with pytest.raises(ValueError, match="cannot play buyer_0 with these options"):
        acw.policy("trained", acw.make(env_id, **options), "buyer_0")
    assert played(env_id, "population", 8, **options).summary()["buyer/score"].episodes == 8
