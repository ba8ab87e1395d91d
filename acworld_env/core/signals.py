"""The signals that are paid outside the engine: single predicates, built in or a user's own."""

import warnings
from collections.abc import Mapping
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from acworld_env.core.own_predicates import OwnPredicates
from acworld_env.core.rewards import CATEGORY_NAMES, SIGNALS, signal_weights, weights_table
from acworld_env.core.rubrics import Rubrics, possible_predicates
from acworld_env.core.simulation import Indices, Simulation
from acworld_kernels.programs import Binding
from acworld_kernels.signals.program import FOLLOWER, SignalOp
from acworld_kernels.tables import FULL
from acworld_tasks.advice import suggestion
from acworld_tasks.options import Reward

Arrays = dict[str, NDArray[Any]]

_SAMPLED: dict[object, list[tuple[str, str]]] = {}
"""Sampling all the tasks takes seconds, and a copy or an evaluation would do it again."""


class Signals:
    """It adds to the rewards that the engine has written. Unless asked to, it does no work."""

    def __init__(self, simulation: Simulation) -> None:
        self._simulation, options = simulation, simulation.options
        self._own_names = [predicate.name for predicate in options.predicates]
        self._confirmed: set[str] = set()
        self._check_own_predicates()
        self._weights = signal_weights(options.reward)
        self._named = self.built_in_weights(options.reward)
        if self._named and not any(self._weights.values()):
            advice = 'to drop a predicate, weigh the rest too, as in {"process": 1, NAME: 0}'
            warnings.warn(f"every weight of this reward is 0; {advice}", stacklevel=2)
        self._warn_of_unpaid()
        simulation.worlds.share("weights", weights_table(self._weights, not self._named))
        self._standings: Arrays = {}
        self.active = False
        if self._named or options.credits or options.predicates:
            self._activate()

    def _activate(self) -> None:
        simulation, own = self._simulation, self._own_names
        tables, count = simulation.worlds.tables, simulation.worlds.count
        self._binding = binding = Binding(FOLLOWER, (count,))
        for name in ("header", "actors", "predicates", "outcomes"):
            binding.attach(name, tables[name])
        by_category = CATEGORY_NAMES if self._named else [""] * len(CATEGORY_NAMES)
        weighed = {"name": ["", *self._named], "category": by_category, "own": own}
        for kind, names in weighed.items():
            weights = np.array([self._weights.get(name, 0) for name in names], float)
            binding.share(f"{kind}_weights", weights)
        wanted = bool(self._named) or simulation.options.credits
        self._shares = binding.allocate("shares", wanted * tables["predicates"].shape[1])
        self._tracks = binding.allocate("seats", len(simulation.seats))
        self._tracks["learner"] = [agent in simulation.learners for agent in simulation.seats]
        shape = count, len(own), len(simulation.seats)
        rates, standings = (
            binding.allocate(name, shape[1] * shape[2]).reshape(shape)
            for name in ("rates", "standings")
        )
        self._standings = {name: standings[:, place] for place, name in enumerate(own)}
        self._own = OwnPredicates(simulation, self._tracks, rates)
        self._rubrics, self.active = Rubrics(simulation, binding, self._named), True

    @cached_property
    def _possible(self) -> list[tuple[str, str]]:
        simulation = self._simulation
        key = simulation.spec, simulation.identity, *simulation.seats
        if key not in _SAMPLED:
            _SAMPLED[key] = list(dict.fromkeys(possible_predicates(simulation)))
        return _SAMPLED[key].copy()

    def _warn_of_unpaid(self) -> None:
        """Such a weight changes nothing, so two arms of a study would be the same."""
        simulation = self._simulation
        learning = {simulation.seats[agent].role.name for agent in simulation.learners}
        judged = [(own.role, own.name) for own in simulation.options.predicates if own.role]
        if self._named and len(learning) < len(simulation.scenario.roles):
            judged += self._possible
        paid = {name for role, name in judged if role in learning}
        for name in sorted(({name for _, name in judged} - paid) & self._weights.keys()):
            warnings.warn(f"{name} judges only opponents, so its weight does nothing", stacklevel=2)

    def _check_own_predicates(self) -> None:
        roles = [role.name for role in self._simulation.scenario.roles]
        for predicate in self._simulation.options.predicates:
            name, role = predicate.name, predicate.role
            built_in = (*SIGNALS, *(name for _, name in self._possible))
            if name in built_in or self._own_names.count(name) > 1:
                raise ValueError(f"the name {name!r} is taken; give the predicate another")
            if role is not None and role not in roles:
                raise ValueError(f"there is no role {role!r} for {name}; {suggestion(role, roles)}")

    def built_in_weights(self, reward: Reward) -> dict[str, float]:
        """The weights that a reward gives to built-in predicates. It refuses any unknown name."""
        others = [*SIGNALS, *self._own_names]
        named = {k: weight for k, weight in signal_weights(reward).items() if k not in others}
        for name in sorted(named.keys() - self._confirmed):
            if all(name != found for _, found in possible_predicates(self._simulation)):
                known = dict.fromkeys([*others, *(name for _, name in self._possible)])
                advice = suggestion(name, known)
                raise ValueError(f"the reward has no signal or predicate {name!r}; {advice}")
        self._confirmed.update(named)
        return named

    def require_checks(self) -> None:
        """Only a replay can do without them."""
        for predicate in self._simulation.options.predicates:
            if not callable(predicate.check):
                raise ValueError(f"the function of {predicate.name} was not saved; give it again")

    def begin(self, worlds: Indices) -> None:
        """These worlds were reset or restored."""
        if self.active:
            self._rubrics.begin(worlds)
            self._binding.run(SignalOp.BEGIN)

    def follow(self) -> None:
        """After worlds have stepped or restarted by themselves."""
        if self.active:
            self._binding.run(SignalOp.FOLLOW)

    def pay(self) -> None:
        """After a step."""
        self.follow()
        if self._standings:
            self._own.judge()
            self._binding.run(SignalOp.PAY_OWN)

    def own(self, role: str) -> Arrays:
        """The standings of the user's predicates that judge a role, as live [worlds, seats]."""
        predicates = self._simulation.options.predicates
        judging = (predicate.name for predicate in predicates if predicate.role in (None, role))
        return {name: self._standings[name][:, self._seats(role)] for name in judging}

    def own_infos(self, role: str) -> dict[str, Arrays]:
        """What those add to a role's info, likewise live."""
        own, columns = self.own(role), {"reward_terms": "latest", "predicates": "rate"}
        groups = columns.items() if own else ()
        return {key: {name: each[column] for name, each in own.items()} for key, column in groups}

    def pass_rates(self, seats: Indices) -> Arrays:
        """Of the built-in predicates that some seat has now, with NaN for a seat that has not."""
        if not self.active:
            self._activate()
            self.begin(np.arange(self._simulation.worlds.count))
        rates = self._simulation.worlds.tables["predicates"]["rate"]
        raised = self._rubrics.by_name(rates + 1, seats)[1:]  # so that 0 means none
        present = np.flatnonzero(raised.any(axis=(1, 2)))
        names, raised = list(self._rubrics.numbers), raised[present]
        passed = np.where(raised, (raised - 1) / FULL, np.nan)
        return {names[place]: each for place, each in zip(present.tolist(), passed, strict=True)}

    def credits(self, role: str, seats: Indices) -> Arrays:
        """What each predicate that a role can have added to the score in the last step."""
        rubrics = self._rubrics
        numbers = {name: rubrics.number(name) for own, name in self._possible if own == role}
        spread = rubrics.by_name(self._shares["latest"], seats)
        for name, number in rubrics.numbers.items():
            if name not in numbers and spread[number].any():  # too rare to be in the sample
                self._possible.append((role, name))
                numbers[name] = number
        return {name: spread[number] for name, number in numbers.items()}

    def _seats(self, role: str) -> slice:
        found = self._simulation.buffers[role].role
        return slice(found.first_actor - 1, found.first_actor - 1 + len(found.agents))

    def _memory(self) -> Arrays:
        """No predicate's name is empty."""
        return {**self._standings, "": self._tracks["earlier_refusals"]} if self._standings else {}

    def memory(self, worlds: Indices) -> Arrays:
        return {name: array[worlds] for name, array in self._memory().items()}

    def recall(self, memory: Mapping[str, NDArray[Any]], sources: Indices, worlds: Indices) -> None:
        """`worlds` were restored from a snapshot's `sources`. A predicate it lacks starts anew."""
        self.begin(worlds)
        for name, array in self._memory().items():
            if name in memory:
                array[worlds] = memory[name][sources]
        for standing in self._standings.values():
            standing["latest"][worlds] = 0
