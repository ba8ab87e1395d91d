"""The pool of markets that version 1 draws from."""

import numpy as np
import pytest

import acworld_env as acw
from acworld_env.evaluation import play
from acworld_kernels.chance import next_seed
from acworld_tasks.year.market import generate_market
from acworld_tasks.year.options import POOLED_MARKETS


def digest_of(seed, **options):
    env = acw.make("ecom-365", days=20, **options)
    play(env, "reference", seed)
    return env.digest()


@pytest.mark.parametrize("split", ["train", "test"])
def test_a_seed_plays_in_the_market_that_market_seed_would_pin(split):
    seed = POOLED_MARKETS + 1
    pooled = digest_of(seed, split=split)
    assert pooled == digest_of(seed, split=split, market_seed=1)
    assert pooled != digest_of(seed, split=split, market_seed=0)


def test_version_0_and_the_papers_id_keep_one_market():
    for env_id in ("ecom-365-v0", "ecom-arena-v0", "ecom-365-paper"):
        env = acw.make(env_id)
        env.reset(seed=5)
        assert env.scenario.market_of(env.game.world) is generate_market("train", 0)


def test_one_environment_generates_only_the_markets_that_it_needs():
    before = generate_market.cache_info().misses
    acw.make("ecom-365", split="test").reset(seed=7)
    assert generate_market.cache_info().misses - before <= 2


@pytest.mark.parametrize("threads", [1, 2])
def test_each_world_of_a_batch_changes_market_at_an_automatic_reset(threads):
    batch = acw.make_batch("ecom-365", 3, threads=threads, days=4)
    batch.reset(seed=0)
    for _ in range(5):
        batch.step(batch.sample())
    envs = [
        acw.make("ecom-365", days=4, market_seed=next_seed(n) % POOLED_MARKETS) for n in range(3)
    ]
    for world, env in enumerate(envs):
        env.reset(seed=next_seed(world))
    for _ in range(4):
        actions = batch.sample()
        observations, *_ = batch.step(actions)
        for world, env in enumerate(envs):
            seen = env.step({"merchant_0": actions["merchant"][world, 0]})[0]["merchant_0"]
            assert np.array_equal(seen["slots"], observations["merchant"]["slots"][world, 0])
    assert batch.digests() == [env.digest() for env in envs]


def test_a_snapshot_brings_its_market_with_it():
    env, other = (acw.make("ecom-365", days=20) for _ in range(2))
    env.reset(seed=1)
    other.reset(seed=2)
    other.restore(env.snapshot())
    assert other.game.world.products[1].price == env.game.world.products[1].price
    space = env.action_space("merchant_0")
    space.seed(0)
    while env.agents:
        actions = {"merchant_0": space.sample()}
        env.step(actions)
        other.step(actions)
    assert other.digest() == env.digest()
