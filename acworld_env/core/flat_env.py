"""The PettingZoo environment under `flat=True`."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from gymnasium.spaces import Box
from numpy.typing import NDArray
from pettingzoo import ParallelEnv

from acworld_env.core.env import CommerceEnv, Flags
from acworld_env.core.flat import (
    FlatSeats,
    FlatSnapshot,
    Flattening,
    flat_space,
    ordinary_snapshot,
    state_layout,
)
from acworld_env.core.game import THE_WORLD
from acworld_env.core.info import Info
from acworld_env.core.policy import Factory, own_generator
from acworld_env.core.results import Result
from acworld_env.core.snapshots import Snapshot
from acworld_env.core.spaces import MASK, MaskedMultiDiscrete, Observation, sample_legal

Observations = dict[str, NDArray[np.float32]]
Infos = dict[str, Info]


@dataclass(frozen=True)
class OrdinaryAction:
    """A baseline's action, which a flat environment passes on as it is."""

    action: Any


class FlatEnv(ParallelEnv):  # type: ignore[misc]
    """Shows the learners of an ordinary environment their flat views."""

    def __init__(self, env: CommerceEnv, flattening: Flattening) -> None:
        self._env, self._flattening = env, flattening
        self.game, self.scenario, self.metadata = env.game, env.scenario, env.metadata
        self.render_mode, self.possible_agents = env.render_mode, env.possible_agents
        self._views: dict[str, FlatSeats] = {}
        self._seats: dict[str, tuple[FlatSeats, int]] = {}
        self._inputs: dict[str, Observation] = {}
        """Each learner's ordinary observation, where its view reads it."""
        for role in env.scenario.roles:
            if learners := [agent for agent in role.agents if agent in env.possible_agents]:
                shape, boxes = (1, len(learners)), env.observation_space(learners[0]).items()
                view = self._views[role.name] = FlatSeats(
                    flattening(env.scenario, role), role, shape
                )
                tables = {key: np.zeros(shape + box.shape, box.dtype) for key, box in boxes}
                view.attach(tables)
                for position, agent in enumerate(learners):
                    self._seats[agent] = view, position
                    self._inputs[agent] = {key: each[0, position] for key, each in tables.items()}
        self._action_spaces = {a: view.action_space() for a, (view, _) in self._seats.items()}
        self.state_layout = state_layout(self._views)

    @property
    def agents(self) -> list[str]:
        return self._env.agents

    def _seat(self, agent: str) -> tuple[FlatSeats, int]:
        if agent not in self._seats:
            self.game.seat(agent)  # refuses an unknown agent
            raise ValueError(f"an opponent plays {agent}, so it has no flat view")
        return self._seats[agent]

    def observation_space(self, agent: str) -> Box:
        return self._seat(agent)[0].observation_space

    def action_space(self, agent: str) -> MaskedMultiDiscrete:
        self._seat(agent)
        return self._action_spaces[agent]

    def action_masks(self, agent: str | None = None) -> Any:
        """An agent's masks, head after head. Without an agent, a dict of those in `agents`."""
        self.game.require_started("action_masks")
        if agent is None:
            return {each: self.action_masks(each) for each in self.agents}
        view, position = self._seat(agent)
        return view.mask[0, position] != 0

    def reset(
        self, seed: int | None = None, options: Mapping[str, Any] | None = None
    ) -> tuple[Observations, Infos]:
        observations, infos = self._env.reset(seed, options)
        self._observe(observations, starting=True)
        return self._shown(infos), infos

    def step(
        self, actions: Mapping[str, Any]
    ) -> tuple[Observations, dict[str, float], Flags, Flags, Infos]:
        if not self.agents or not hasattr(actions, "keys"):
            return self._env.step(actions)  # type: ignore[return-value]  # empty, or it raises
        observations, rewards, terminated, truncated, infos = self._env.step(
            self._ordinary(actions)
        )
        self._observe(observations, starting=False)
        return self._shown(infos), rewards, terminated, truncated, infos

    def _ordinary(self, actions: Mapping[str, Any]) -> dict[str, Any]:
        """Every action is checked before any view acts, since acting changes its memory."""
        if missing := [agent for agent in self.agents if agent not in actions]:
            raise ValueError(f"no action for {missing[0]}; give one for each of env.agents")
        if unknown := actions.keys() - self.possible_agents:
            raise ValueError(f"{sorted(unknown)} cannot act here; the agents are {self.agents}")
        ordinary, chosen = {}, {role: dict[str, Any]() for role in self._views}
        for agent in self.agents:
            if isinstance(action := actions[agent], OrdinaryAction):
                ordinary[agent] = action.action
            else:
                role = self.game.seats[agent].role.name
                chosen[role][agent] = self._views[role].checked(action, (), agent)
        for role, view in self._views.items():
            acting = np.zeros(view.features.shape[1], np.bool_)
            choices = np.zeros((len(acting), len(view.heads)), np.int64)
            positions = {agent: self._seats[agent][1] for agent in chosen[role]}
            for agent, position in positions.items():
                acting[position], choices[position] = True, chosen[role][agent]
            (translated,) = view.act(acting, choices)
            ordinary |= {agent: translated[position] for agent, position in positions.items()}
        return ordinary

    def _take(self, observations: Mapping[str, Observation]) -> None:
        for agent, observation in observations.items():
            for key, table in self._inputs[agent].items():
                table[:] = observation[key]

    def _observe(self, observations: Mapping[str, Observation], starting: bool) -> None:
        self._take(observations)
        for view in self._views.values():
            shown = [
                agent in observations for agent, (own, _) in self._seats.items() if own is view
            ]
            view.observe(np.array(shown), starting)

    def _shown(self, infos: Infos) -> Observations:
        """The observations of the agents in `infos`, to which it adds their masks."""
        observations = {}
        for agent, info in infos.items():
            view, position = self._seat(agent)
            observations[agent] = view.features[0, position].copy()
            info[MASK] = view.mask[0, position].copy()
            info["masked_choices"] = view.masked_choices[0, position].item()
        return observations

    def state(self) -> NDArray[np.float32]:
        """The learners' flat observations, concatenated, for a centralised critic."""
        return np.concatenate([view.features for view in self._views.values()], axis=None)

    @cached_property
    def state_space(self) -> Box:
        return flat_space(len(self.state()))

    def snapshot(self) -> FlatSnapshot:
        views = {role: view.memory(THE_WORLD) for role, view in self._views.items()}
        return FlatSnapshot(self._env.snapshot(), views)

    def restore(
        self, snapshot: FlatSnapshot | Snapshot, seed: int | None = None
    ) -> tuple[Observations, Infos]:
        """From an ordinary environment's snapshot, the views begin without any memory."""
        observations, infos = self._env.restore(ordinary_snapshot(snapshot), seed)
        if isinstance(snapshot, FlatSnapshot):
            self._take(observations)
            for role, view in self._views.items():
                view.recall(snapshot.views[role], THE_WORLD, THE_WORLD)
        else:
            self._observe(observations, starting=True)
        return self._shown(infos), infos

    def results(self) -> dict[str, Result]:
        return self._env.results()

    def digest(self) -> str:
        return self._env.digest()

    def save(self, path: str | os.PathLike[str]) -> None:
        self._env.save(path)

    def render(self) -> Any:
        return self._env.render()

    def baseline(self, name: Any, factory: Factory) -> Factory:
        """A built-in or saved policy, for comparison. `random` draws flat actions. Any other plays
        as in the ordinary environment, from the seat's ordinary observation."""

        def at_random(_: Any, agent: str, seed: int) -> Any:
            heads, generator = self._seat(agent)[0].heads.tolist(), own_generator(agent, seed)
            return lambda _: sample_legal(self.action_masks(agent), heads, generator)

        def as_usual(_: Any, agent: str, seed: int) -> Any:
            act = factory(self._env, agent, seed)
            return lambda _: OrdinaryAction(act(self.game.observe(0, agent)))

        return at_random if name == "random" else as_usual

    def __reduce__(self) -> tuple[Any, ...]:
        snapshot = self.snapshot() if self.game.started else None
        return FlatEnv, (self._env, self._flattening), snapshot

    def __setstate__(self, snapshot: FlatSnapshot) -> None:
        self.restore(snapshot)
