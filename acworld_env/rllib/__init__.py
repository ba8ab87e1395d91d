"""Training with Ray RLlib, on its new API stack. It needs the extra `rllib`.

    algorithm = ppo_config("ecom-365", days_per_step=7).build_algo()
    algorithm.train()["env_runners"]["acworld"]["merchant"]

Once this is imported, Ray no longer starts itself on first use: `start_ray` does that.
"""

import os

from acworld_tasks.advice import needing_extra

# Ray reads these as it is imported.
os.environ["RAY_ENABLE_AUTO_CONNECT"] = "0"
os.environ["TUNE_DISABLE_AUTO_INIT"] = "1"
os.environ.setdefault("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")

with needing_extra("rllib"):
    from acworld_env.rllib.cluster import ray_node, start_ray
    from acworld_env.rllib.config import ppo_config
    from acworld_env.rllib.envs import LogResults
    from acworld_env.rllib.modules import MaskedModule
    from acworld_env.rllib.training import quieten, train

__all__ = ["LogResults", "MaskedModule", "ppo_config", "quieten", "ray_node", "start_ray", "train"]
