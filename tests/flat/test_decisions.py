"""Each head does what the manual says, as the ordinary observation and the results show."""

import numpy as np
import pytest

import acworld_env as acw
from acworld_env.core.columns import named
from acworld_kernels.flat.negotiation import ACCEPT, AS_RECEIPT, WALK_AWAY, NegotiatorFeatures
from acworld_kernels.year import views

SOUND_PLAN = [1, 0, 4, 2, 3]
AMONG_REFERENCES = {"buyer": "reference", "merchant": "reference"}


def always(action):
    return lambda env, agent, seed: lambda observation: np.array(action)


def mean(env_id, policy, measure, episodes, **options):
    played = acw.evaluate(env_id, policy, range(episodes), flat=True, **options)
    return played.summary()[measure].mean


def ordinary(env, key, row):
    return named(env.game.observe(0, "merchant_0")[key], row)


@pytest.mark.parametrize("rank", [1, 5])
def test_store_types_are_counted_from_the_most_appealing(rank):
    env = acw.make("ecom-365", flat=True)
    env.reset(seed=rank)
    by_appeal = np.argsort(-ordinary(env, "types", views.TypeView)["appeal"], kind="stable")
    env.step({"merchant_0": [rank, *SOUND_PLAN[1:]]})
    opened = ordinary(env, "stores", views.StoreView)["store_type"]
    assert np.argwhere(opened).tolist() == [[0, by_appeal[rank - 1]]]


def test_the_heads_set_goods_prices_stock_and_style():
    env = acw.make("ecom-365", flat=True)
    env.reset(seed=0)
    env.step({"merchant_0": SOUND_PLAN})
    offered = ordinary(env, "candidates", views.CandidateView)["volume"].reshape(32, 4)[:8]
    env.step({"merchant_0": [0, 2, 6, 3, 2]})
    slots = ordinary(env, "slots", views.SlotView)[:8]
    assert slots["volume"].tolist() == offered.max(axis=1).tolist()
    for column, value in {"markup": 1.3, "cover": 21 / 28, "style": 3 / 8}.items():
        assert slots[column] == pytest.approx([value] * 8)
    assert ordinary(env, "stores", views.StoreView)["discount"][0] == pytest.approx(0.2)


def test_a_sound_plan_earns_far_more_than_a_random_one():
    sound, random = (
        mean("ecom-365", each, "final_assets", 4) for each in (always(SOUND_PLAN), "random")
    )
    assert sound > max(400_000, 2 * random)


def test_a_named_buyer_fills_its_needs_from_the_cheapest_listing():
    options = {"days": 70, "days_per_step": 1, "opponents": {"merchant": "reference"}}
    assert mean("ecom-arena", always([1, 0, 0, 0, 0]), "needs_met", 2, **options) > 0.3
    assert mean("ecom-arena", always([0] * 5), "spent", 2, **options) == 0


@pytest.mark.parametrize(("agent", "target"), [("buyer_0", 0), ("merchant_0", 3)])
def test_a_trader_gains_by_a_margin_and_loses_past_its_limit(agent, target):
    opponents = AMONG_REFERENCES | {agent: None}
    gaining, losing = (
        acw.evaluate("market-5x5", always(action), range(12), flat=True, opponents=opponents)
        for action in ([4, target], [1, 0])
    )
    gains, losses = ([row["surplus"] for row in each.rows] for each in (gaining, losing))
    assert min(gains) >= 0 and np.mean(gains) > 5 and min(losses) < 0


def concede_slowly(env, agent, seed):
    """Follows the briefs, from the flat observation alone."""

    def act(observation):
        seen = named(observation, NegotiatorFeatures)
        rounds_left = int(seen["rounds_left"].argmax())
        move = 1 + rounds_left // 2 if rounds_left > 2 else 1
        if seen["opening"]:
            move = AS_RECEIPT if seen["receipt"][0] else 6
        elif seen["affordable"][0] and 0 < rounds_left <= 2:
            move = 4
        if rounds_left == 0:
            move = ACCEPT if seen["affordable"][0] else WALK_AWAY
        return np.array([move, int(seen["noted"] and seen["mismatch"] == 0)])

    return act


def test_the_negotiators_view_is_enough_to_follow_the_briefs():
    assert mean("task-negotiation", concede_slowly, "score", 60) > 0.7


def test_two_flat_negotiators_close_a_deal():
    env = acw.make(
        "task-negotiation", flat=True, capability="buyer_zopa", opponents={"merchant": None}
    )
    observations, _ = env.reset(seed=1)
    while env.agents:
        acts = {agent: concede_slowly(env, agent, 0)(observations[agent]) for agent in env.agents}
        observations, *_ = env.step(acts)
    assert all(result.metrics["surplus"] > 0 for result in env.results().values())
