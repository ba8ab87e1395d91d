"""Running users' own predicates."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from acworld_env.core.outputs import read_only
from acworld_env.core.rewards import TERM_NAMES
from acworld_env.core.rubrics import Rubrics
from acworld_env.core.simulation import Buffers, Indices, Simulation
from acworld_tasks.advice import suggestion
from acworld_tasks.predicate import Predicate

_STANDING = np.dtype([("latest", float), ("credit", float), ("judged", float), ("rate", float)])
"""The last step's credit and their sum; the share of the episode that was judged; their ratio."""


class _Facts(dict[str, Any]):
    def __missing__(self, name: str) -> Any:
        raise KeyError(f"the facts have no {name!r} here; {suggestion(name, self)}")


def _facts(buffers: Buffers, seats: slice, refusals: NDArray[Any]) -> _Facts:
    def columns(rows: NDArray[Any]) -> _Facts:
        return _Facts({name: read_only(rows[name]) for name in rows.dtype.names or ()})

    outcomes = buffers.outcomes[:, seats]
    terms = {name: read_only(outcomes["terms"][..., i]) for i, name in enumerate(TERM_NAMES)}
    return _Facts(
        {key: columns(buffers.rows(key)[:, seats]) for key in buffers.role.observation},
        reward_terms=_Facts(terms),
        refusal=read_only(outcomes["refusal"]),
        refusals=read_only(refusals),
    )


def _pass_rates(predicate: Predicate, facts: _Facts, judged: NDArray[np.bool_]) -> NDArray[Any]:
    assert callable(predicate.check)
    rates, named = np.asarray(predicate.check(facts)), f"the predicate {predicate.name}"
    if rates.shape != judged.shape or rates.dtype.kind not in "biuf":
        raise ValueError(
            f"{named} must return numbers of shape [worlds, seats], here {judged.shape}, "
            f"not {rates.dtype} of shape {rates.shape}"
        )
    if rates.dtype.kind == "b":
        return rates
    rates = np.where(judged, rates, 0)  # a seat that has stopped may well give 0 / 0
    if not (valid := (rates >= 0) & (rates <= 1)).all():
        world, seat = np.argwhere(~valid)[0]
        found = "NaN" if np.isnan(rates[world, seat]) else rates[world, seat]
        raise ValueError(f"{named} gave {found} in world {world}; a pass rate is from 0 to 1")
    return rates


class OwnPredicates:
    """A step's credit is its pass rate, times the share of the episode that the step took."""

    def __init__(self, simulation: Simulation, rubrics: Rubrics) -> None:
        tables, self._rubrics = simulation.worlds.tables, rubrics
        shape = tables["outcomes"].shape
        self._clock, self._times = tables["header"]["time"][:, 0], np.zeros(shape[0], np.int64)
        self._refusals = tables["actors"]["refusals"][:, 1 : 1 + shape[1]]
        self._earlier_refusals, self._new_refusals = np.zeros((2, *shape), np.int64)
        self._learners = np.array([agent in simulation.learners for agent in simulation.seats])
        predicates = simulation.options.predicates
        self.standings = {predicate.name: np.zeros(shape, _STANDING) for predicate in predicates}
        """By name, as [worlds, seats]."""
        self._checks: list[tuple[Predicate, _Facts, slice]] = []
        for role in simulation.scenario.roles:
            own = [seat for seat, agent in enumerate(role.agents) if agent in simulation.learners]
            if own:
                span, first = slice(own[0], own[-1] + 1), role.first_actor - 1
                seats = slice(first + span.start, first + span.stop)
                facts = _facts(simulation.buffers[role.name], span, self._new_refusals[:, seats])
                judging = (each for each in predicates if each.role in (None, role.name))
                self._checks += [(each, facts, seats) for each in judging if callable(each.check)]

    def begin(self, worlds: Indices) -> None:
        self._times[worlds] = self._clock[worlds]
        self._earlier_refusals[worlds] = self._refusals[worlds]
        for standing in self.standings.values():
            standing[worlds] = 0

    def update(self, playing: NDArray[np.bool_]) -> None:
        """`playing` marks the seats that had not stopped before the step."""
        elapsed = (self._clock - self._times) / self._rubrics.durations
        self._times[:] = self._clock
        elapsed = elapsed[:, None] * (playing & self._learners)
        judged = elapsed > 0
        np.subtract(self._refusals, self._earlier_refusals, out=self._new_refusals)
        self._earlier_refusals += self._new_refusals * judged
        for predicate, facts, seats in self._checks:
            standing = self.standings[predicate.name][:, seats]
            wanted = judged[:, seats]
            rates = _pass_rates(predicate, facts, wanted) if wanted.any() else 0
            standing["latest"] = rates * elapsed[:, seats]
            standing["credit"] += standing["latest"]
            standing["judged"] += elapsed[:, seats]
            np.divide(standing["credit"], standing["judged"], out=standing["rate"], where=wanted)

    def memory(self) -> Mapping[str, NDArray[Any]]:
        """No predicate's name is empty."""
        return {**self.standings, "": self._earlier_refusals}
