"""The options that every id takes."""

from collections.abc import Callable
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field

RewardPreset = Literal["process", "final", "state", "success", "profit", "mixed"]
RewardSignal = Literal[
    "evidence", "choice", "execution", "authority", "profit", "final", "state", "success"
]
Reward = RewardPreset | dict[RewardSignal, Annotated[float, Field(allow_inf_nan=False)]]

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
    opponents: dict[str, str | Callable[..., Any] | None] = Field(default_factory=dict)
    """Seats that a policy plays, by name or factory. `None` makes a scripted seat a learner."""
