"""The options that every id takes."""

from collections.abc import Callable, Mapping, Sequence
from numbers import Real
from pathlib import Path
from typing import Any, Literal, cast, get_args

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    ValidationError,
    field_serializer,
    field_validator,
    model_validator,
)

from acworld_tasks.advice import suggestion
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

    @model_validator(mode="before")
    @classmethod
    def _names_known_fields(cls, fields: Any) -> Any:
        for name in fields if isinstance(fields, dict) else ():
            if name not in cls.model_fields:
                raise ValueError(f"no field {name!r}; {suggestion(name, cls.model_fields)}")
        return fields


def first_problem(error: ValidationError) -> tuple[str, str, Any]:
    """The path of the first field that is wrong, the cause, and the value that was given."""
    problem = error.errors()[0]
    path = ".".join(part for part in map(str, problem["loc"]) if part.isidentifier())
    return path, problem["msg"].removeprefix("Value error, "), problem["input"]


def built_in_containers(value: Any) -> Any:
    """Configuration libraries have mappings and lists of their own, and validators expect dicts."""
    if callable(value) or isinstance(value, str | bytes):
        return value
    if isinstance(value, Mapping):
        return {key: built_in_containers(each) for key, each in value.items()}
    if isinstance(value, Sequence) and not isinstance(value, tuple | range):
        return [built_in_containers(each) for each in value]
    return value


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
        elif not (isinstance(reward, str) and reward in get_args(RewardPreset)):
            presets = ", ".join(map(repr, get_args(RewardPreset)))
            raise ValueError(f"give a dict of weights by name, or one of the presets {presets}")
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
    def _names_players(cls, opponents: Any) -> Any:
        if not isinstance(opponents, dict):
            raise ValueError('give a dict by role or seat, such as {"buyer": "reference"}')
        opponents = paths_as_text(opponents)
        for given in opponents.values():
            for player in given if isinstance(given, list) else [given]:
                if not (isinstance(player, str | None) or callable(player)):
                    raise ValueError("give a name, a path, a factory, or a list of those")
        return opponents


def paths_as_text(players: Any) -> Any:
    if isinstance(players, Mapping):
        return {seat: paths_as_text(player) for seat, player in players.items()}
    if isinstance(players, list | tuple):
        return [paths_as_text(player) for player in players]
    return str(players) if isinstance(players, Path) else players
