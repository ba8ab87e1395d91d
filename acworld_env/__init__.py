"""A fast, exactly reproducible multi-agent RL environment for commerce.

    env = acworld_env.make("ecom-365")
    observations, infos = env.reset(seed=0)

The names below are the whole public interface.
"""

from acworld_env.batch import make_batch
from acworld_env.env import make
from acworld_env.episodes.file import ReplayError
from acworld_env.episodes.replay import replay
from acworld_env.evaluation import evaluate
from acworld_env.policies import policy
from acworld_env.registration import capabilities, ids, register_task
from acworld_env.text.env import make_text
from acworld_tasks.market.options import BuyerMandate, SellerMandate
from acworld_tasks.year.options import MerchantMandate, ShopperMandate

__all__ = [
    "BuyerMandate",
    "MerchantMandate",
    "ReplayError",
    "SellerMandate",
    "ShopperMandate",
    "capabilities",
    "evaluate",
    "ids",
    "make",
    "make_batch",
    "make_text",
    "policy",
    "register_task",
    "replay",
]
