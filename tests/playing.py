"""What tests of every id share: small settings, and ways to play them."""

import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import acworld_env as acw
from acworld_env.core.rewards import PRESETS

ROOT = Path(__file__).parent.parent

_SMALL = {"ecom": {"days": 12}, "catalog": {"listings": 20_000}}

each_id = pytest.mark.parametrize("env_id", acw.ids())
each_kind = pytest.mark.parametrize(
    "env_id",
    [
        env_id
        for env_id in ("ecom-365", "ecom-arena", "market-5x5", "task-all", "catalog-multi-item")
        if env_id in acw.ids()
    ],
)


def small(env_id):
    """Options under which an id's episodes are quick."""
    return dict(_SMALL.get(env_id.removeprefix("acworld/").partition("-")[0], {}))


def pooled(env_id):
    """The same, with a pool of tasks that is quick to build."""
    return small(env_id) | ({"levels": 16} if acw.capabilities(env_id) else {})


def presets(env_id):
    """The reward presets that apply. A year has no final state to judge, nor a strict success."""
    return [it for it in PRESETS if not (env_id.startswith("ecom") and it in ("state", "success"))]


def make_small(env_id, **options):
    return acw.make(env_id, **small(env_id) | options)


def unmasked(env, agent, seed):
    """A policy factory that ignores the mask."""
    rng, heads = np.random.default_rng([seed, *agent.encode()]), env.action_space(agent).nvec
    return lambda observation: rng.integers(heads)


def steps(env, policy, seed):
    """Play an episode, and yield the actions of each step with all that the step returned."""
    observations, _ = env.reset(seed=seed)
    acts = {agent: acw.policy(policy, env, agent, seed or 0) for agent in env.agents}
    while env.agents:
        actions = {agent: np.array(acts[agent](observations[agent])) for agent in env.agents}
        observations, *rest = env.step(actions)
        yield actions, observations, *rest


def variables():
    """The environment in which another interpreter finds this checkout."""
    paths = os.pathsep.join(str(ROOT / folder) for folder in (".", "tasks", "kernels"))
    return os.environ | {"PYTHONPATH": paths}


def python(*arguments, cwd=None, **more_variables):
    return subprocess.run(
        [sys.executable, *map(str, arguments)],
        env=variables() | more_variables,
        cwd=cwd,
        capture_output=True,
        text=True,
        check=False,
    )


def json_from(*arguments, **more_variables):
    process = python(*arguments, **more_variables)
    assert process.returncode == 0, process.stderr
    return json.loads(process.stdout)
