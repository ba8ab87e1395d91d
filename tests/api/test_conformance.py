"""PettingZoo's and Gymnasium's own tests, on every id."""

import pickle

import gymnasium
import pettingzoo
import pytest
from gymnasium.utils.env_checker import check_env, data_equivalence
from pettingzoo.test import parallel_api_test, parallel_seed_test, state_test
from pettingzoo.utils import parallel_to_aec

import acworld_env as acw
from tests.playing import each_id, each_kind, make_small, small, steps

pytestmark = pytest.mark.filterwarnings("ignore:ignoring the reset options")


@each_id
def test_pettingzoo_parallel_api(env_id):
    parallel_api_test(make_small(env_id), num_cycles=100)


@each_id
def test_pettingzoo_seeding(env_id):
    parallel_seed_test(lambda: make_small(env_id), num_cycles=50)


@each_id
def test_pettingzoo_state(env_id):
    state_test(parallel_to_aec(make_small(env_id)), make_small(env_id), num_cycles=5)


@each_id
def test_gymnasium_check_env(env_id):
    check_env(gymnasium.make(f"acworld/{env_id}-v0", **small(env_id)).unwrapped)


@each_kind
def test_pettingzoo_knows_the_ids(env_id):
    env = pettingzoo.make("parallel", f"acworld/{env_id}-v0", **small(env_id))
    assert env.metadata["name"] == f"acworld/{env_id}-v0"


@each_kind
def test_a_pickled_environment_goes_on_alike(env_id):
    env = make_small(env_id)
    actions, *_ = next(steps(env, "reference", seed=1))
    twin = pickle.loads(pickle.dumps(env))
    assert data_equivalence(env.step(actions), twin.step(actions), exact=True)
    assert env.digest() == twin.digest()


def test_all_task_ids_share_their_spaces():
    envs = [acw.make(env_id) for env_id in acw.ids() if env_id.startswith("task-")]
    spaces = [
        (env.observation_space(agent), env.action_space(agent))
        for env in envs
        for agent in env.possible_agents
    ]
    assert all(pair == spaces[0] for pair in spaces)
