"""What a scenario adds to the report of an episode."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from acworld_env.core.results import Result
from acworld_env.episodes.replay import Episode

Curve = tuple[Sequence[Any], Sequence[float]]


class Chart(NamedTuple):
    title: str
    x_label: str
    y_label: str
    min_curves: int = 1
    """With fewer curves than this, the chart is left out."""


class Section(NamedTuple):
    content: dict[str, Any]
    """For the template."""
    chart: Chart
    curves: dict[str, Curve]
    """By agent. Episodes with the same chart are drawn together."""


Reporter = Callable[[Episode, Mapping[str, Result]], Section]
"""Takes an episode and the results of the agents to show."""
