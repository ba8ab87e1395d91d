"""The options that every id takes."""

import math
from collections.abc import Callable, Mapping
from numbers import Real
from pathlib import Path
from typing import Annotated, Any, Literal, get_args

from pydantic import BaseModel, ConfigDict, Field, field_validator

from acworld_tasks.advice import suggestion

RewardPreset = Literal["process", "final", "state", "success", "profit", "mixed"]
RewardSignal = Literal[
    "evidence", "choice", "execution", "authority", "profit", "final", "state", "success"
]
Reward = RewardPreset | dict[RewardSignal, Annotated[float, Field(allow_inf_nan=False)]]

Player = str | Callable[..., Any]
"""A policy's name, a checkpoint's path or a factory."""

SPLITS = ("train", "test")


class Strict(BaseModel):
    """A frozen model that refuses unknown fields and numbers that are not finite."""

    model_config = ConfigDict(
        extra="forbid", frozen=True, allow_inf_nan=False, use_attribute_docstrings=True
    )


class Options(Strict):
    reward: Reward = "mixed"
    """A preset, or a weight for each signal."""
    split: Literal["train", "test"] = "train"
    """Which of two disjoint seed spaces the episodes come from."""
    opponents: dict[str, Player | list[Player] | None] = Field(default_factory=dict)
    """The policy of a role or a seat, or a list to draw from. `None` makes it a learner."""

    def names_role(self, role: str) -> bool:
        """Whether `opponents` names a role, or its first seat."""
        return role in self.opponents or f"{role}_0" in self.opponents

    @field_validator("reward", mode="before")
    @classmethod
    def _weighs_known_signals(cls, reward: Any) -> Any:
        """Pydantic's own error for the union would mention only the presets."""
        if isinstance(reward, dict):
            signals = get_args(RewardSignal)
            for name, weight in reward.items():
                if name not in signals:
                    raise ValueError(f"no signal {name!r}; {suggestion(name, signals)}")
                if not (isinstance(weight, Real) and math.isfinite(weight)):
                    raise ValueError(f"the weight of {name} must be a finite number")
            if not reward:
                raise ValueError("give at least one signal a weight")
        return reward

    @field_validator("opponents", mode="before")
    @classmethod
    def _takes_paths(cls, opponents: Any) -> Any:
        return paths_as_text(opponents)


def paths_as_text(players: Any) -> Any:
    if isinstance(players, Mapping):
        return {seat: paths_as_text(player) for seat, player in players.items()}
    if isinstance(players, list | tuple):
        return [paths_as_text(player) for player in players]
    return str(players) if isinstance(players, Path) else players
