"""Running users' own predicates."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from acworld_env.core.outputs import read_only
from acworld_env.core.rewards import TERM_NAMES
from acworld_env.core.simulation import Buffers, Simulation
from acworld_tasks.advice import suggestion
from acworld_tasks.predicate import Predicate


class _Facts(dict[str, Any]):
    def __init__(self, title: str, values: dict[str, Any]) -> None:
        super().__init__(values)
        self._title = title

    def __missing__(self, name: str) -> Any:
        raise KeyError(f"there is no {name!r} in {self._title}; {suggestion(name, self)}")


def _facts(buffers: Buffers, seats: slice, refusals: NDArray[Any]) -> _Facts:
    title, outcomes = f"a {buffers.role.name}'s facts", buffers.outcomes[:, seats]
    tables = {}
    for key in buffers.role.observation:
        rows = buffers.rows(key)[:, seats]
        tables[key] = {name: read_only(rows[name]) for name in rows.dtype.names or ()}
    terms = outcomes["terms"]
    tables["reward_terms"] = {name: read_only(terms[..., i]) for i, name in enumerate(TERM_NAMES)}
    facts = {key: _Facts(f"{title}[{key!r}]", columns) for key, columns in tables.items()}
    refused = {"refusal": read_only(outcomes["refusal"]), "refusals": read_only(refusals)}
    return _Facts(title, facts | refused)


def _checked(predicate: Predicate, returned: Any, elapsed: NDArray[Any]) -> NDArray[Any]:
    rates, named = np.asarray(returned), f"the predicate {predicate.name}"
    if rates.shape != elapsed.shape or rates.dtype.kind not in "biuf":
        raise ValueError(
            f"{named} must return numbers of shape [worlds, seats], here {elapsed.shape}, "
            f"not {rates.dtype} of shape {rates.shape}"
        )
    if rates.dtype.kind != "b" and not (rates.min() >= 0 and rates.max() <= 1):
        # A seat that has stopped may give 0 / 0.
        wrong = ~((rates >= 0) & (rates <= 1)) & (elapsed > 0)
        for world, seat in np.argwhere(wrong):
            found = "NaN" if np.isnan(rates[world, seat]) else rates[world, seat]
            raise ValueError(f"{named} gave {found} in world {world}; a pass rate is from 0 to 1")
    return rates


class OwnPredicates:
    """`tracks` is the program's `seats`, and `rates` its `rates` as [worlds, predicates, seats]."""

    def __init__(self, simulation: Simulation, tracks: NDArray[Any], rates: NDArray[Any]) -> None:
        self._checks: list[tuple[Predicate, _Facts, NDArray[Any], NDArray[Any]]] = []
        for role in simulation.scenario.roles:
            own = [seat for seat, agent in enumerate(role.agents) if agent in simulation.learners]
            if not own:
                continue
            span, first = slice(own[0], own[-1] + 1), role.first_actor - 1
            seats = slice(first + span.start, first + span.stop)
            facts = _facts(simulation.buffers[role.name], span, tracks["refusals"][:, seats])
            self._checks += [
                (predicate, facts, tracks["elapsed"][:, seats], rates[:, place, seats])
                for place, predicate in enumerate(simulation.options.predicates)
                if predicate.role in (None, role.name)
            ]

    def judge(self) -> None:
        for predicate, facts, elapsed, rates in self._checks:
            if callable(predicate.check) and np.count_nonzero(elapsed):
                rates[:] = _checked(predicate, predicate.check(facts), elapsed)
