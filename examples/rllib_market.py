"""Self-play with RLlib's PPO: five buyers share one policy, and five merchants another.

python examples/rllib_market.py [ITERATIONS]
"""

import sys

import acworld_env as acw
from acworld_env.rllib import ppo_config

ITERATIONS = int(sys.argv[1]) if sys.argv[1:] else 16

algorithm = ppo_config("market-5x5").build_algo()
for iteration in range(1, ITERATIONS + 1):
    buyers = algorithm.train()["env_runners"].get("acworld", {}).get("buyer", {})
    if buyers.get("score", -1) >= 0:  # a mean is NaN in an iteration that ends no episode
        print(f"iteration {iteration}: efficiency {buyers['efficiency']:.2f}")
checkpoint = algorithm.save_to_path("runs/market-example")
algorithm.stop()

merchants = {f"merchant_{number}": checkpoint for number in range(5)}
played = acw.evaluate("market-5x5", "reference", range(3), opponents=merchants, split="test")
print(f"with the reference's buyers: efficiency {played.summary()['efficiency'].mean:.2f}")
