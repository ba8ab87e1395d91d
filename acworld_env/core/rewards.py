"""Reward presets, as weights on the signals that the engine computes."""

from collections.abc import Mapping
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
SIGNALS = (*TERM_NAMES, *PRESETS)
"""The names that no predicate can have."""


def signal_weights(reward: Reward) -> dict[str, float]:
    """As a key, `process` stands for all four categories, and `mixed` for those and `profit`."""
    if isinstance(reward, str):
        return PRESETS[reward]
    groups = [group for group in ("mixed", "process") if group in reward]
    spread = {name: reward[group] for group in groups for name in PRESETS[group]}
    return spread | {name: weight for name, weight in reward.items() if name not in groups}


def weights_table(weights: Mapping[str, float], with_categories: bool) -> NDArray[Any]:
    """The weights of what the engine pays by itself."""
    table = np.zeros(1, dtype(Weights))
    for term, name in enumerate(TERM_NAMES):
        if with_categories or name not in CATEGORY_NAMES:
            table["terms"][0, term] = weights.get(name, 0)
    for name in ("final", "state", "success"):
        table[name] = weights.get(name, 0)
    return table
