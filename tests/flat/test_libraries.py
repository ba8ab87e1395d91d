"""The examples for other libraries run, at their smallest budgets, and SuperSuit's wrappers fit."""

import math
import runpy
import sys

import numpy as np
import pytest
import supersuit

import acworld_env as acw
from tests.playing import ROOT

pytestmark = pytest.mark.filterwarnings("ignore:.*(latest versioned|PettingZoo in TorchRL)")


@pytest.mark.parametrize(
    "command",
    [
        "sb3_ppo.py 1 2",
        "sb3_maskable.py 1 4",
        "supersuit_ppo.py 1 1",
        "torchrl_ppo.py ppo 1 4",
        "torchrl_ppo.py mappo 1 4",
    ],
)
def test_an_example_trains_and_evaluates(command, monkeypatch, capsys):
    name, *arguments = command.split()
    monkeypatch.setattr(sys, "argv", [name, *arguments])
    runpy.run_path(str(ROOT / "examples" / name), run_name="__main__")
    last = capsys.readouterr().out.splitlines()[-1]
    assert last.startswith("learned: ") and math.isfinite(float(last.split()[-1]))


def test_supersuits_wrappers_and_vectoriser_outlast_a_bankruptcy():
    """The first merchant opens no store, which costs it ¥1,000 a day."""
    arena = acw.make("ecom-arena", flat=True, days=140, buyers=1)
    env = supersuit.black_death_v3(arena)
    for wrapper in (supersuit.flatten_v0, supersuit.pad_observations_v0, supersuit.frame_stack_v1):
        env = wrapper(env)
    envs = supersuit.pettingzoo_env_to_vec_env_v1(supersuit.agent_indicator_v0(env))
    envs.reset(seed=0)
    actions, playing = np.array([[0] * 5, *[[1, 0, 4, 2, 3]] * 3]), []
    for _ in range(24):
        observations, *_ = envs.step(actions)
        assert observations.shape == (4, *envs.observation_space.shape)
        playing.append(len(arena.agents))
    assert 3 in playing and playing[-1] == 4  # one left, and the next episode has begun
