"""The advantage estimate that both trainers use."""

import numpy as np
from numpy.typing import NDArray

from acworld_env.scenarios.decisions import Floats


def estimate_advantages(
    rewards: Floats, values: Floats, not_done: NDArray[np.bool_], gamma: float, gae_lambda: float
) -> Floats:
    """Generalised advantage estimates, shaped like `rewards`: [steps, seats, reward parts].

    `values` has one more step than `rewards`, and `not_done` is [steps, seats]. Agents observe the
    time left, so a truncation ends the returns just as a termination does.
    """
    discounts = np.float32(gamma) * not_done[..., None]
    advantages: Floats = rewards + discounts * values[1:] - values[:-1]
    for step in reversed(range(len(advantages) - 1)):
        advantages[step] += gae_lambda * discounts[step] * advantages[step + 1]
    return advantages
