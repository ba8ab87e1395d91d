"""Stable-Baselines3's MaskablePPO, with its stock network, on the Gymnasium view of a small shop.

pip install sb3-contrib
python examples/sb3_maskable.py [STEPS]
"""

import sys

import gymnasium
import torch
from sb3_contrib import MaskablePPO
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.vec_env import VecNormalize

import acworld_env as acw

STEPS = int(sys.argv[1]) if sys.argv[1:] else 30_000
SHOP = {"days": 84, "days_per_step": 7, "slots": 1, "reward": "process"}

torch.set_num_threads(1)
torch.distributions.Distribution.set_default_validate_args(False)  # it checks every head, slowly
envs = make_vec_env(lambda: gymnasium.make("acworld/ecom-365-v0", **SHOP), n_envs=32, seed=0)
envs = VecNormalize(envs, norm_obs=False)
model = MaskablePPO(
    "MultiInputPolicy",
    envs,
    n_steps=24,
    batch_size=256,
    n_epochs=3,
    learning_rate=3e-3,
    gamma=0.9,
    seed=0,
)


def learned(env, agent, seed):
    return lambda seen: model.predict(seen, action_masks=seen["action_mask"] != 0)[0]


def report(name, policy):
    played = acw.evaluate("ecom-365", policy, range(20), split="test", **SHOP)
    print(f"{name}: score {played.summary()['score'].mean:.2f}")


report("the reference", "reference")
report("before training", learned)
model.learn(STEPS)
report("after training", learned)
