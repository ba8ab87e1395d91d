"""Networks and their files as batched policies."""

import numpy as np

import acworld_env as acw
from acworld_env.learning.acting import as_policy
from acworld_env.learning.saved import Recipe, load_policy, save_policy
from tests.learning.playing import shaken
from tests.playing import json_from
from tests.released.test_policy_files import FOLDER


def test_frozen_opponents_play_alike_alone_and_in_any_batch():
    frozen = as_policy(shaken("market-5x5"))
    opponents = {"buyer": frozen, "merchant": frozen, "buyer_0": None}
    batch = acw.make_batch("market-5x5", 5, opponents=opponents)
    env = acw.make("market-5x5", opponents=opponents)
    batch.reset(seed=10)
    env.reset(seed=13)
    for _ in range(12):
        batch.step({"buyer": np.zeros((5, 1, 4), np.int64)})
        env.step({"buyer_0": np.zeros(4, np.int64)})
    assert batch.digests()[3] == env.digest()


def test_a_draw_changes_with_the_seed_the_seat_and_the_step():
    env, frozen = acw.make("market-5x5"), as_policy(shaken("market-5x5"))
    observation = env.reset(seed=0)[0]["buyer_0"]

    def drawn(agent, seed):
        act = frozen(env, agent, seed)
        return [act(observation)[0] for _ in range(20)]

    first = drawn("buyer_0", 0)
    assert len(set(first)) > 1
    assert drawn("buyer_0", 1) != first == drawn("buyer_0", 0) != drawn("buyer_1", 0)


WITHOUT_TORCH = """
import json, pathlib, sys
sys.modules["torch"] = None
import acworld_env as acw
from acworld_env.learning.saved import load_policy

legal = []
for folder in pathlib.Path(sys.argv[1]).iterdir():
    saved = load_policy(folder)
    env = acw.make(saved.recipe.env_id, **saved.recipe.options)
    for agent, seen in env.reset(seed=0)[0].items():
        legal.append(bool(env.action_space(agent).contains(saved(env, agent, 0)(seen))))
print(json.dumps(legal))
"""


def test_released_files_play_without_torch():
    legal = json_from("-c", WITHOUT_TORCH, FOLDER)
    assert len(legal) > 10
    assert all(legal)


def test_a_run_with_a_users_predicate_is_tested_without_it(tmp_path):
    lean = acw.Predicate("lean", lambda facts: facts["status"]["stock"] < 1.5, role="merchant")
    for reward, kept in [({"profit": 1, "lean": 2}, {"reward": {"profit": 1}}), ({"lean": 2}, {})]:
        path = tmp_path / f"{len(reward)}.npz"
        save_policy(path, Recipe.of("ecom-365", {"predicates": [lean], "reward": reward}, 8), {})
        assert load_policy(path).test_options("ecom-365") == kept | {"split": "test"}
