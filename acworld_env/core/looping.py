"""The adapter through which an ordinary policy factory plays in a batch."""

import zlib
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from acworld_env.core.batched import BatchedPolicy, Seats
from acworld_env.core.policy import Factory, Policy, role_of
from acworld_env.core.spaces import check_actions

MAX_HISTORY_BYTES = 1 << 28

History = tuple[bytes, ...]
"""The compressed observations that one policy has had."""


class LoopedPolicy(BatchedPolicy):
    """Calls one policy for each seat and episode.

    Such a policy's state cannot be copied. So its memory is the observations that it has had, and
    after a restore those are replayed to a new policy.
    """

    def __init__(self, factory: Factory, env: Any, agents: Sequence[str], worlds: int) -> None:
        for agent in agents:
            factory(env, agent, 0)  # a factory that does not fit is refused now, not at a step
        self._factory, self._env, self._agents = factory, env, agents
        boxes = env.observation_space(agents[0]).items()
        self._layout = np.dtype([(key, box.dtype, box.shape) for key, box in boxes], align=True)
        shape = worlds, len(agents)
        self._actions = np.zeros((*shape, len(role_of(env, agents[0]).heads)), np.int64)
        self._histories = np.empty(shape, object)
        self._histories.fill(())
        self._sizes = np.zeros(shape, np.int64)
        self._most_bytes = MAX_HISTORY_BYTES // self._sizes.size
        self._policies: dict[tuple[int, int], tuple[Policy, History]] = {}

    def __call__(self, seats: Seats) -> NDArray[Any]:
        for world, seat in np.argwhere(seats.acting).tolist():
            place, agent = (world, seat), self._agents[seat]
            if seats.starting[place]:
                self._histories[place], self._sizes[place] = (), 0
            policy, history = self._policies.get(place, (None, None))
            if policy is None or seats.starting[place] or history is not self._histories[place]:
                policy = self._rebuild(place, int(seats.seeds[place]))
            seen = {key: table[place].copy() for key, table in seats.observations.items()}
            self._remember(place, seen)
            self._policies[place] = policy, self._histories[place]
            self._actions[place] = check_actions(policy(seen), self._actions.shape[2:], agent)
        return self._actions

    def _rebuild(self, place: tuple[int, int], seed: int) -> Policy:
        if self._sizes[place] > self._most_bytes:
            raise RuntimeError(
                f"an opponent cannot be restored, since it saw more than the {MAX_HISTORY_BYTES:,} "
                "bytes that a snapshot keeps; use fewer worlds, or a batched policy"
            )
        policy = self._factory(self._env, self._agents[place[1]], seed)
        for packed in self._histories[place]:
            (seen,) = np.frombuffer(zlib.decompress(packed), self._layout)
            policy({key: seen[key].copy() for key in self._layout.names or ()})
        return policy

    def _remember(self, place: tuple[int, int], seen: Mapping[str, NDArray[Any]]) -> None:
        if self._sizes[place] <= self._most_bytes:
            record = np.zeros((), self._layout)
            for key, table in seen.items():
                record[key] = table
            packed = zlib.compress(record.tobytes(), 1)
            self._histories[place] += (packed,)
            self._sizes[place] += len(packed)

    def memory(self) -> Mapping[str, NDArray[Any]]:
        return {"histories": self._histories, "sizes": self._sizes}
