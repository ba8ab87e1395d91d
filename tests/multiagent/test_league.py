"""A league's figures are those of plain evaluations, and its folder keeps them safely."""

import json
import shutil
import sys
from functools import partial
from html.parser import HTMLParser

import numpy as np
import pytest
from typer.testing import CliRunner

import acworld_env as acw
from acworld_env.cli.main import app
from acworld_env.learning.networks import make_networks
from acworld_env.learning.saved import Recipe, save_policy
from acworld_env.multiagent import league as module
from acworld_env.multiagent.league import league
from acworld_env.multiagent.standings import rate
from tests.playing import ROOT

MARKET, SMALL, SEEDS = "market-5x5", {"buyers": 2, "merchants": 2}, range(24)
TINY = {"seeds": range(2), "buyers": 1, "merchants": 1, "period_steps": 16}


@pytest.fixture(scope="module")
def standings():
    return league(MARKET, ["colluding", "idle"], SEEDS, **SMALL)


def surplus(agent, policy, others):
    lineup = {"buyer": others, "merchant": others, agent: policy}
    played = acw.evaluate(MARKET, lineup, SEEDS, split="test", progress=False, **SMALL)
    return np.mean([row["surplus"] for row in played.where(agent=agent).rows])


@pytest.mark.parametrize("others", ["reference", "population"])
def test_a_payoff_is_the_mean_over_the_seats_of_a_plain_evaluation(standings, others):
    cell = standings.table("buyer")["colluding"][others]
    own, reference = (
        np.mean([surplus(f"buyer_{seat}", policy, others) for seat in range(2)])
        for policy in ("colluding", "reference")
    )
    assert cell.gain.low < cell.gain.mean == pytest.approx(own)
    assert cell.over_reference.mean == pytest.approx(own - reference)


def test_a_cartel_shows_in_the_prices(standings):
    table = standings.table("merchant", "all")
    cartel, fair = (table[name]["reference"].market for name in ("colluding", "reference"))
    assert cartel["price"].low > fair["price"].high
    assert "price" not in table["idle"]["idle"].market
    assert table["idle"]["idle"].market["welfare"].mean == 0


def test_ratings_follow_the_payoffs_in_any_order(standings):
    assert list(standings.ratings["buyer"])[-1] == "idle"
    noise = np.random.default_rng(0).normal(size=(3, 2, 100))
    gains = {name: noise[rank] - rank for rank, name in enumerate("bca")}
    assert list(rate(gains)) == list("bca")
    assert rate(gains) == rate(dict(reversed(gains.items())))


def test_it_resumes_and_plays_only_what_is_missing_or_damaged(tmp_path, monkeypatch):
    whole = league(MARKET, ["hasty"], out=tmp_path, **TINY)
    missing, damaged, *_ = (tmp_path / "lineups").iterdir()
    missing.unlink()
    damaged.write_text("{")
    played, play = [], module.play_lineup
    monkeypatch.setattr(module, "play_lineup", lambda *given: played.append(1) or play(*given))
    assert league(MARKET, ["hasty"], out=tmp_path, **TINY) == whole
    assert len(played) == 2


def save_buyer(path, seed):
    network = make_networks(acw.make(MARKET), seed)["buyer"]
    save_policy(path, Recipe.of(MARKET, {}, 32), {"buyer": network.arrays()})


def test_it_refuses_another_leagues_folder(tmp_path):
    out, weights = tmp_path / "league", tmp_path / "buyer.npz"
    save_buyer(weights, 0)
    first = league(MARKET, {"mine": weights}, out=out, **TINY)
    assert "mine" in first.ratings["buyer"] and "mine" not in first.ratings["merchant"]
    for change, cause in (({"seeds": range(3)}, "seeds"), ({"split": "train"}, "options")):
        with pytest.raises(ValueError, match=f"another league, which differs in its {cause}"):
            league(MARKET, {"mine": weights}, out=out, **TINY | change)
    save_buyer(weights, 1)
    with pytest.raises(ValueError, match="differs in its policies"):
        league(MARKET, {"mine": weights}, out=out, **TINY)
    with pytest.raises(ValueError, match="holds files, but no league"):
        league(MARKET, ["hasty"], out=tmp_path, **TINY)


@pytest.mark.parametrize("fixed", [False, True])
def test_a_checkpoint_that_is_rewritten_meanwhile_plays_its_first_weights(tmp_path, fixed):
    trained = ROOT / "acworld_env/scenarios/market/weights/trained-buyer.npz"
    weights = shutil.copy(trained, tmp_path / "buyer.npz")
    policies, more = [weights], SMALL | {"period_steps": 64}
    if fixed:
        policies, more = ["hasty"], more | {"opponents": {"buyer_1": str(weights)}}
    before = league(MARKET, policies, **TINY | more)
    during = league(MARKET, policies, on_progress=lambda *_: save_buyer(weights, 1), **TINY | more)
    assert during == before != league(MARKET, policies, **TINY | more)


def enclosing(name):
    return lambda env, agent, seed: acw.policy(name, env, agent, seed)


class Holding:
    def __init__(self, name):
        self.name = name

    def __call__(self, env, agent, seed):
        return acw.policy(self.name, env, agent, seed)


@pytest.mark.parametrize("make", [enclosing, Holding, partial(partial, acw.policy)])
def test_factories_of_one_name_are_told_apart_by_what_is_bound_to_them(tmp_path, make):
    first = league(MARKET, {"mine": make("idle")}, out=tmp_path, **TINY)
    assert league(MARKET, {"mine": make("idle")}, out=tmp_path, **TINY) == first
    with pytest.raises(ValueError, match="differs in its policies"):
        league(MARKET, {"mine": make("hasty")}, out=tmp_path, **TINY)


FIRST, SECOND = enclosing(enclosing("idle")), enclosing(enclosing("hasty"))


def test_the_command_tells_factories_apart_by_the_names_that_were_typed(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", sys.path.copy())
    words = ["league", MARKET, "--out", str(tmp_path), "--seeds", "2", "--buyers", "1"]
    words += ["--merchants", "1", "--period-steps", "16", "--policy"]
    for _ in range(2):
        CliRunner().invoke(app, [*words, f"mine={__name__}:FIRST"], catch_exceptions=False)
    with pytest.raises(ValueError, match="differs in its policies"):
        CliRunner().invoke(app, [*words, f"mine={__name__}:SECOND"], catch_exceptions=False)


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.texts = set(), []
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)

    def handle_data(self, data):
        self.texts.append(data)


def test_the_command_writes_an_offline_page_in_which_names_stay_text(tmp_path):
    name = "<script>[bold]{{ 1 }}</script>"
    words = ["league", "ecom-arena", "--policy", f"{name}=hasty", "--out", str(tmp_path)]
    words += ["--seeds", "2", "--days", "28", "--days-per-step", "7", "--merchants", "2"]
    words += ["--buyers", "0"]
    printed = CliRunner().invoke(app, words, env={"COLUMNS": "200"}, catch_exceptions=False).stdout
    page = Page(tmp_path / "league.html")
    assert name in printed and name in page.texts
    assert not page.tags & {"script", "link", "img"}
    cell = json.loads((tmp_path / "league.json").read_text())["cells"][0]
    assert cell["policy"] == name and cell["market"].keys() == {"welfare", "price", "markup"}


@pytest.mark.parametrize(
    ("env_id", "policies", "seeds", "cause"),
    [
        ("ecom-365", ["idle"], range(2), "at least two free seats"),
        (MARKET, ["hastey"], range(2), "did you mean 'hasty'"),
        (MARKET, ["idle", "idle"], range(2), "two policies are called 'idle'"),
        (MARKET, {"reference": "idle"}, range(2), "kept for the built-in"),
        (MARKET, {"buyer": "idle"}, range(2), "plays every role in a league"),
        (MARKET, [], range(2), "1 to 64 policies"),
        (MARKET, ["idle"], [1, 1], "none of them twice"),
    ],
)
def test_a_mistake_is_refused_before_a_folder_is_made(tmp_path, env_id, policies, seeds, cause):
    with pytest.raises(ValueError, match=cause):
        league(env_id, policies, seeds, out=tmp_path / "league")
    assert not any(tmp_path.iterdir())
