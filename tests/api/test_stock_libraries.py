"""What users of Gymnasium and TorchRL rely on, checked with those libraries."""

import copy
import gc
import pickle

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import data_equivalence
from gymnasium.vector import AutoresetMode

import acworld_env as acw
from tests.api.test_predicates import ALWAYS
from tests.playing import each_kind, make_small, pooled

pytestmark = pytest.mark.filterwarnings("ignore:.*(latest versioned|PettingZoo in TorchRL)")


def assert_same(ours, theirs):
    """In keys, types and values. NaN equals itself."""
    if isinstance(theirs, dict):
        assert ours.keys() == theirs.keys()
        ours, theirs = [ours[key] for key in theirs], list(theirs.values())
    if isinstance(theirs, np.ndarray):
        assert (ours.dtype, ours.shape) == (theirs.dtype, theirs.shape)
    if isinstance(theirs, list | tuple) or getattr(theirs, "dtype", None) == np.dtype(object):
        for own, other in zip(ours, theirs, strict=True):
            assert_same(own, other)
    else:
        np.testing.assert_array_equal(ours, theirs)


def check_vector_env(env_id, mode, **options):
    name, options = f"acworld/{env_id}", pooled(env_id) | options
    native = gymnasium.make_vec(name, 3, autoreset_mode=mode, **options)
    options.pop("copy", None)
    looped = gymnasium.make_vec(name, 3, "sync", {"autoreset_mode": mode}, **options)
    assert native.metadata["autoreset_mode"] == mode
    assert_same(native.reset(seed=0), looped.reset(seed=0))
    ends = np.zeros(3)
    for step in range(1000):
        (actions,) = native.batch.sample().values()
        ours = native.step(actions[:, 0])
        assert_same(ours, looped.step(actions[:, 0]))
        ends += (ended := ours[2] | ours[3])
        mask = ended * (mode == AutoresetMode.DISABLED) | [False, step == 2, False]
        if mask.any():
            assert_same(*(each.reset(options={"reset_mask": mask}) for each in (native, looped)))
        if ends.min() == 2:
            return
    pytest.fail("the episodes did not end")


@each_kind
@pytest.mark.parametrize("mode", AutoresetMode)
def test_the_native_vector_env_returns_all_that_gymnasiums_does(env_id, mode):
    check_vector_env(env_id, mode)


def test_that_holds_for_views_credits_and_own_predicates():
    options = {"credits": True, "predicates": [ALWAYS], "reward": {"always": 1, "mixed": 1}}
    check_vector_env("ecom-365", AutoresetMode.SAME_STEP, copy=False, **options)


@pytest.mark.filterwarnings("error::pytest.PytestUnraisableExceptionWarning")
def test_a_refused_option_raises_once():
    with pytest.raises(ValueError, match="no option 'day'"):
        gymnasium.make_vec("acworld/ecom-365", 2, day=3)
    gc.collect()


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
def test_a_copy_of_the_gymnasium_env_goes_on_alike(clone):
    env = gymnasium.make("acworld/market-5x5")
    clone(env)
    env.reset(seed=0)
    wait = np.zeros(4, int)
    env.step(wait)
    twin = clone(env)
    for _ in range(5):
        assert data_equivalence(twin.step(wait), env.step(wait), exact=True)


def test_an_info_lists_numbers_and_keeps_its_nested_keys():
    info = copy.deepcopy(acw.make("market-5x5").reset(seed=0)[1]["buyer_0"]).copy()
    assert all(isinstance(value, int | float) for value in info.values())
    assert info["refusal"] is None and "predicates" in info
    assert info.get("reward_terms")["profit"] == info["reward_terms/profit"]


@each_kind
def test_torchrl_rolls_out_across_episodes(env_id):
    from torchrl.envs.libs.pettingzoo import PettingZooWrapper

    options = {"buyers": 1, "merchants": 1} if env_id in ("market-5x5", "ecom-arena") else {}
    env = make_small(env_id, **options)
    wrapped = PettingZooWrapper(env, use_mask=True, categorical_actions=True, done_on_any=False)
    for _ in range(2):
        rollout = wrapped.rollout(3)
        role = env.possible_agents[0].rpartition("_")[0]
        assert rollout["next", role, "info", "reward_terms/profit"].shape == (len(rollout), 1)
