"""PPO's settings, and those that suit each scenario. Both trainers use them."""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple


@dataclass(frozen=True)
class Settings:
    """The defaults suit 256 worlds of a task or a few dozen of a market."""

    horizon: int = 8
    """Steps of the batch between updates."""
    minibatch: int = 1
    """Steps of the batch in each minibatch."""
    epochs: int = 2
    lr: float = 1e-2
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


WEEKLY = Settings(horizon=18, minibatch=2, gamma=0.93, gae_lambda=0.7, ent_coef=0.003)
"""For 64 worlds of the year with `days_per_step=7`."""

_TRADE_SEATS, _YEAR_SEATS = 256, 64
"""How many agents of one role to step at once."""


class Tuning(NamedTuple):
    settings: Settings
    worlds: int
    """Over all the batches that feed one learner."""


def tuning_for(env: Any) -> Tuning:
    """What reaches a good score soonest, for an environment from `make`."""
    learners = set(env.possible_agents)
    seats = max(len(learners.intersection(role.agents)) for role in env.scenario.roles)
    days = getattr(env.scenario.options, "days_per_step", None)
    if days is None:
        return Tuning(Settings(), max(1, _TRADE_SEATS // seats))
    weeks = days / 7
    settings = replace(WEEKLY, gamma=WEEKLY.gamma**weeks, gae_lambda=WEEKLY.gae_lambda**weeks)
    return Tuning(settings, max(1, _YEAR_SEATS // seats))
