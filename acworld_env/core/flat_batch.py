"""The batch under `flat=True`."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from gymnasium.spaces import Box
from numpy.typing import NDArray

from acworld_env.core.batch import Batch, BatchSnapshot, ByRole, Observations, Seeds
from acworld_env.core.flat import (
    FlatSeats,
    FlatSnapshot,
    Flattening,
    ordinary_snapshot,
    state_layout,
)
from acworld_env.core.interrupts import finishing_first
from acworld_env.core.outputs import read_only
from acworld_env.core.per_world import Selection, match_worlds, select_worlds
from acworld_env.core.policy import FactoryLookup
from acworld_env.core.simulation import StatePart
from acworld_env.core.snapshots import Snapshot
from acworld_env.core.spaces import MASK, MaskedMultiDiscrete, sample_legal
from acworld_tasks.options import Options
from acworld_tasks.registry import Spec, find_spec

Shown = tuple[Any, dict[str, Any]]


class FlatBatch(Batch):
    """A role's observations are one array, of the shape [worlds, seats, size]."""

    def __init__(
        self,
        spec: Spec,
        options: Options,
        flattening: Flattening,
        find_factory: FactoryLookup,
        worlds: int,
        threads: int,
        copy: bool,
    ) -> None:
        super().__init__(spec, options, find_factory, worlds, threads, copy=False)
        self._flattening, self._copies = flattening, copy
        self._flat: dict[str, FlatSeats] = {}
        for name, (buffers, _) in self._roles.items():
            flat = flattening(self._simulation.scenario, buffers.role)
            self._flat[name] = FlatSeats(flat, buffers.role, (worlds, len(self.agents[name])))

    def observation_space(self, role: str) -> Box:
        return self._flat[self._learning(role)].observation_space

    def action_space(self, role: str) -> MaskedMultiDiscrete:
        return self._flat[self._learning(role)].action_space()

    def action_masks(self) -> ByRole:
        self._require_started("action_masks")
        return {role: view.mask != 0 for role, view in self._flat.items()}

    def reset(
        self,
        seed: Seeds = None,
        options: Mapping[str, Any] | None = None,
        worlds: Selection = None,
    ) -> Shown:
        with finishing_first():
            observations, info = super().reset(seed, options, worlds)
            return self._begin_views(observations, info, select_worlds(worlds, self.worlds))

    def restart_finished(self) -> Shown:
        finished = self._header["playing"] == 0
        with finishing_first():
            return self._begin_views(*super().restart_finished(), finished)

    def _begin_views(self, observations: Observations, info: dict[str, Any], worlds: Any) -> Shown:
        starting = np.zeros((self.worlds, 1), np.bool_)
        starting[worlds] = True
        for role, view in self._flat.items():
            view.attach(observations[role])
            view.observe(starting, True)
        return self._shown(info)

    def step(
        self, actions: Mapping[str, Any]
    ) -> tuple[Any, ByRole, ByRole, ByRole, dict[str, Any]]:
        self._require_started("step")
        if not hasattr(actions, "keys") or any(role not in actions for role in self._flat):
            raise ValueError(f"step() takes a dict with an array for each of {list(self.agents)}")
        stops, views = self._simulation.worlds.tables["actors"]["stop"], self._flat.items()
        playing = {role: stops[:, seats + 1] == 0 for role, seats in self._seats.items()}
        chosen = {
            role: view.checked(actions[role], playing[role].shape, role) for role, view in views
        }
        restarting = self._header["playing"][:, None] == 0
        with finishing_first():
            ordinary = {role: view.act(playing[role], chosen[role]) for role, view in views}
            observations, *signals, info = super().step(ordinary)
            for role, view in views:
                view.attach(observations[role])
                view.observe(playing[role] | restarting, restarting)
        shown, info = self._shown(info)
        rewards, terminated, truncated = map(self._handed_out, signals)
        return shown, rewards, terminated, truncated, info

    def _shown(self, info: dict[str, Any]) -> Shown:
        for role, view in self._flat.items():
            info[role] |= {MASK: view.mask, "masked_choices": view.masked_choices}
        features = {role: view.features for role, view in self._flat.items()}
        return self._handed_out(features), self._handed_out(info)

    def _handed_out(self, tree: Any) -> Any:
        if isinstance(tree, dict):
            return {key: self._handed_out(branch) for key, branch in tree.items()}
        return tree.copy() if self._copies else read_only(tree)

    def sample(self) -> ByRole:
        self._require_started("sample")
        return {
            role: sample_legal(view.mask, view.heads.tolist(), self._rng)
            for role, view in self._flat.items()
        }

    def state(self) -> NDArray[np.float32]:
        self._require_started("state")
        return np.hstack([view.features.reshape(self.worlds, -1) for view in self._flat.values()])

    @property
    def state_layout(self) -> Mapping[tuple[str, str], StatePart]:
        return state_layout(self._flat)

    def snapshot(self, worlds: Selection = None) -> Any:
        ordinary, chosen = super().snapshot(worlds), select_worlds(worlds, self.worlds)
        return FlatSnapshot(ordinary, {r: view.memory(chosen) for r, view in self._flat.items()})

    def restore(
        self, snapshot: FlatSnapshot | Snapshot, seed: Seeds = None, worlds: Selection = None
    ) -> Shown:
        """From an ordinary snapshot, the views begin without any memory."""
        ordinary = ordinary_snapshot(snapshot)
        with finishing_first():
            observations, info = super().restore(ordinary, seed, worlds)
            origins = ordinary.worlds if isinstance(ordinary, BatchSnapshot) else self._all[:1]
            sources, targets = match_worlds(origins, worlds, self.worlds)
            if not isinstance(snapshot, FlatSnapshot):
                return self._begin_views(observations, info, targets)
            for role, view in self._flat.items():
                view.attach(observations[role])
                view.recall(snapshot.views[role], sources, targets)
        return self._shown(info)

    def __reduce__(self) -> tuple[Any, ...]:
        _, (env_id, options, *rest, _), snapshot = super().__reduce__()
        return _from_id, (env_id, options, self._flattening, *rest, self._copies), snapshot


def _from_id(env_id: str, *arguments: Any) -> FlatBatch:
    return FlatBatch(find_spec(env_id), *arguments)
