"""One network for the arena's three merchants, through SuperSuit and Stable-Baselines3.

pip install supersuit stable-baselines3
python examples/supersuit_ppo.py [STEPS [EPISODES]]
"""

import sys

import supersuit
from stable_baselines3 import PPO
from stable_baselines3.common.utils import set_random_seed

import acworld_env as acw

STEPS = int(sys.argv[1]) if sys.argv[1:] else 30_000
EPISODES = int(sys.argv[2]) if sys.argv[2:] else 10
ARENA = {"flat": True, "days": 182, "opponents": {"buyer": "reference"}}

env = acw.make("ecom-arena", **ARENA)
env = supersuit.black_death_v3(env)  # a bankrupt merchant stays, and observes zeros
envs = supersuit.pettingzoo_env_to_vec_env_v1(env)
envs = supersuit.concat_vec_envs_v1(envs, 2, base_class="stable_baselines3")

# SuperSuit's vector environment cannot take PPO(seed=...).
set_random_seed(0)
envs.venv.reset(seed=0)
model = PPO("MlpPolicy", envs, n_steps=128)
model.learn(STEPS)


def learned(env, agent, seed):
    return lambda observation: model.predict(observation, deterministic=True)[0]


for name, policy in {"random": "random", "learned": learned}.items():
    played = acw.evaluate("ecom-arena", policy, range(EPISODES), split="test", **ARENA)
    print(f"{name}: final assets {played.summary()['final_assets'].mean:.0f}")
