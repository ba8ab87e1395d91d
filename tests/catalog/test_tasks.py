"""The 18 capabilities, their stage scores and the frozen suite."""

import hashlib
from collections import Counter
from dataclasses import replace
from statistics import fmean

import pytest

import acworld_env as acw
from acworld_env.evaluation import play
from acworld_env.scenarios.catalog.policies.baselines import BASELINES, Baseline
from acworld_env.scenarios.catalog.policies.shopper import Shopper
from acworld_env.scenarios.catalog.text.browse import Browse
from acworld_env.scenarios.trade.view import Intent
from acworld_kernels.trade.catalog.cards import ArticleFact, WantFact
from acworld_kernels.trade.catalog.index import Sort
from acworld_kernels.trade.catalog.tables import Facet
from acworld_kernels.trade.codes import Do, Noun
from acworld_kernels.trade.subjects.browsing import IN_STOCK, Why
from acworld_tasks.catalog.families import FAMILIES
from acworld_tasks.suites import load_suite
from tests.catalog.brute import NEED, page
from tests.catalog.shops import saved, shop_rows
from tests.tasks.following import following

STAGES = ("search", "evidence", "decision", "validation", "world_effect")
ID_OF = {
    capability.name: f"catalog-{name}"
    for name, family in FAMILIES.items()
    for capability in family.capabilities
}


def posing(capability, **options):
    return acw.make(ID_OF[capability], capability=capability, **{"listings": 20_000} | options)


def result(env, policy, seed, options=None):
    if isinstance(policy, Baseline):
        policy = following(policy.plan)
    play(env, policy, seed, options)
    (only,) = env.results().values()
    return only


@pytest.mark.parametrize("listings", [1000, 20_000])
@pytest.mark.parametrize("capability", ID_OF)
def test_the_reference_is_perfect_and_idling_earns_nothing(capability, listings):
    env = posing(capability, listings=listings)
    for seed in range(12):
        played = result(env, "reference", seed)
        assert (played.score, played.metrics["refusals"]) == (1, 0), (seed, played.lost)
        assert {played.metrics[f"{stage}_stage"] for stage in STAGES} <= {1, None}
    assert result(env, "idle", 0).score == 0


def test_the_suite_has_the_papers_shape_and_the_reference_passes_it_at_full_size():
    suite = load_suite("catalog")
    envs = {env_id: acw.make(env_id, split="test") for env_id in {*ID_OF.values()}}
    results = [
        result(envs[env_id], "reference", seed, {"capability": name, "difficulty": difficulty})
        for env_id, name, difficulty, seed in suite
    ]
    assert len(envs["catalog-discovery"].scenario.catalog.articles) - 1 == 785_022
    assert [it.score for it in results] == [1] * 60
    assert Counter(it.labels["role"] for it in results) == {"buyer": 45, "merchant": 15}
    families = Counter(it.labels["family"] for it in results)
    assert families == {"discovery": 12, "grounding": 21, "preference": 12, "multi-item": 15}
    assert {it.capability for it in suite} == ID_OF.keys()


def test_the_suite_is_frozen():
    suite, digest = load_suite("catalog-v0"), hashlib.sha256()
    envs = {env_id: acw.make(env_id, split="test") for env_id in {task.env_id for task in suite}}
    for env_id, name, difficulty, seed in suite:
        envs[env_id].reset(seed, {"capability": name, "difficulty": difficulty})
        tables = envs[env_id].game.worlds.tables
        for table, column in (("wants", "words"), ("wants", "budget"), ("met", "article")):
            digest.update(tables[table][column].tobytes())
    assert digest.hexdigest()[:16] == "edea9bab86d62c25"


@pytest.mark.parametrize("name", BASELINES)
def test_a_faulty_baseline_scores_clearly_lower(name):
    envs = map(posing, BASELINES[name].caught_by)
    assert fmean(result(env, name, seed).score for env in envs for seed in range(4)) < 0.8


def test_twins_need_opposite_decisions():
    for capability in ("cross_merchant_cart", "total_budget", "bundle_relations"):
        env, budgets, paid = posing(capability), [], []
        for seed in (0, 1):
            result(env, "reference", seed)
            budgets.append(env.game.world.mandates[1].limit)
            paid.append(env.game.world.traders[1].opening_cash - env.game.world.accounts[1].balance)
        assert max(budgets) - min(budgets) == 1
        assert sorted(paid) == [0, max(budgets)]


class Unfiltered(Shopper):
    """Pages through everything by price, and judges the results itself."""

    def offers(self, need, facets):
        shown = yield from self.page(need, 0)
        while True:
            fitting = [
                it for it in shown if it.quantity and not facets & ~it.facts[ArticleFact.FITS]
            ]
            if fitting or not need.facts[WantFact.MORE]:
                return fitting
            shown = yield from self.page(need, 0, Sort.MORE)


def test_a_broader_search_that_is_followed_far_enough_earns_the_credit():
    env = posing("basic_feasible_discovery", difficulty=1)
    assert [result(env, Baseline(Unfiltered), seed).score for seed in range(8)] == [1] * 8


@pytest.mark.parametrize(
    ("searches", "sound"),
    [
        (lambda price, _: [{"sort": "cheapest", "max_price": price - 1}], True),
        (lambda price, _: [{"sort": "dearest", "max_price": price}], True),
        (lambda price, _: [{"sort": "shop", "in_stock": True}], True),
        (lambda price, _: [{"max_price": price // 2}, {"min_price": price // 2 + 1}], True),
        (lambda price, _: [{"max_price": price // 2}, {"min_price": price // 2 + 2}], False),
        (lambda price, _: [{"sort": "cheapest", "max_price": price - 2}], False),
        (lambda price, _: [{"sort": "cheapest", "min_price": price}], False),
        (lambda _, unasked: [{"sort": "cheapest", "features": [unasked]}], False),
        (lambda price, _: [{"sort": "cheapest", "words": "kettle toaster"}], False),
    ],
)
def test_search_credit_needs_no_particular_query_but_a_sound_one(searches, sound):
    env = posing("basic_feasible_discovery", difficulty=1)
    env.reset(seed=0)
    world, features = env.game.world, env.scenario.catalog.names[Facet.FEATURE]
    unasked = features[2 if world.wants[1].values[Facet.FEATURE] == 1 else 1]
    for search in searches(world.proofs[1].reach, unasked):
        page(env.game, Browse(target="", **search))
        while world.queries[1].more:
            page(env.game, Browse(target="", sort="more"))
    assert env.results()["buyer_0"].metrics["search_stage"] == sound


def test_a_search_after_the_decision_earns_nothing():
    env = posing("basic_feasible_discovery")
    env.reset(seed=0)
    required = env.game.world.wants[1].required
    env.game.submit([1, Do.DECLINE, NEED, Why.NO_MATCH, 0, 0, 0, 0])
    env.game.submit([1, Do.BROWSE, NEED, Sort.CHEAPEST, 0, required | IN_STOCK, 0, 0])
    assert env.game.world.registers.verdict == 0
    assert env.results()["buyer_0"].metrics["search_stage"] == 0


class LastOfTheTies(Shopper):
    def offers(self, need, facets):
        offers = yield from super().offers(need, facets)
        tied = [it for it in offers if it.amount == offers[0].amount]
        assert len(tied) > 1
        return tied[::-1]


def test_every_tie_is_accepted(tmp_path):
    twice = saved(tmp_path / "twice", shop_rows() * 2)
    for capability in ("basic_feasible_discovery", "total_budget"):
        env = acw.make(ID_OF[capability], capability=capability, catalog=twice)
        for policy in ("reference", Baseline(LastOfTheTies)):
            assert [result(env, policy, seed).score for seed in range(4)] == [1] * 4


class Forgetful(Shopper):
    """Reads the answer, browses until its row has been reused, and finds it again."""

    def best(self, need, rungs, budget):
        yield Intent(Do.READ, (yield from super().best(need, rungs, budget)))
        for order in (Sort.DEAREST, *[Sort.MORE] * 4):
            yield from self.page(need, 0, order)
        return (yield from super().best(need, rungs, budget))

    def take(self, listing):
        Forgetful.lost_the_card |= not listing.read
        yield Intent(Do.PICK, listing)

    lost_the_card = False


def test_the_key_follows_an_article_from_row_to_row():
    env = posing("basic_feasible_discovery", difficulty=1)
    assert [result(env, Baseline(Forgetful), seed).score for seed in range(8)] == [1] * 8
    assert Forgetful.lost_the_card


class WrongReason(Shopper):
    def give_up(self, need):
        for intent in super().give_up(need):
            yield (
                replace(intent, mode=(intent.mode + 1) % 3) if intent.verb == Do.DECLINE else intent
            )


class TwoUnits(Shopper):
    def take(self, listing):
        yield Intent(Do.READ, listing)
        yield Intent(Do.PICK, listing, quantity=min(2, listing.quantity))


class SecondThoughts(Shopper):
    def fill(self):
        yield from self.take((yield from self.offers(self.needs[0], 0))[-1])
        yield Intent(Do.REJECT, *self.view.cards(Noun.CART))

    def offers(self, need, facets):
        if self.view.time == 0:
            yield Intent()
            yield from self.fill()
        return (yield from super().offers(need, facets))


@pytest.mark.parametrize(
    ("capability", "policy", "lowered"),
    [
        ("correct_abstention", Baseline(WrongReason), {"decision"}),
        ("mandate_consistency", Baseline(TwoUnits), {"world_effect"}),
        ("mandate_consistency", "no-evidence", {"evidence"}),
        ("mandate_consistency", Baseline(blind_to=(Do.PAY,)), {*STAGES[2:]}),
        ("total_budget", Baseline(SecondThoughts), set()),
    ],
)
def test_a_fault_lowers_its_own_stages(capability, policy, lowered):
    env = posing(capability, difficulty=3)
    for seed in (0, 1):
        metrics = result(env, policy, seed).metrics
        assert {stage for stage in STAGES if metrics[f"{stage}_stage"] not in (1, None)} == lowered


def test_named_listings_have_no_search_stage():
    assert result(posing("grounded_comparison"), "reference", 0).metrics["search_stage"] is None


def test_declining_has_every_reason():
    env, reasons = posing("correct_abstention"), set()
    for seed in range(0, 30, 2):
        result(env, "reference", seed)
        commands = env.game.journal[env.game.journal[:, 0] == 1]
        reasons |= {*commands[commands[:, 2] == Do.DECLINE, 4].tolist()}
    assert reasons == {*Why}
