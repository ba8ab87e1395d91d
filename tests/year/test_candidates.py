"""Which products an action can reach, as the shelves show it."""

from collections import defaultdict

import numpy as np
import pytest

import acworld_env as acw
from acworld_env.core.columns import named
from acworld_kernels.year.control.plan import CANDIDATES, Head
from acworld_kernels.year.views import CandidateView, SlotView
from tests.playing import steps

AGENT, COLUMNS = "merchant_0", ("appeal", "current")


def restless(env, agent, seed):
    """The reference, but for a random product whenever it may choose one."""
    careful, rng = acw.policy("reference", env, agent, seed), np.random.default_rng(seed)
    head = env.scenario.heads[Head.PRODUCT]

    def act(observation):
        action = careful(observation)
        action[head] = rng.integers(1, CANDIDATES + 1, head.stop - head.start)
        action[env.scenario.heads[Head.STORE]] *= not observation["stores"].any()
        return action

    return act


def reviews(env_id, **options):
    """At each review, the slots and their candidates. A product is known by its appeal."""
    env = acw.make(env_id, economy={"starting_cash": 10**7}, **options)
    for _, observations, *_ in steps(env, restless, seed=2):
        slots = named(observations[AGENT]["slots"], SlotView)
        candidates = named(observations[AGENT]["candidates"], CandidateView)
        if candidates["present"].all():
            yield slots, {key: candidates[key].reshape(-1, CANDIDATES) for key in COLUMNS}


@pytest.mark.parametrize("options", [{}, {"days_per_step": 28}, {"days_per_step": 5, "slots": 3}])
def test_each_review_deals_a_slot_new_products_of_its_own_beside_the_one_it_holds(options):
    offered = defaultdict(set)
    for slots, candidates in reviews("ecom-365", **options):
        held = candidates["appeal"] == slots["appeal"][:, None]
        assert np.array_equal(held, candidates["current"] == 1)
        assert np.array_equal(held.sum(axis=1), slots["present"])
        for slot, products in enumerate(candidates["appeal"].tolist()):
            offered[slot] |= set(products)
    sizes = [len(products) for products in offered.values()]
    assert np.mean(sizes) > 4 * CANDIDATES
    assert len(set().union(*offered.values())) == sum(sizes)


@pytest.mark.parametrize(
    ("env_id", "options"),
    [("ecom-365-v0", {}), ("ecom-365", {"rules": {"fresh_candidates": False}})],
)
def test_without_the_rule_the_candidates_never_change(env_id, options):
    first, *later = (own["appeal"] for _, own in reviews(env_id, days_per_step=7, **options))
    assert len(later) > 10 and all(np.array_equal(first, own) for own in later)


def test_a_choice_takes_the_product_that_was_shown():
    env = acw.make("ecom-365", days=100, days_per_step=7)
    observations, _ = env.reset(seed=0)
    act, chosen = restless(env, AGENT, 0), 0
    while env.agents:
        shown = named(observations[AGENT]["candidates"], CandidateView)["appeal"]
        action = act(observations[AGENT])
        observations, *_ = env.step({AGENT: action})
        if shown.all():
            choices = action[env.scenario.heads[Head.PRODUCT]]
            wanted = shown.reshape(-1, CANDIDATES)[np.arange(len(choices)), choices - 1]
            assert np.array_equal(named(observations[AGENT]["slots"], SlotView)["appeal"], wanted)
            chosen += 1
    assert chosen == 4


def test_the_reference_plays_the_same_year_with_or_without_the_rule():
    with_rule, without = (
        acw.evaluate("ecom-365", seeds=range(4), rules={"fresh_candidates": on}).rows
        for on in (True, False)
    )
    assert with_rule == without
