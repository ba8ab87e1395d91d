"""Playing a batch with one network for each role, and recording what an update needs."""

from collections import defaultdict
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from acworld_env.core.batch import Batch, Observations
from acworld_env.learning.acting import Decision, Networks, decide, outcomes
from acworld_env.learning.advantages import Floats

Teacher = Callable[[Observations, dict[str, Any]], dict[str, NDArray[Any]]]
"""The batch's actions, given its observations and info."""

RewardFunction = Callable[[dict[str, Any], NDArray[np.bool_]], NDArray[Any]]
"""A role's rewards, given its info and which of its seats have stopped."""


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

    @property
    def agent_steps(self) -> int:
        """The actions taken, which leaves out seats that had stopped."""
        return sum(int(own.acting.sum()) for own in self.experience.values())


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
    ) -> None:
        self._batch, self._reward, self._teacher = batch, reward, teacher
        self._networks = {role: networks[role] for role in batch.agents}
        self._rng = np.random.default_rng(seed)
        self._observations, self._info = batch.reset(seed * batch.worlds % (1 << 63))
        self._acting = {
            role: np.ones(batch.worlds * len(agents), np.bool_)
            for role, agents in batch.agents.items()
        }

    def collect(self, horizon: int) -> Rollout:
        """Take `horizon` steps of the batch."""
        networks = self._networks
        ended: dict[str, dict[str, list[float]]] = {role: defaultdict(list) for role in networks}
        steps: dict[str, list[Any]] = {role: [] for role in networks}
        for _ in range(horizon):
            seen = self._observations
            taught = self._teacher(seen, self._info) if self._teacher else {}
            decisions = {
                role: decide(network, seen[role], taught.get(role, self._rng))
                for role, network in networks.items()
            }
            actions = {role: decision.actions for role, decision in decisions.items()}
            self._observations, rewards, terminated, truncated, info = self._batch.step(actions)
            self._info = info
            for role, network in networks.items():
                stopped = terminated[role] | truncated[role]
                paid = self._reward(info[role], stopped) if self._reward else rewards[role]
                parts = network.split_reward(paid, info[role]).reshape(stopped.size, -1)
                not_done = ~stopped.ravel()
                steps[role].append(
                    (decisions[role], self._acting[role], not_done, parts.astype(np.float32))
                )
                self._acting[role] = not_done
                for name, values in outcomes(info[role]).items():
                    ended[role][name] += values[info["finished"]].ravel().tolist()
        experience = {}
        for role, network in networks.items():
            made, *columns = zip(*steps[role], strict=True)
            last = decide(network, self._observations[role], self._rng)
            values = np.stack([decision.values.numpy() for decision in (*made, last)])
            acting, not_done, parts = map(np.stack, columns)
            experience[role] = Experience(list(made), acting, not_done, parts, values)
        return Rollout(horizon * self._batch.worlds, experience, ended)
