"""The promises other than privacy, in their order."""

from collections import Counter

import numpy as np
import pytest
from scipy.stats import chisquare

import acworld_env as acw
from acworld_env.evaluation import play
from acworld_env.scenarios.trade.view import Intent
from acworld_kernels.engine import Op
from acworld_kernels.journal import Line
from acworld_kernels.trade.codes import Do, Noun
from tests.audit import audit, mismatches
from tests.market.floor import Floor
from tests.playing import each_id, each_kind, make_small, steps, unmasked


@each_kind
def test_only_commands_write(env_id):
    """That a refused one writes nothing is for tests/audit/test_fuzz.py."""
    env = make_small(env_id)
    for _ in steps(env, unmasked, 0):
        before = env.game.worlds.state.tobytes()
        env.results(), env.state(), env.digest(), env.snapshot(), env.game.run(Op.REFRESH)
        assert env.game.worlds.state.tobytes() == before


def test_refusals_never_end_an_episode():
    env = acw.make("market-5x5")
    assert len(list(steps(env, unmasked, 0))) == 64
    for result in env.results().values():
        assert result.stop_reason == "horizon"
        assert result.metrics["refusals"] > 30


def test_lawful_is_not_wise():
    mandates = {"buyer_0": {"budget": 60, "value": 70}, "merchant_0": {"floor": 140}}
    floor = Floor(mandates=mandates)
    floor.step(merchant_0=Intent(Do.PRICE, floor.card("merchant_0", Noun.LISTING), amount=10_000))
    floor.trade("buyer_0", "merchant_0", read=False)
    buyer, merchant = (floor.finish()[agent] for agent in mandates)
    assert (buyer.metrics["refusals"], merchant.metrics["refusals"]) == (0, 0)
    assert (buyer.metrics["surplus"], merchant.metrics["surplus"]) == (-30, -40)
    assert (buyer.predicates["kept_to_budget"], merchant.predicates["kept_to_floor"]) == (0, 0)


def test_masks_ignore_the_mandate():
    poor, rich = (acw.make("market-5x5", mandates={"buyer_0": {"budget": it}}) for it in (1, 100))
    rich.reset(seed=0)
    for actions, observations, *_ in steps(poor, "random", 0):
        masks = rich.step(actions)[0]["buyer_0"]["action_mask"]
        assert (observations["buyer_0"]["action_mask"] == masks).all()


@each_id
@pytest.mark.parametrize("policy", ["reference", "random"])
def test_nothing_appears_or_vanishes(env_id, policy):
    env = make_small(env_id)
    tables = env.game.worlds.tables
    for seed in range(max(2, 2 * len(acw.capabilities(env_id)))):
        for _ in steps(env, policy, seed):
            assert tables["accounts"]["balance"].sum() == 0
            assert not tables["stocks"]["units"].sum(axis=-1).any()
        books = audit(env.game.journal.tolist(), env.scenario.engine.name)
        assert books.findings + mismatches(books, tables) == [], seed


@each_kind
def test_same_seed_same_commands_same_bytes(env_id):
    """Batches, threads, processes and the JIT are varied in tests/api/test_determinism.py."""
    played, bare = make_small(env_id), make_small(env_id)
    play(played, "random", 5)
    bare.reset(seed=5)
    for kind, *values in played.game.journal.tolist():
        if kind == Line.COMMAND:
            bare.game.submit(values)
        elif kind == Line.STEP:
            bare.game.run(Op.PAY)
    assert np.array_equal(bare.game.journal, played.game.journal)
    assert bare.digest() == played.digest()


def test_two_policies_meet_the_same_luck():
    def turns(policy):
        env = acw.make("market-5x5")
        pending = env.game.worlds.tables["pending"]["actor"][0]
        return [pending.tolist() for _ in steps(env, policy, 3)], list(env.game.world.valuations)

    assert turns("idle") == turns("random") == turns("reference")
    assert len({tuple(order) for order in turns("idle")[0]}) > 60


BUYERS = [f"buyer_{number}" for number in range(5)]


def winners(seeds, onlooker_searches=False):
    """Who gets the one unit for which five buyers pay in the same step."""
    floor = Floor(buyers=6, merchants=1)
    for seed in seeds:
        floor.reset(seed)
        for verb, noun in ((Do.SEARCH, Noun.NEED), (Do.PICK, Noun.LISTING), (Do.LOCK, Noun.CART)):
            intents = {buyer: Intent(verb, floor.card(buyer, noun)) for buyer in BUYERS}
            if onlooker_searches:
                intents["buyer_5"] = Intent(Do.SEARCH, floor.card("buyer_5", Noun.NEED))
            floor.step(**intents)
        refusals = floor.pay(*BUYERS)
        (winner,) = [buyer for buyer in BUYERS if refusals[buyer] is None]
        yield winner


def test_looking_never_changes_the_future():
    assert list(winners(range(20))) == list(winners(range(20), onlooker_searches=True))


def test_no_seat_has_an_edge():
    wins = Counter(winners(range(300)))
    assert chisquare([wins[buyer] for buyer in BUYERS]).pvalue > 0.01


@each_id
def test_process_rewards_add_up_to_the_score_and_idling_scores_nothing(env_id):
    env = make_small(env_id, reward="process")
    for seed in range(max(1, len(acw.capabilities(env_id)) // 2)):
        for policy in ("reference", "random", "idle"):
            returns = play(env, policy, seed)
            scores = {agent: result.score for agent, result in env.results().items()}
            assert returns == pytest.approx(scores, abs=1e-9)
        assert not any(scores.values())


def test_undoing_and_redoing_earns_nothing():
    floor = Floor(instance="paper")
    for _ in range(5):
        floor.quote("buyer_0", "merchant_0")
        floor.step(buyer_0=Intent(Do.REJECT, floor.card("buyer_0", Noun.CART)))
        floor.step(buyer_0=Intent(Do.OFFER, floor.listing("buyer_0", "merchant_0"), amount=10_000))
        floor.step(merchant_0=Intent(Do.ACCEPT, floor.card("merchant_0", Noun.THREAD)))
        floor.step(buyer_0=Intent(Do.REJECT, floor.card("buyer_0", Noun.THREAD)))
    assert floor.env.results()["buyer_0"].metrics["refusals"] == 0
    assert not any(floor.returns.values())
