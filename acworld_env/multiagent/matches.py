"""Playing one lineup over many seeds, and keeping only what payoffs are made of."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby
from operator import itemgetter
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from pydantic import BaseModel

from acworld_env.multiagent.table import Table


class Episodes(BaseModel):
    """Each list has a value for each seed."""

    gains: dict[str, list[float]]
    """By agent, as are the scores."""
    scores: dict[str, list[float]]
    market: dict[str, list[float | None]]
    """Welfare and prices, by name. A price is None where nothing was sold."""


def play_lineup(table: Table, lineup: Mapping[str, Any], seeds: Sequence[int]) -> Episodes:
    """`lineup` gives each free seat its policy."""
    gains, scores, market = defaultdict(list), defaultdict(list), defaultdict(list)
    for _, episode in groupby(table.play(lineup, seeds).rows, itemgetter("episode")):
        for row in (rows := list(episode)):
            gains[row["agent"]].append(table.parts.payoffs.gain(row))
            scores[row["agent"]].append(row["score"])
        for name, value in table.parts.payoffs.market(rows).items():
            market[name].append(value)
    return Episodes(gains=gains, scores=scores, market=market)


def by_seed(seats: Iterable[ArrayLike]) -> NDArray[np.float64]:
    """Each seed's mean over some seats, leaving out None. It is NaN if they are all None."""
    values = np.ma.masked_invalid(np.array(list(seats), np.float64))
    means: NDArray[np.float64] = values.mean(axis=0).filled(np.nan)
    return means
