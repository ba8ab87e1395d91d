"""PPO's settings, and those that suit each scenario. Both trainers use them."""

import math
from dataclasses import dataclass, replace
from typing import Any, NamedTuple


@dataclass(frozen=True)
class Settings:
    """The defaults suit 256 worlds of a task or a few dozen of a market."""

    horizon: int = 8
    """Steps of the batch between updates."""
    minibatch: int = 2
    """Steps of the batch in each minibatch."""
    epochs: int = 1
    lr: float = 0.01
    """Adam's learning rate at the start. The compact PPO lowers it linearly to 0."""
    gamma: float = 0.99
    gae_lambda: float = 0.9
    clip_range: float = 0.2
    ent_coef: float = 0.02
    vf_coef: float = 0.5

    def __post_init__(self) -> None:
        for name in ("horizon", "minibatch", "epochs"):
            if getattr(self, name) < 1:
                raise ValueError(f"{name} must be at least 1, not {getattr(self, name)}")
        for name in ("gamma", "gae_lambda"):
            if not 0 <= getattr(self, name) <= 1:
                raise ValueError(f"{name} must be from 0 to 1, not {getattr(self, name)}")
        for name in ("lr", "clip_range", "ent_coef", "vf_coef"):
            if not 0 <= getattr(self, name) < math.inf:
                raise ValueError(f"{name} must be finite and at least 0, not {getattr(self, name)}")


WEEKLY = Settings(horizon=16, minibatch=4, gamma=0.93, gae_lambda=0.7, ent_coef=0.003)
"""For 64 worlds of the year with `days_per_step=7`."""

# Each of these has the most agents of one role to step at once. More cost less for each step, but
# make fewer updates of the same steps.
_TASKS = Settings(minibatch=1), 512
# With a lower `gamma` or `ent_coef`, self-play sometimes stops trading for good.
_MARKET = Settings(minibatch=1, lr=0.008, gae_lambda=0.85), 320
_YEAR = replace(WEEKLY, horizon=8, minibatch=2), 192


class Tuning(NamedTuple):
    settings: Settings
    worlds: int
    """Over all the batches that feed one learner."""


def tuning_for(env: Any) -> Tuning:
    """What reaches a good score soonest, for an environment from `make`."""
    roles, learners = env.scenario.roles, set(env.possible_agents)
    if days := getattr(env.scenario.options, "days_per_step", None):
        (weekly, seats), weeks = _YEAR, days / 7
        settings = replace(weekly, gamma=weekly.gamma**weeks, gae_lambda=weekly.gae_lambda**weeks)
    else:
        settings, seats = _MARKET if len(roles) > 1 else _TASKS
    per_world = max(len(learners.intersection(role.agents)) for role in roles)
    return Tuning(settings, max(1, seats // per_world))
