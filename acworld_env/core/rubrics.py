"""The names of the built-in predicates, which in tasks differ from episode to episode."""

import contextlib
import itertools
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from acworld_env.core.simulation import Indices, Simulation
from acworld_kernels.programs import Binding
from acworld_kernels.tables import World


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
    """The predicates' names and the duration of each world's episode, as the program reads them.

    Restarts are too many to read each in Python, so every level of a new pool is read at once.
    """

    def __init__(self, simulation: Simulation, binding: Binding[Any], first: Iterable[str]) -> None:
        self._simulation, self._binding = simulation, binding
        self.numbers = {name: number for number, name in enumerate(first, 1)}
        """Of the names that have been met."""
        self._tables = simulation.worlds.tables
        self._tracks = binding.allocate("track")[:, 0]
        self._current = self._tracks["rubric"]
        self._pools: dict[int, tuple[NDArray[np.int64], list[int]]] = {}
        self._places: dict[tuple[int, ...], int] = {}
        self._rubrics = np.zeros((2, 1 + self._tables["predicates"].shape[1]), np.int64)
        binding.share("rubrics", self._rubrics)

    def number(self, name: str) -> int:
        return self.numbers.setdefault(name, len(self.numbers) + 1)

    def begin(self, worlds: Indices) -> None:
        """After a reset or a restore, which may also have changed the pools."""
        simulation, kept = self._simulation, self._pools
        pools = [simulation.worlds.shared("levels", world) for world in range(len(self._tracks))]
        distinct = {id(pool): pool for pool in pools}
        if distinct.keys() != kept.keys():
            self._pools = {
                key: kept.get(key) or (pool, self._read_pool(pool))
                for key, pool in distinct.items()
            }
            by_level = [place for _, places in self._pools.values() for place in places]
            self._binding.share("level_rubrics", np.array(by_level))
        sizes = {key: len(places) for key, (_, places) in self._pools.items()}
        firsts = dict(zip(sizes, itertools.accumulate(sizes.values(), initial=0), strict=False))
        self._tracks["first_level"] = [firsts[id(pool)] for pool in pools]
        self._tracks["levels"] = [sizes[id(pool)] for pool in pools]
        self._current[worlds] = [self._read(simulation.worlds.view(i)) for i in worlds.tolist()]
        self._tracks["steps"][worlds] = -1

    def _read_pool(self, pool: NDArray[np.int64]) -> list[int]:
        draft, places = self._simulation.draft, []
        for start, stop in itertools.pairwise(pool[1 : pool[0] + 2].tolist()):
            draft.state[:] = 0
            draft.state[0, pool[start:stop:2]] = pool[start + 1 : stop : 2]
            places.append(self._read(draft.view()))
        return places

    def _read(self, world: World) -> int:
        """Its row of `rubrics`."""
        scenario = self._simulation.scenario
        rubric = [0] * self._rubrics.shape[1]
        rubric[0] = scenario.duration(world) if self._simulation.options.predicates else 1
        for actor in range(1, 1 + len(self._simulation.seats)):
            first = 1 + world.actors[actor].first_predicate
            for column, name in enumerate(scenario.predicate_names(world, actor), first):
                rubric[column] = self.number(name)
        place = self._places.setdefault(tuple(rubric), len(self._places))
        if place == len(self._rubrics):
            self._rubrics = np.concatenate([self._rubrics, self._rubrics])
            self._binding.share("rubrics", self._rubrics)
        self._rubrics[place] = rubric
        return place

    def by_name(self, values: NDArray[Any], seats: Indices) -> NDArray[Any]:
        """From [worlds, predicate rows] to [name numbers, worlds, seats], with 0 for none."""
        actors = self._tables["actors"]
        firsts, counts = (
            actors[key][:, 1 + seats] for key in ("first_predicate", "predicate_count")
        )
        places = np.arange(counts.max())[:, None, None]
        rows = np.where(places < counts, firsts + places, 0)
        worlds = np.arange(len(values))[:, None]
        spread = np.zeros((len(self.numbers) + 1, *counts.shape), values.dtype)
        names = self._rubrics[self._current[:, None], 1 + rows]
        spread[names, worlds, np.arange(len(seats))] = values[worlds, rows]
        return spread
