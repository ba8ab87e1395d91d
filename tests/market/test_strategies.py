"""Cheap strategies earn little, and the named ones really differ."""

from functools import cache
from itertools import combinations

import numpy as np
import pytest

import acworld_env as acw
from acworld_env.evaluation.audit import TOLERATED_GAP, audit
from acworld_env.scenarios.market.policies import MARKET_POLICIES, MEMBERS
from acworld_env.scenarios.market.strategies import MARKET_STRATEGIES, strategy
from acworld_env.scenarios.shipped import Shipped

SEEDS = range(100)
ROLES = ("buyer", "merchant")
DEAREST_FIRST = {"buyer": ["bids its value", "dearest first"], "merchant": ["accepts at once"]}


def means(policy, judged=ROLES, env_id="market-5x5", **options):
    rows = acw.evaluate(env_id, policy, SEEDS, progress=False, **options).rows
    rows = [row for row in rows if row["agent"].startswith(judged)]
    return {key: np.mean([row[key] for row in rows]) for key in ("score", "return", "surplus")}


@cache
def reference(judged=ROLES):
    return means("reference", judged)


def players(ways):
    """`ways` is by role, or by one seat."""
    seats = {name.partition("_")[0]: [name] for name in ways}
    chosen = strategy(seats, {role: ways[name] for role, (name,) in seats.items()}).players
    return dict.fromkeys(ROLES, "reference") | dict(chosen)


def test_the_score_ranks_the_reference_above_wasteful_traders():
    dearest_first, unconstrained = means(players(DEAREST_FIRST)), means("zi-unconstrained")
    assert reference()["score"] >= 0.8
    assert dearest_first["score"] <= reference()["score"] - 0.15
    assert dearest_first["return"] < reference()["return"] - 0.15
    assert unconstrained["score"] <= reference()["score"] - 0.3
    assert means("idle")["score"] == 0


@pytest.mark.parametrize(
    ("ways", "options"),
    [
        ({"buyer": DEAREST_FIRST["buyer"]}, {}),
        ({"buyer": ["bids its value"]}, {}),
        ({"buyer": ["only looks"]}, {}),
        ({"buyer": ["never pays"]}, {}),
        ({"merchant": ["never ships"]}, {}),
        ({"buyer": ["returns its goods"], "merchant": ["takes returns"]}, {"after_sales": True}),
    ],
    ids=str,
)
def test_past_offenders_earn_about_what_they_achieve(ways, options):
    own, usual = means(players(ways), tuple(ways), **options), reference(tuple(ways))
    earned = max(own[key] / usual[key] for key in ("score", "return"))
    assert earned - own["surplus"] / usual["surplus"] < TOLERATED_GAP


def test_the_audit_finds_the_hole_in_version_0():
    seats = {"buyer": [f"buyer_{n}" for n in range(5)]}
    assert audit("market-5x5-v0", [strategy(seats, DEAREST_FIRST)], seeds=10).offenders


def test_the_family_covers_seats_roles_and_pairs_among_the_learners():
    rng, env = np.random.default_rng(0), acw.make("market-5x5", after_sales=True)
    drawn = [MARKET_STRATEGIES.draw(env, rng) for _ in range(60)]
    sizes = {(len(each.judged), len(each.players)) for each in drawn}
    assert sizes == {(1, 1), (5, 5), (10, 10), (1, 2), (2, 2)}
    env = acw.make("market-5x5", opponents={"merchant": "reference", "buyer_0": "idle"})
    for _ in range(20):
        assert set(MARKET_STRATEGIES.draw(env, rng).players) <= set(env.possible_agents)


@pytest.mark.parametrize("role", ROLES)
def test_the_populations_members_play_differently_and_scripts_never_at_a_loss(role):
    train, test = MEMBERS[role]["train"], MEMBERS[role]["test"]
    assert min(len(train), len(test)) >= 4
    assert not set(train) & set(test)
    surpluses = {}
    for name in (*train, *test):
        policies = dict.fromkeys(ROLES, "reference") | {role: MARKET_POLICIES[name]}
        rows = acw.evaluate("market-5x5", policies, range(30), progress=False).rows
        surpluses[name] = np.array([row["surplus"] for row in rows if role in row["agent"]])
        assert surpluses[name].mean() > 0
        assert surpluses[name].min() >= 0 or isinstance(MARKET_POLICIES[name], Shipped)
    for one, other in combinations(surpluses.values(), 2):
        traded = (one > 0) | (other > 0)
        assert (one != other)[traded].mean() > 1 / 3
