"""What needs no running Ray."""

import socket

import numpy as np
import pytest

import acworld_env as acw
from tests.playing import ROOT, json_from

pytest.importorskip("acworld_env.rllib")

from ray.rllib.env.env_context import EnvContext
from ray.rllib.utils.postprocessing.value_predictions import compute_value_targets
from ray.rllib.utils.pre_checks.env import check_multiagent_environments

from acworld_env.learning.advantages import estimate_advantages
from acworld_env.rllib import cluster, envs
from acworld_tasks.registry import find_spec


def test_ray_is_started_in_one_file_only():
    folders = ("acworld_env", "benchmarks", "docs", "examples", "tests")
    sources = [it for folder in folders for it in (ROOT / folder).rglob("*.py")]
    starting = [it.name for it in sources if ".".join(["ray", "init("]) in it.read_text("utf-8")]
    assert starting == ["cluster.py"]


def test_a_new_ray_gets_every_loopback_setting(monkeypatch):
    seen = {}

    def init(**arguments):
        home = cluster.Path.home()
        seen.update(arguments, **cluster.os.environ)
        seen["bootstrap"] = (home / "ray_bootstrap_config.yaml").read_text()

    monkeypatch.setattr(cluster.ray, "init", init)
    monkeypatch.setenv("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "1")
    cluster._start(None)
    expected = {
        "address": "local",
        "include_dashboard": False,
        "_node_ip_address": "127.0.0.1",
        "RAY_USAGE_STATS_ENABLED": "0",
        "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
        "bootstrap": "{}",
    }
    assert {name: seen[name] for name in expected} == expected


def test_ray_does_not_start_itself_even_if_it_was_imported_first():
    """`init` is replaced, so that a failure here starts nothing either."""
    program = """
import contextlib, json, ray
calls = []
ray.init = lambda *arguments, **more: calls.append(more)
import acworld_env.rllib
from ray.tune.tune import _ray_auto_init
_ray_auto_init("a test")
with contextlib.suppress(ray.exceptions.RaySystemError):
    ray.put(0)
print(json.dumps(calls))
"""
    assert json_from("-c", program) == []


def test_a_bad_address_is_refused_at_once():
    with pytest.raises(ValueError, match="HOST:PORT"):
        cluster._join("127.0.0.1")
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        with pytest.raises(ConnectionError, match="no Ray cluster answers"):
            cluster._join(f"127.0.0.1:{deaf.getsockname()[1]}")


def test_copies_pass_rllibs_checks_and_still_play_different_episodes():
    seeds = set()
    for runner in (1, 2):
        context = EnvContext({"buyers": 2, "merchants": 1}, worker_index=runner)
        for _ in range(2):
            copy = envs._create(find_spec("market-5x5"), context)
            check_multiagent_environments(copy)
            copy.reset()
            seeds.add(copy.world.game.world.header.seed)
    assert len(seeds) == 4


def test_vectors_with_neighbouring_seeds_share_no_episode():
    worlds = envs._create(find_spec("task-discovery"), {"num_envs": 8, "levels": 16})
    assert len({*worlds.reset(seed=8)[1]["seed"], *worlds.reset(seed=9)[1]["seed"]}) == 16


def test_an_episode_ends_for_rllib_when_its_last_agent_stops():
    env = envs.SharedWorld("market-5x5", (), {"period_steps": 16})
    observations, _ = env.reset(seed=0)
    acts = {agent: acw.policy("reference", env.world, agent) for agent in observations}
    while env.world.agents:
        actions = {agent: acts[agent](observations[agent]) for agent in env.world.agents}
        observations, _, terminated, truncated, _ = env.step(actions)
        assert terminated["__all__"] + truncated["__all__"] == (not env.world.agents)


def test_each_part_has_the_advantages_that_rllib_would_give_it():
    rewards, values = np.random.default_rng(0).normal(size=(2, 7, 3)).astype(np.float32)
    going = np.ones((6, 1), bool)
    advantages = estimate_advantages(rewards[:-1, None], values[:, None], going, 0.9, 0.7)[:, 0]
    cut = np.arange(7) == 5
    for part in range(3):
        targets = compute_value_targets(values[:, part], rewards[:, part], 0 * cut, cut, 0.9, 0.7)
        assert advantages[:, part] == pytest.approx((targets - values[:, part])[:-1], abs=1e-5)
