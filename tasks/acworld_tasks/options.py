"""The options that every id takes."""

from collections.abc import Callable, Mapping
from numbers import Real
from pathlib import Path
from typing import Any, Literal, cast

from pydantic import BaseModel, ConfigDict, Field, field_serializer, field_validator

from acworld_tasks.predicate import UNSAVED, Predicate

RewardPreset = Literal["process", "final", "state", "success", "profit", "mixed"]
Reward = RewardPreset | dict[str, float]

MAX_WEIGHT = 1e12
"""A trainer squares returns, in 32-bit floats."""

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
    predicates: tuple[Predicate, ...] = ()
    """Your own, which `reward` can weigh by name."""
    credits: bool = False
    """Report what each predicate adds to the score at each step."""
    split: Literal["train", "test"] = "train"
    """Which of two disjoint seed spaces the episodes come from."""
    opponents: dict[str, Player | list[Player] | None] = Field(default_factory=dict)
    """The policy of a role or a seat, or a list to draw from. `None` makes it a learner."""

    def names_role(self, role: str) -> bool:
        """Whether `opponents` names a role, or its first seat."""
        return role in self.opponents or f"{role}_0" in self.opponents

    @field_validator("reward", mode="before")
    @classmethod
    def _holds_weights(cls, reward: Any) -> Any:
        """Pydantic's own error for the union would mention only the presets."""
        if isinstance(reward, dict):
            for name, weight in reward.items():
                if not isinstance(name, str):
                    raise ValueError("its keys are the names of signals and predicates")
                if not (isinstance(weight, Real) and abs(cast(float, weight)) <= MAX_WEIGHT):
                    limits = f"from {-MAX_WEIGHT:g} to {MAX_WEIGHT:g}, or rewards could overflow"
                    raise ValueError(f"the weight of {name} must be a finite number {limits}")
            if not reward:
                raise ValueError("give at least one signal a weight")
        return reward

    @field_validator("predicates", mode="before")
    @classmethod
    def _lists_predicates(cls, predicates: Any) -> Any:
        if not isinstance(predicates, list | tuple) or any(map(callable, predicates)):
            raise ValueError("give a list, such as [acworld_env.Predicate(name, function)]")
        return predicates

    @field_serializer("predicates", when_used="json")
    def _without_functions(self, predicates: tuple[Predicate, ...]) -> list[dict[str, Any]]:
        return [vars(predicate) | {"check": UNSAVED} for predicate in predicates]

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
