"""MaskablePPO on the flat view of negotiation, with its environments in subprocesses.

pip install sb3-contrib
python examples/sb3_maskable.py [STEPS [EPISODES]]
"""

import sys

import gymnasium
from sb3_contrib import MaskablePPO
from stable_baselines3.common.vec_env import SubprocVecEnv

import acworld_env as acw

STEPS = int(sys.argv[1]) if sys.argv[1:] else 30_000
EPISODES = int(sys.argv[2]) if sys.argv[2:] else 200


def make():
    # With the prefix, a new process imports the package, which registers the ids.
    return gymnasium.make("acworld_env:acworld/task-negotiation-v1", flat=True)


if __name__ == "__main__":
    envs = SubprocVecEnv([make] * 2)
    model = MaskablePPO("MlpPolicy", envs, n_steps=256, seed=0)
    model.learn(STEPS)
    envs.close()

    def learned(env, agent, seed):
        def act(observation):
            masks = env.action_masks(agent)
            return model.predict(observation, action_masks=masks, deterministic=True)[0]

        return act

    for name, policy in {"random": "random", "learned": learned}.items():
        played = acw.evaluate("task-negotiation", policy, range(EPISODES), split="test", flat=True)
        print(f"{name}: score {played.summary()['score'].mean:.2f}")
