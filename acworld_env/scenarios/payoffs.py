"""What agents compete for, as a scenario offers it to leagues and best responses."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from acworld_tasks.options import RewardPreset

Row = Mapping[str, Any]
"""One agent's episode, as in `Evaluation.rows`."""


class Payoffs(NamedTuple):
    name: str
    gain: Callable[[Row], float]
    """What one agent got for itself."""
    market: Callable[[Sequence[Row]], Mapping[str, float | None]]
    """Welfare and prices, given the rows of all the agents in an episode."""
    reward: RewardPreset
    """The reward whose return is in proportion to the gain."""


SCORES = Payoffs("score", lambda row: row["score"], lambda rows: {}, "process")
