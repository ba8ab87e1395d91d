"""A compact PPO on a batch, with one network for each role."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from acworld_env.core.batch import Batch
from acworld_env.learning.acting import Networks
from acworld_env.learning.reward_functions import RewardFunction
from acworld_env.learning.rollouts import Collector, Teacher
from acworld_env.learning.settings import WEEKLY, Settings
from acworld_env.learning.update import check_device, make_optimiser, update

__all__ = ["WEEKLY", "Progress", "RewardFunction", "Settings", "Teacher", "train"]


class Progress(NamedTuple):
    steps: int
    """So far, over all worlds."""
    outcomes: dict[str, dict[str, list[float]]]
    """By role and name, for the episodes that ended since the last update."""


def train(
    batch: Batch,
    networks: Networks,
    steps: int,
    settings: Settings | None = None,
    *,
    seed: int = 0,
    reward: RewardFunction | None = None,
    teacher: Teacher | None = None,
    dagger: float = 0.0,
    device: str | None = None,
) -> Iterator[Progress]:
    """Improve the networks in place, for `steps` over all worlds, rounded up to a whole update.

    `reward` replaces the batch's rewards. A `teacher` chooses the actions instead of the networks,
    which then learn by behaviour cloning and fit their values to its returns. In the share `dagger`
    of the worlds, the networks play while they are taught, so that they learn to recover from their
    own mistakes. They are moved to `device`, if one is named, and stay there.
    """
    settings = settings or Settings()
    if missing := [role for role in batch.agents if role not in networks]:
        raise ValueError(f"the batch has learners with no network: {', '.join(missing)}")
    if device is not None:
        for network in networks.values():
            network.to(check_device(device))
    optimisers = {role: make_optimiser(networks[role]) for role in batch.agents}
    collector = Collector(batch, networks, seed, reward=reward, teacher=teacher, dagger=dagger)
    rng = np.random.default_rng([seed, 1])
    for done in range(0, steps, settings.horizon * batch.worlds):
        rollout = collector.collect(settings.horizon)
        now = replace(settings, lr=settings.lr * (1 - done / steps))
        for role, experience in rollout.experience.items():
            update(networks[role], optimisers[role], [experience], now, rng, bool(teacher))
        yield Progress(done + rollout.steps, rollout.outcomes)
