"""Playing a batch with one network for each role, and recording what an update needs."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray

from acworld_env.core.batch import Batch, Observations
from acworld_env.learning.acting import Networks, outcomes
from acworld_env.learning.networks import one_thread
from acworld_env.learning.reward_functions import RewardFunction, checked_rewards
from acworld_env.scenarios.decisions import Actor, Decision, Floats, Picker, copying, sampling_from
from acworld_env.scenarios.layers import Indices, Layers
from acworld_kernels.chance import SEED_LIMIT

Teacher = Callable[[Observations, dict[str, Any]], dict[str, NDArray[Any]]]
"""The batch's actions, given its observations and info."""


class Experience(NamedTuple):
    """What the seats of one role did. The seats of all worlds are on one axis."""

    decisions: list[Decision]
    """One for each step."""
    acting: NDArray[np.bool_]
    """[steps, seats]. False for a seat that had stopped."""
    not_done: NDArray[np.bool_]
    rewards: Floats
    """[steps, seats, reward parts]."""
    values: Floats
    """[steps + 1, seats, reward parts]."""


class Rollout(NamedTuple):
    """It shares no memory with the batch or the networks, and can be pickled."""

    steps: int
    """Over all worlds."""
    experience: dict[str, Experience]
    """By role."""
    outcomes: dict[str, dict[str, list[float]]]
    """By role and name, for the episodes that ended."""
    returns: list[float]
    """For each of those episodes, the rewards of all its learning seats."""
    lengths: list[int]

    @property
    def agent_steps(self) -> int:
        """The actions taken, which leaves out seats that had stopped."""
        return sum(int(own.acting.sum()) for own in self.experience.values())


class _Step(NamedTuple):
    decision: Decision
    acting: NDArray[np.bool_]
    not_done: NDArray[np.bool_]
    rewards: Floats
    values: Floats


class Collector:
    """Resets a batch, and then plays on from one rollout to the next with the networks' current
    weights. World i starts with the seed `seed * batch.worlds + i`."""

    def __init__(
        self,
        batch: Batch,
        networks: Networks,
        seed: int = 0,
        *,
        reward: RewardFunction | None = None,
        teacher: Teacher | None = None,
        dagger: float = 0.0,
    ) -> None:
        self._batch, self._reward, self._teacher = batch, reward, teacher
        self._profit_weight = batch.reward_weights.get("profit", 0)
        self._unled = round(dagger * batch.worlds) if teacher else 0
        self._networks = {role: networks[role] for role in batch.agents}
        self._sampling = sampling_from(np.random.default_rng(seed))
        self._observations, self._info = batch.reset(seed * batch.worlds % SEED_LIMIT)
        shapes = {role: (batch.worlds, len(agents)) for role, agents in batch.agents.items()}
        self._acting = {role: np.ones(shape, np.bool_) for role, shape in shapes.items()}
        self._actors = {role: Actor(networks[role].architecture, shapes[role]) for role in shapes}
        self._returns, self._lengths = np.zeros(batch.worlds), np.zeros(batch.worlds, np.int64)

    def collect(self, horizon: int) -> Rollout:
        """Take `horizon` steps of the batch."""
        layers = {role: network.layers() for role, network in self._networks.items()}
        ended: dict[str, dict[str, list[float]]] = {role: defaultdict(list) for role in layers}
        steps: dict[str, list[_Step]] = {role: [] for role in layers}
        experience, returns, lengths = {}, [], []
        with one_thread():
            for _ in range(horizon):
                for role, step in self._step(layers).items():
                    steps[role].append(step)
                    self._note_outcomes(ended[role], role)
                finished = self._info["finished"]
                returns += self._returns[finished].tolist()
                lengths += self._lengths[finished].tolist()
                self._returns[finished], self._lengths[finished] = 0, 0
            for role, own in steps.items():
                decisions, *columns, values = zip(*own, strict=True)
                seen, acting = self._observations[role], self._acting[role]
                with torch.inference_mode():
                    last_values = self._actors[role].values(layers[role], seen, acting)
                stacked = map(np.stack, (*columns, (*values, last_values)))
                experience[role] = Experience(list(decisions), *stacked)
        return Rollout(horizon * self._batch.worlds, experience, ended, returns, lengths)

    def _decide(
        self, role: str, layers: Layers, picker: Picker
    ) -> tuple[Indices, Floats, Decision]:
        with torch.inference_mode():
            seen, acting = self._observations[role], self._acting[role]
            return self._actors[role].decide(layers, seen, acting, picker)

    def _played(self, role: str, layers: Layers, decided: Indices) -> Indices:
        """In DAgger's worlds the network plays, and the teacher's choice is only recorded."""
        if self._unled:
            acting = self._acting[role].copy()
            acting[self._unled :] = False
            with torch.inference_mode():
                own, *_ = self._actors[role].decide(
                    layers, self._observations[role], acting, self._sampling
                )
            decided[: self._unled] = own[: self._unled]
        return decided

    def _step(self, layers: Mapping[str, Layers]) -> dict[str, _Step]:
        taught = self._teacher(self._observations, self._info) if self._teacher else None
        decided = {
            role: self._decide(role, own, copying(taught[role]) if taught else self._sampling)
            for role, own in layers.items()
        }
        self._lengths += ~self._info["finished"]
        outputs = self._batch.step(
            {role: self._played(role, layers[role], own[0]) for role, own in decided.items()}
        )
        self._observations, rewards, terminated, truncated, self._info = outputs
        steps = {}
        for role, (_, values, decision) in decided.items():
            info, stopped = self._info[role], terminated[role] | truncated[role]
            paid = checked_rewards(self._reward, info, stopped) if self._reward else rewards[role]
            parts = self._networks[role].architecture.split_reward(paid, info, self._profit_weight)
            parts = parts.reshape(values.shape).astype(np.float32)
            acted, self._acting[role] = self._acting[role], ~stopped
            self._returns += (paid * acted).sum(axis=1)
            steps[role] = _Step(decision, acted.ravel(), self._acting[role].ravel(), parts, values)
        return steps

    def _note_outcomes(self, ended: dict[str, list[float]], role: str) -> None:
        finished = np.flatnonzero(self._info["finished"])
        for name, values in outcomes(self._info[role]).items():
            ended[name] += values[finished].ravel().tolist() if len(finished) else []
