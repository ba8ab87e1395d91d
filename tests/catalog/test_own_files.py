"""Catalogue tasks on a shop's own file."""

import warnings
from itertools import product

import pytest

import acworld_env as acw
from acworld_env.evaluation import play
from acworld_tasks.catalog.families import FAMILIES
from tests.catalog.shops import saved, shop_rows

IDS = [f"catalog-{name}" for name in FAMILIES]


@pytest.fixture
def shop(tmp_path):
    return saved(tmp_path / "shop.catalog", shop_rows())


@pytest.mark.parametrize("env_id", IDS)
def test_every_capability_is_posed_and_solved(env_id, shop):
    env = acw.make(env_id, catalog=shop)
    for capability, seed in product(acw.capabilities(env_id), range(6)):
        play(env, "reference", seed, {"capability": capability})
        (result,) = env.results().values()
        assert result.score == 1, (capability, seed, result.lost)


def test_replay_needs_the_same_catalogue(shop, tmp_path):
    env, episode = acw.make("catalog-discovery", catalog=shop), tmp_path / "run.acw"
    play(env, "reference", 0)
    env.save(episode)
    assert acw.replay(episode).digest() == env.digest()

    moved = shop.rename(tmp_path / "moved.catalog")
    with pytest.raises(acw.ReplayError, match=r"shop\.catalog cannot be opened"):
        acw.replay(episode)
    assert acw.replay(episode, catalog=moved).results() == env.results()
    for other in (shop_rows(markup=1), [("Mug", "", "", "", 500, 0)]):
        saved(shop, other)
        with pytest.raises(acw.ReplayError, match=r"different catalog|cannot pose"):
            acw.replay(episode)


def test_what_a_small_file_cannot_pose_is_named_with_the_reason(tmp_path):
    path = saved(tmp_path / "two.catalog", [("Hat", size, "", "", 500, 4) for size in "SL"])
    with pytest.warns(UserWarning, match="query_reformulation needs listings with categories"):
        env = acw.make("catalog-discovery", catalog=path)
    for seed in range(6):
        assert play(env, "reference", seed) == {"buyer_0": pytest.approx(1)}
    with pytest.raises(ValueError, match="correct_abstention needs 3 kinds of product"):
        env.reset(options={"capability": "correct_abstention"})
    with pytest.raises(ValueError, match="cannot pose these tasks: cross_merchant_cart needs"):
        acw.make("catalog-multi-item", catalog=path)


def test_a_reset_to_a_difficulty_that_the_file_cannot_pose_says_so(tmp_path):
    path = saved(tmp_path / "two.catalog", [(it, "", "", "", 500, 4) for it in ("Hat", "Mug")])
    env = acw.make("catalog-multi-item", catalog=path, capability="total_budget", difficulty=1)
    with pytest.raises(ValueError, match="total_budget at difficulty 2: it needs 3 kinds"):
        env.reset(options={"difficulty": 2})
    assert play(env, "reference", 0) == {"buyer_0": pytest.approx(1)}


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        (("Hat", "", "", "", 500, 0), "a listing that is in stock"),
        (("***", "", "", "", 500, 1), "titles with words"),
        (("Yacht", "", "", "", 10**8, 1), "prices from 0.02 to 20,971.52"),
        (("Island", "", "", "", 10**10, 1), "has a price of 100,000,000.00"),
    ],
)
def test_an_unusable_file_is_refused(row, cause, tmp_path):
    with warnings.catch_warnings(action="error"), pytest.raises(ValueError, match=cause):
        acw.make("catalog-discovery", catalog=saved(tmp_path / "one.catalog", [row]))


def test_a_file_has_no_size_to_set(shop):
    with pytest.raises(ValueError, match="leave it out with catalog"):
        acw.make("catalog-discovery", catalog=shop, listings=5000)
