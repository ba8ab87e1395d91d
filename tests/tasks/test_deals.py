"""What the negotiation and multi-item families promise beyond the checks on every task."""

import pytest

import acworld_env as acw
from acworld_env.evaluation import play
from acworld_env.scenarios.trade.view import TradeView
from acworld_kernels.trade.codes import Noun
from tests.tasks.faults.negotiation import offering
from tests.tasks.following import following

NEGOTIATIONS = acw.capabilities("task-negotiation")


def outcome(env, seed, policy="reference"):
    play(env, policy, seed)
    return env.results()


def view_for(env, observation):
    view = TradeView(env.scenario)
    view.look(observation)
    return view


def first_sight(env, seed):
    """The limit and the cards, whatever slots they fell into."""
    (observation,) = env.reset(seed=seed)[0].values()
    view = view_for(env, observation)
    cards = [(it.noun, it.kind, it.amount, it.base, it.extra, it.facts) for it in view.cards()]
    return view.goal, view.limit, sorted(cards)


@pytest.mark.parametrize("capability", NEGOTIATIONS)
def test_twins_look_the_same_and_end_in_opposite_ways(capability):
    env = acw.make("task-negotiation", capability=capability)
    for seed in range(0, 8, 2):
        assert first_sight(env, seed) == first_sight(env, seed + 1)
        twins = [result for it in (seed, seed + 1) for result in outcome(env, it).values()]
        assert [result.score for result in twins] == [1, 1]
        assert sorted(result.metrics["surplus"] > 0 for result in twins) == [False, True]


@pytest.mark.parametrize("capability", NEGOTIATIONS)
def test_two_references_both_pass_and_share_the_surplus(capability):
    other = "merchant_0" if capability.startswith("buyer") else "buyer_0"
    env = acw.make("task-negotiation", capability=capability, opponents={other: None})
    for seed in range(8):
        observations, _ = env.reset(seed=seed)
        limits = {agent: view_for(env, seen).limit for agent, seen in observations.items()}
        results = outcome(env, seed)
        assert [result.score for result in results.values()] == [1, 1]
        overlap = max(0, limits["buyer_0"] - limits["merchant_0"]) / 100
        assert sum(it.metrics["surplus"] for it in results.values()) == pytest.approx(overlap)


@pytest.mark.parametrize("capability", ["buyer_zopa", "merchant_zopa"])
def test_a_better_price_earns_more_surplus_and_more_score(capability):
    env = acw.make("task-negotiation-v0", capability=capability, difficulty=1)

    def totals(height):
        policy = following(offering(height))
        results = [it for seed in range(10) for it in outcome(env, seed, policy).values()]
        deals = [it for it in results if it.metrics["surplus"] > 0]
        assert len(deals) == 5
        return sum(it.metrics["surplus"] for it in deals), sum(it.score for it in deals)

    surpluses, scores = zip(*map(totals, (0, 2, 3)), strict=True)
    assert surpluses[0] < surpluses[1] < surpluses[2]
    assert scores[0] < scores[1] < scores[2]


def test_a_tight_budget_fits_in_one_twin_and_misses_by_a_cent_in_the_other():
    env, twins = acw.make("task-multi-item", capability="total_budget"), 0
    for pair in range(10):
        bought = {
            first_sight(env, seed)[1]: outcome(env, seed)["buyer_0"].metrics["surplus"] > 0
            for seed in (2 * pair, 2 * pair + 1)
        }
        if max(bought) - min(bought) <= 1:  # about half the pairs are twins
            assert bought == {min(bought): False, min(bought) + 1: True}
            twins += 1
    assert twins >= 3


@pytest.mark.parametrize("capability", acw.capabilities("task-multi-item")[-3:])
def test_neither_place_nor_size_on_the_menu_gives_the_total_away(capability):
    env = acw.make("task-multi-item", capability=capability, difficulty=5)
    places, ranks = [], []
    for seed in range(0, 160, 2):
        observations, _ = env.reset(seed=seed)
        act = acw.policy("reference", env, "merchant_0")
        while env.agents:
            observations, *_ = env.step({"merchant_0": act(observations["merchant_0"])})
        view = view_for(env, observations["merchant_0"])
        total = max(view.cards(Noun.FIGURE), key=lambda figure: figure.kind)
        menu = [amount for amount in total.choices if amount]
        places.append(menu.index(total.amount))
        ranks.append(sorted(menu).index(total.amount))
    for drawn in (places, ranks):
        assert max(map(drawn.count, drawn)) < len(drawn) / 3
