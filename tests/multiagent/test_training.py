"""Best responses find a gain where there is one and none where there is not, and pools train."""

import json

import numpy as np
import pytest
from typer.testing import CliRunner

import acworld_env as acw
from acworld_env.cli.main import app
from acworld_env.learning.saved import load_policy
from acworld_env.multiagent import self_play as module
from acworld_env.multiagent.best_response import exploit
from acworld_env.multiagent.self_play import self_play
from benchmarks.multiagent import BEST_BUYER, FIXED_PRICE

MARKET = "market-5x5"
SMALL = {"buyers": 2, "merchants": 2, "period_steps": 16}
BOLD = {"horizon": 8, "lr": 0.02}
SHORT = FIXED_PRICE | {"period_steps": 16}


def test_the_known_best_play_takes_all_that_the_fixed_price_leaves():
    rows = acw.evaluate(MARKET, BEST_BUYER, range(50), progress=False, **SHORT).rows
    most = [max(0, row["best_welfare"] - 15) for row in rows]  # the merchant keeps 100 - 85
    assert [row["surplus"] for row in rows] == pytest.approx(most) and 0 in most


def test_no_gain_is_found_against_the_best_play():
    (found,) = exploit(MARKET, BEST_BUYER, 16_000, range(50), **SHORT).values()
    assert not found.exploitable and found.gain.high <= 0 < found.response.low


def test_a_gain_is_found_against_a_weak_policy(tmp_path):
    out = tmp_path / "response.npz"
    (found,) = exploit(
        MARKET, "random", 32_000, range(100), out=out, settings=BOLD, **SHORT
    ).values()
    assert found.exploitable
    for policy, reported in ((out, found.response), ("random", found.frozen)):
        played = acw.evaluate(MARKET, policy, range(100), split="test", progress=False, **SHORT)
        assert played.summary()["surplus"].mean == pytest.approx(reported.mean)


def weights(policy, agent="buyer_0"):
    return policy.fitted(acw.make(MARKET), agent)[1]["own.weight"]


def test_a_network_is_its_own_first_response(tmp_path):
    first = self_play(MARKET, tmp_path / "first.npz", 1, settings={"horizon": 2}, **SMALL)
    words = ["exploit", MARKET, "--policy", str(first.path), "--role", "buyer", "--steps", "1"]
    words += [
        "--ppo",
        "lr=0",
        "--ppo",
        "horizon=2",
        "--seeds",
        "4",
        "--buyers",
        "2",
        "--period-steps",
        "16",
        "--json",
    ]
    words += ["--out", str(tmp_path / "response.npz")]
    found = json.loads(CliRunner().invoke(app, words, catch_exceptions=False).stdout)
    assert found["buyer"]["gain"] == {"mean": 0, "low": 0, "high": 0, "episodes": 4}
    assert np.array_equal(weights(load_policy(tmp_path / "response.npz")), weights(first))


def test_a_greedy_policy_is_measured_against_a_response_that_can_be_greedy_too(tmp_path):
    out, year = tmp_path / "response.npz", {"days": 112, "days_per_step": 7}
    frozen = {"lr": 0, "horizon": 1}
    (found,) = exploit(
        "ecom-365", "trained", 1, range(8), out=out, settings=frozen, **year
    ).values()
    assert load_policy(out).recipe.greedy == ["merchant"]
    assert found.gain[:3] == (0, 0, 0)
    saved = acw.evaluate("ecom-365", out, range(8), split="test", progress=False, **year)
    assert saved.summary()["final_assets"].mean - 100_000 == pytest.approx(found.response.mean)


def test_a_pool_plays_the_other_seats_and_its_past_follows_the_learner(tmp_path, monkeypatch):
    given, make, drawn = [], module.batch_of, set()

    def batch_of(table, opponents):
        given.append(opponents)
        return make(table, opponents, 4)

    def note(steps, gains):
        drawn.add(weights(given[0]["buyer_1"][1]).tobytes())

    monkeypatch.setattr(module, "batch_of", batch_of)
    pool = ["population", "past"]
    self_play(
        MARKET,
        tmp_path / "a.npz",
        12 * 64,
        pool=pool,
        settings={"horizon": 16},
        on_progress=note,
        **SMALL,
    )
    assert given[0].keys() == {"buyer_1", "merchant_1"} and given[0]["buyer_1"][0] == "population"
    assert len(drawn) > 2


def test_the_command_trains_one_role_against_a_pool(tmp_path):
    out = tmp_path / "buyer.npz"
    words = ["selfplay", MARKET, "--out", str(out), "--steps", "1", "--role", "buyer"]
    words += ["--ppo", "horizon=2"]
    CliRunner().invoke(app, [*words, "--pool", "hasty", "--pool", "past"], catch_exceptions=False)
    env, saved = acw.make(MARKET), load_policy(out)
    assert saved.fits(env, "buyer_0") and not saved.fits(env, "merchant_0")


def test_no_file_of_another_kind_and_no_frozen_policy_is_overwritten(tmp_path):
    (notes := tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(ValueError, match=r"ends in \.npz"):
        self_play(MARKET, notes, 1)
    np.savez(arrays := tmp_path / "data.npz", mine=[1])
    with pytest.raises(ValueError, match="not a saved policy"):
        self_play(MARKET, arrays, 1)
    self_play(MARKET, saved := tmp_path / "policy.npz", 1, **SMALL)
    before = {path: path.read_bytes() for path in (notes, arrays, saved)}
    for named in (str(saved), tmp_path):
        with pytest.raises(ValueError, match="overwrite the frozen policy"):
            exploit(MARKET, named, 1, out=saved)
        with pytest.raises(ValueError, match="overwrite the frozen policy"):
            self_play(MARKET, saved, 1, pool=[named])
        with pytest.raises(ValueError, match="overwrite the frozen policy"):
            self_play(MARKET, saved, 1, opponents={"buyer_1": str(named)})
    with pytest.raises(ValueError, match="holds a merchant, which this would not keep"):
        self_play(MARKET, saved, 1, start=saved, roles=["buyer"])
    assert before == {path: path.read_bytes() for path in before} and notes.read_text() == "mine"
    assert self_play(MARKET, saved, 1, start=saved, **SMALL).roles == ["buyer", "merchant"]


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"roles": ["seller"]}, "no free seat is a 'seller'"),
        ({"settings": {"gama": 1}}, "did you mean 'gamma'"),
        ({"settings": {"horizon": 0}}, "horizon must be at least 1"),
        ({"settings": {"horizon": 1.5}}, "horizon: .* valid integer"),
        ({"settings": {"lr": float("nan")}}, "lr must be finite"),
        ({"settings": {"gamma": 2}}, "gamma must be from 0 to 1"),
        ({"start": "past"}, "only be in a pool"),
        ({"seed": 10**30}, "seed"),
        ({"pool": ["populaton"]}, "did you mean 'population'"),
        ({"pool": ["past"], "buyers": 1, "merchants": 1}, "no seat to play"),
    ],
)
def test_a_mistake_is_refused_before_anything_is_written(tmp_path, given, cause):
    with pytest.raises(ValueError, match=cause):
        self_play(MARKET, tmp_path / "a.npz", 1, **given)
    assert not any(tmp_path.iterdir())
