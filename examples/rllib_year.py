"""Learn to run a shop for a year with RLlib's PPO, a week at a step. It takes about a minute.

python examples/rllib_year.py [ITERATIONS]
"""

import sys

import acworld_env as acw
from acworld_env.rllib import ppo_config

ITERATIONS = int(sys.argv[1]) if sys.argv[1:] else 25

algorithm = ppo_config("ecom-365", days_per_step=7).build_algo()
for iteration in range(1, ITERATIONS + 1):
    merchant = algorithm.train()["env_runners"].get("acworld", {}).get("merchant", {})
    if merchant.get("score", -1) >= 0:  # a mean is NaN in an iteration that ends no year
        print(f"iteration {iteration}: final assets ¥{merchant['final_assets']:,.0f}")
checkpoint = algorithm.save_to_path("runs/year-example")
algorithm.stop()

for policy in ("random", checkpoint):
    played = acw.evaluate("ecom-365", policy, range(5), days_per_step=7, split="test")
    print(f"{policy} on the test split: ¥{played.summary()['final_assets'].mean:,.0f}")
