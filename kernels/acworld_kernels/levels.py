"""Levels are prebuilt initial states. Most of a state is zero, so only the rest is stored.

A pool of levels is one int64 array: the number of levels, where each level starts and the last one
ends, and then (position, value) pairs.
"""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from acworld_kernels.native import kernel, wipe
from acworld_kernels.tables import World


def pack_levels(states: Iterable[NDArray[np.int64]]) -> NDArray[np.int64]:
    """Each state is read before the next is asked for, so they may share one buffer."""
    levels = []
    for state in states:
        (positions,) = state.nonzero()
        levels.append(np.stack([positions, state[positions]], axis=1).ravel())
    starts = np.cumsum([len(levels) + 2, *map(len, levels)])
    return np.concatenate([[len(levels)], starts, *levels], dtype=np.int64)


@kernel
def unpack_level(world: World, number: int) -> None:
    """Overwrite the state with level `number`, modulo the size of the pool."""
    pool, state = world.levels, world.state
    level = number % pool[0]
    wipe(state)
    for at in range(pool[level + 1], pool[level + 2], 2):
        state[pool[at]] = pool[at + 1]
