"""A reward that a user's function computes, in place of the batch's own."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from acworld_tasks.options import MAX_WEIGHT

RewardFunction = Callable[[dict[str, Any], NDArray[np.bool_]], NDArray[Any]]
"""A role's rewards, given its info and which of its seats have stopped."""


def checked_rewards(
    function: RewardFunction, info: dict[str, Any], stopped: NDArray[np.bool_]
) -> NDArray[Any]:
    """A trainer would broadcast a wrong shape, and learn a NaN."""
    paid = np.asarray(function(info, stopped))
    if paid.shape != stopped.shape or paid.dtype.kind not in "biuf":
        raise ValueError(
            "a reward function must return numbers of shape [worlds, seats], here "
            f"{stopped.shape}, not {paid.dtype} of shape {paid.shape}"
        )
    if not (np.abs(paid := paid.astype(float, copy=False)) <= MAX_WEIGHT).all():
        raise ValueError(f"a reward function gave NaN, or a number beyond ±{MAX_WEIGHT:g}")
    return paid
