"""The pools of initial states from which a batch's worlds start their episodes."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from acworld_env.core.simulation import Simulation

DEFAULT_LEVELS = 4096


class LevelPools:
    """Worlds with equal reset options share a pool, which is kept for as long as any uses it."""

    def __init__(self, simulation: Simulation) -> None:
        self._simulation = simulation
        self.options: list[Mapping[str, Any]] = [{}] * simulation.worlds.count
        self._keys = [""] * simulation.worlds.count
        self._pools: dict[str, NDArray[np.int64]] = {}

    def assign(self, options: Mapping[int, Mapping[str, Any]]) -> None:
        """By world. If any is refused, no world changes."""
        simulation = self._simulation
        groups: dict[str, list[int]] = {}
        for world, own in options.items():
            groups.setdefault(repr(own), []).append(world)
        numbers = range(simulation.scenario.levels or DEFAULT_LEVELS)
        pools = self._pools | {
            key: simulation.build_levels(numbers, options[worlds[0]])
            for key, worlds in groups.items()
            if key not in self._pools
        }
        for key, worlds in groups.items():
            simulation.worlds.share("levels", pools[key], worlds)
            for world in worlds:
                self._keys[world], self.options[world] = key, options[world]
        self._pools = {key: pools[key] for key in pools.keys() & self._keys}
