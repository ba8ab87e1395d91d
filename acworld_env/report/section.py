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
    headlines: Mapping[str, Mapping[str, str]]
    """By agent, the few figures that matter besides its score: in words, and with their units."""
    chart: Chart
    curves: dict[str, Curve]
    """By agent. Episodes with the same chart are drawn together."""


Reporter = Callable[[Episode, Mapping[str, Result]], Section]
"""Takes an episode and the results of the agents to show."""


def in_words(result: Result, wordings: Mapping[str, tuple[str, str]]) -> dict[str, str]:
    """`wordings` gives a label and a format for each metric. One without a value is left out."""
    values = {key: result.metrics.get(key) for key in wordings}
    return {
        label: form.format(values[key]).replace("¥-", "-¥")
        for key, (label, form) in wordings.items()
        if values[key] is not None
    }
