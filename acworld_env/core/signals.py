"""The signals that are paid outside the engine: single predicates, built in or a user's own."""

import warnings
from collections.abc import Mapping
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from acworld_env.core.credits import Credits
from acworld_env.core.own_predicates import OwnPredicates
from acworld_env.core.rewards import SIGNALS, signal_weights, weights_table
from acworld_env.core.rubrics import Rubrics, possible_predicates
from acworld_env.core.simulation import Indices, Simulation
from acworld_kernels.tables import FULL
from acworld_tasks.advice import suggestion
from acworld_tasks.options import Reward


class Signals:
    """It adds to the rewards that the engine has written. Unless asked to, it does no work."""

    def __init__(self, simulation: Simulation) -> None:
        self._simulation, options = simulation, simulation.options
        self._outcomes = simulation.worlds.tables["outcomes"]
        self._playing = np.zeros(self._outcomes.shape, np.bool_)
        self._own_names = [predicate.name for predicate in options.predicates]
        self._confirmed: set[str] = set()
        self._check_own_predicates()
        self._weights = signal_weights(options.reward)
        self._by_name = self.weighs_built_in(options.reward)
        if self._by_name and not any(self._weights.values()):
            advice = 'to drop a predicate, weigh the rest too, as in {"process": 1, NAME: 0}'
            warnings.warn(f"every weight of this reward is 0; {advice}", stacklevel=2)
        simulation.worlds.share("weights", weights_table(self._weights, not self._by_name))
        wants_credits = self._by_name or options.credits
        self.active = wants_credits or bool(options.predicates)
        self._rubrics = rubrics = Rubrics(simulation) if self.active else None
        self._credits = Credits(simulation, rubrics) if rubrics and wants_credits else None
        self._own = OwnPredicates(simulation, rubrics) if rubrics and options.predicates else None
        self._row_weights = np.zeros(simulation.worlds.tables["predicates"].shape)

    @cached_property
    def _possible(self) -> list[tuple[str, str]]:
        return list(dict.fromkeys(possible_predicates(self._simulation)))

    def _check_own_predicates(self) -> None:
        roles = [role.name for role in self._simulation.scenario.roles]
        for predicate in self._simulation.options.predicates:
            name, role = predicate.name, predicate.role
            built_in = (*SIGNALS, *(name for _, name in self._possible))
            if name in built_in or self._own_names.count(name) > 1:
                raise ValueError(f"the name {name!r} is taken; give the predicate another")
            if role is not None and role not in roles:
                raise ValueError(f"there is no role {role!r} for {name}; {suggestion(role, roles)}")

    def weighs_built_in(self, reward: Reward) -> bool:
        """Whether a reward names a built-in predicate. It refuses a name that is nothing's."""
        named = [
            name for name in signal_weights(reward) if name not in (*SIGNALS, *self._own_names)
        ]
        for name in sorted(set(named) - self._confirmed):
            if all(name != found for _, found in possible_predicates(self._simulation)):
                known = [*SIGNALS, *self._own_names, *(name for _, name in self._possible)]
                advice = suggestion(name, dict.fromkeys(known))
                raise ValueError(f"the reward has no signal or predicate {name!r}; {advice}")
        self._confirmed.update(named)
        return bool(named)

    def require_checks(self) -> None:
        """Only a replay can do without them."""
        for predicate in self._simulation.options.predicates:
            if not callable(predicate.check):
                raise ValueError(f"the function of {predicate.name} was not saved; give it again")

    @property
    def rubrics(self) -> Rubrics:
        if self._rubrics is None:
            self._rubrics = Rubrics(self._simulation)
            self._rubrics.begin(np.arange(len(self._outcomes)), same_pools=False)
        return self._rubrics

    def begin(self, worlds: Indices, same_pools: bool = False) -> None:
        """These worlds were reset or restored; with `same_pools`, by themselves."""
        if self._rubrics:
            self._rubrics.begin(worlds, same_pools)
            self._note_playing()
        if self._credits:
            self._credits.begin(worlds)
            if self._by_name:
                self._row_weights[worlds] = self._credits.row_weights(self._weights, worlds)
        if self._own:
            self._own.begin(worlds)

    def pay(self) -> None:
        """After a step."""
        if not self.active:
            return
        rewards = self._outcomes["reward"]
        if self._credits:
            self._credits.update(self._playing)
            if self._by_name:
                rewards += self._credits.by_seat(self._credits.latest * self._row_weights)
        if self._own:
            self._own.update(self._playing)
            for name, standing in self._own.standings.items():
                rewards += self._weights.get(name, 0.0) * standing["latest"]
        self._note_playing()

    def _note_playing(self) -> None:
        self._playing = ~(self._outcomes["terminated"] | self._outcomes["truncated"])

    def own(self, role: str) -> dict[str, NDArray[Any]]:
        """The standings of the user's predicates that judge a role, as live [worlds, seats]."""
        if not self._own:
            return {}
        predicates, seats = self._simulation.options.predicates, self._seats(role)
        judging = (predicate.name for predicate in predicates if predicate.role in (None, role))
        return {name: self._own.standings[name][:, seats] for name in judging}

    def report(self, role: str) -> dict[str, dict[str, NDArray[Any]]]:
        """What these signals add to a role's info."""
        own = self.own(role).items()
        added = {
            "reward_terms": {name: standing["latest"] for name, standing in own},
            "predicates": {name: standing["rate"] for name, standing in own},
            "credits": self._latest_credits(role) if self._simulation.options.credits else {},
        }
        return {group: arrays for group, arrays in added.items() if arrays}

    def pass_rates(self, role: str) -> dict[str, NDArray[Any]]:
        """Of the built-in predicates that some seat has now, with NaN for a seat that has not."""
        rubrics, rates = self.rubrics, self._simulation.worlds.tables["predicates"]["rate"]
        raised = rubrics.by_name(rates + 1)[..., self._seats(role)]  # so that 0 means none
        present = np.asarray(raised.any(axis=(1, 2)))
        names = [name for name, number in rubrics.numbers.items() if present[number]]
        raised = raised[1:][present[1:]]
        return dict(zip(names, np.where(raised, (raised - 1) / FULL, np.nan), strict=True))

    def _latest_credits(self, role: str) -> dict[str, NDArray[Any]]:
        """What each predicate that a role can have added to the score in the last step."""
        assert self._credits
        numbers = {name: self.rubrics.number(name) for own, name in self._possible if own == role}
        spread = self.rubrics.by_name(self._credits.latest)[..., self._seats(role)]
        for name, number in self.rubrics.numbers.items():
            if name not in numbers and spread[number].any():  # too rare to be in the sample
                self._possible.append((role, name))
                numbers[name] = number
        return {name: spread[number] for name, number in numbers.items()}

    def score_totals(self, weights: Mapping[str, float]) -> NDArray[Any]:
        """Each seat's shares of the score so far, weighted, as [worlds, seats]."""
        credits, worlds = Credits(self._simulation, self.rubrics), np.arange(len(self._outcomes))
        credits.begin(worlds)
        return credits.by_seat(credits.totals * credits.row_weights(weights, worlds))

    def _seats(self, role: str) -> slice:
        found = self._simulation.buffers[role].role
        return slice(found.first_actor - 1, found.first_actor - 1 + len(found.agents))

    def memory(self, worlds: Indices) -> dict[str, NDArray[Any]]:
        live = self._own.memory() if self._own else {}
        return {name: array[worlds] for name, array in live.items()}

    def recall(self, memory: Mapping[str, NDArray[Any]], sources: Indices, worlds: Indices) -> None:
        """`worlds` were restored from a snapshot's `sources`. A predicate it lacks starts anew."""
        self.begin(worlds)
        if self._own:
            for name, array in self._own.memory().items():
                if name in memory:
                    array[worlds] = memory[name][sources]
            for standing in self._own.standings.values():
                standing["latest"][worlds] = 0
