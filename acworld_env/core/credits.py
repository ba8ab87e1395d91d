"""Each built-in predicate's share of the score, as a signal of its own."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from acworld_env.core.rewards import CATEGORY_NAMES, SIGNALS
from acworld_env.core.rubrics import Rubrics
from acworld_env.core.simulation import Indices, Simulation
from acworld_kernels.tables import FULL


class Credits:
    """Arrays are [worlds, rows], like the `predicates` table."""

    def __init__(self, simulation: Simulation, rubrics: Rubrics) -> None:
        self._rubrics, tables = rubrics, simulation.worlds.tables
        self._actors = tables["actors"][:, 1 : 1 + len(simulation.seats)]
        self._predicates = tables["predicates"]
        self._points = np.zeros(self._predicates.shape)
        self.totals = np.zeros(self._predicates.shape)
        self.latest = np.zeros(self._predicates.shape)
        """What the last step added."""

    def begin(self, worlds: Indices) -> None:
        owned = self._rubrics.names[worlds] > 0
        self._points[worlds] = self._predicates["weight"][worlds] * owned
        self.totals[worlds], self.latest[worlds] = self._shares(worlds), 0

    def update(self, playing: NDArray[np.bool_]) -> None:
        """`playing` marks the seats that had not stopped before the step."""
        shares = self._shares(slice(None))
        np.subtract(shares, self.totals, out=self.latest)
        self.latest *= playing.take(self._rubrics.owners)
        self.totals = shares

    def _shares(self, worlds: Indices | slice) -> NDArray[np.float64]:
        """A cap shrinks all of a seat's shares alike, as `scoring.category_share` has it."""
        points = self._points[worlds] * self._predicates["credit"][worlds]
        owners, actors = self._rubrics.owners[worlds], self._actors
        earned = np.bincount(owners.ravel(), points.ravel(), actors.size).reshape(actors.shape)
        weight = np.maximum(1, actors["weight"])
        kept = np.minimum(1, (FULL - actors["forfeit"]) * weight / np.maximum(1, earned))
        shares: NDArray[np.float64] = points * (kept / (FULL * weight)).take(owners)
        return shares

    def row_weights(self, weights: Mapping[str, float], worlds: Indices) -> NDArray[Any]:
        """A predicate's own weight if it has one, and otherwise its category's."""
        numbers = {self._rubrics.number(k): v for k, v in weights.items() if k not in SIGNALS}
        own = np.full(len(self._rubrics.numbers) + 1, np.nan)
        own[list(numbers)] = list(numbers.values())
        named = own[self._rubrics.names[worlds]]
        by_category = np.array([weights.get(name, 0.0) for name in CATEGORY_NAMES])
        return np.where(np.isnan(named), by_category[self._predicates["category"][worlds]], named)

    def by_seat(self, values: NDArray[Any]) -> NDArray[Any]:
        sums = np.bincount(self._rubrics.owners.ravel(), values.ravel(), self._actors.size)
        return sums.reshape(self._actors.shape)
