"""The names of the built-in predicates, which in tasks differ from episode to episode."""

import contextlib
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from acworld_env.core.simulation import Indices, Simulation


def possible_predicates(simulation: Simulation) -> Iterator[tuple[str, str]]:
    """The role and name of each predicate in a sample of initial states, with repeats."""
    scenario = simulation.scenario
    for number, options in scenario.sample_levels():
        with contextlib.suppress(ValueError):  # a capability of another role than the one asked for
            simulation.write_draft(number, options)
            for role in scenario.roles:
                names = scenario.predicate_names(simulation.draft.view(), role.first_actor)
                yield from ((role.name, name) for name in names)


class Rubrics:
    """What each row of each world's `predicates` table stands for, as arrays [worlds, rows]."""

    def __init__(self, simulation: Simulation) -> None:
        self._simulation, worlds = simulation, simulation.worlds
        self.numbers: dict[str, int] = {}
        """Of the names that have been met, from 1."""
        shape = worlds.tables["predicates"].shape
        self.names = np.zeros(shape, np.intp)
        """The number of each row's name, or 0 for a row that no seat owns."""
        self.owners = np.zeros(shape, np.intp)
        """An index into [worlds, seats], flattened."""
        self.durations = np.ones(worlds.count)
        self._by_level: dict[tuple[int, int], tuple[Any, ...]] = {}

    def number(self, name: str) -> int:
        return self.numbers.setdefault(name, len(self.numbers) + 1)

    def begin(self, worlds: Indices, same_pools: bool) -> None:
        """With `same_pools`, the worlds restarted by themselves, so known levels recur."""
        if same_pools:
            seeds = self._simulation.worlds.tables["header"]["seed"][worlds, 0].tolist()
            read = list(map(self._read_level, worlds.tolist(), seeds))
        else:
            self._by_level.clear()
            read = list(map(self._read, worlds.tolist()))
        self.names[worlds], seats, self.durations[worlds] = zip(*read, strict=True)
        self.owners[worlds] = np.add(seats, worlds[:, None] * len(self._simulation.seats))

    def _read_level(self, world: int, seed: int) -> tuple[Any, ...]:
        pool = self._simulation.worlds.shared("levels", world)
        if (key := (id(pool), seed % pool[0])) not in self._by_level:
            self._by_level[key] = self._read(world)
        return self._by_level[key]

    def _read(self, index: int) -> tuple[Any, ...]:
        scenario, world = self._simulation.scenario, self._simulation.worlds.view(index)
        names, seats = np.zeros((2, len(world.predicates)), np.intp)
        for seat in range(len(self._simulation.seats)):
            own = scenario.predicate_names(world, seat + 1)
            first = world.actors[seat + 1].first_predicate
            rows = slice(first, first + len(own))
            names[rows], seats[rows] = list(map(self.number, own)), seat
        return names, seats, scenario.duration(world) if self._simulation.options.predicates else 1

    def by_name(self, values: NDArray[Any]) -> NDArray[Any]:
        """From [worlds, rows] to [name numbers, worlds, seats], with zero where a seat has none."""
        shape = len(self.numbers) + 1, len(values), len(self._simulation.seats)
        spread = np.zeros(shape, values.dtype)
        spread.reshape(len(spread), -1)[self.names, self.owners] = values
        return spread
