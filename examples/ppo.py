"""Learn a family of tasks with the compact PPO, in about ten seconds on one core.

python examples/ppo.py
"""

import acworld_env as acw
from acworld_env.learning.acting import as_policy
from acworld_env.learning.networks import make_networks
from acworld_env.learning.ppo import train

TASK, STEPS = "task-discovery", 100_000

networks = make_networks(acw.make(TASK))
batch = acw.make_batch(TASK, worlds=256, copy=False, difficulty=1, levels=1024)

for progress in train(batch, networks, STEPS):
    if scores := progress.outcomes["buyer"]["score"]:
        print(f"{progress.steps:>7,} steps: score {sum(scores) / len(scores):.2f}")

for name, policy in {"random": "random", "learned": as_policy(networks)}.items():
    score = acw.evaluate(TASK, policy, range(100), difficulty=1, split="test").summary()["score"]
    print(f"{name} on the test split: {score.mean:.2f} ({score.low:.2f} to {score.high:.2f})")
