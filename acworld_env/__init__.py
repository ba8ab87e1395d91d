"""A fast, exactly reproducible multi-agent RL environment for commerce.

    env = acworld_env.make("ecom-365")
    observations, infos = env.reset(seed=0)

Most programs need only the names below. Training adds `acworld_env.learning` and
`acworld_env.rllib`, and a task of your own uses the builder that docs/adding-a-task.md describes.
"""

from acworld_env.ablation import ablate
from acworld_env.core.episode_file import ReplayError
from acworld_env.environments import make, make_batch, make_text
from acworld_env.episodes.replay import replay
from acworld_env.evaluation import evaluate
from acworld_env.evaluation.audit import audit
from acworld_env.policies import policy
from acworld_env.registration import capabilities, ids, register_task
from acworld_tasks.market.options import BuyerMandate, SellerMandate
from acworld_tasks.predicate import Predicate
from acworld_tasks.year.options import MerchantMandate, ShopperMandate

__all__ = [
    "BuyerMandate",
    "MerchantMandate",
    "Predicate",
    "ReplayError",
    "SellerMandate",
    "ShopperMandate",
    "ablate",
    "audit",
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
