"""Reward presets, as weights on the signals that the engine computes."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from acworld_kernels.schema import dtype
from acworld_kernels.tables import Category, Weights
from acworld_tasks.options import Reward

CATEGORY_NAMES = tuple(category.name.lower() for category in Category)
TERM_NAMES = (*CATEGORY_NAMES, "profit")
"""The signals paid at every step. `final`, `state` and `success` are paid on the last."""

PRESETS: dict[str, dict[str, float]] = {
    "process": dict.fromkeys(CATEGORY_NAMES, 1.0),
    "final": {"final": 1.0},
    "state": {"state": 1.0},
    "success": {"success": 1.0},
    "profit": {"profit": 1.0},
    "mixed": dict.fromkeys(TERM_NAMES, 1.0),
}


def signal_weights(reward: Reward) -> dict[str, float]:
    return PRESETS[reward] if isinstance(reward, str) else {str(k): v for k, v in reward.items()}


def weights_table(reward: Reward) -> NDArray[Any]:
    table = np.zeros(1, dtype(Weights))
    for signal, weight in signal_weights(reward).items():
        if signal in TERM_NAMES:
            table["terms"][0, TERM_NAMES.index(signal)] = weight
        else:
            table[signal] = weight
    return table
