"""Reward studies: one PPO is trained under several rewards, and judged on the test split."""

from acworld_env.ablation.folder import read_study
from acworld_env.ablation.running import ablate
from acworld_env.ablation.study import Estimate, Study

__all__ = ["Estimate", "Study", "ablate", "read_study"]
