"""Stable-Baselines3's PPO, with all its defaults, on the flat view of the shop year.

pip install stable-baselines3
python examples/sb3_ppo.py [STEPS [EPISODES]]
"""

import sys

import gymnasium
from stable_baselines3 import PPO

import acworld_env as acw

STEPS = int(sys.argv[1]) if sys.argv[1:] else 28_000
EPISODES = int(sys.argv[2]) if sys.argv[2:] else 20

model = PPO("MlpPolicy", gymnasium.make("acworld/ecom-365-v1", flat=True), seed=0)
model.learn(STEPS)


def learned(env, agent, seed):
    return lambda observation: model.predict(observation, deterministic=True)[0]


for name, policy in {"random": "random", "reference": "reference", "learned": learned}.items():
    played = acw.evaluate("ecom-365", policy, range(EPISODES), split="test", flat=True)
    print(f"{name}: final assets {played.summary()['final_assets'].mean:.0f}")
