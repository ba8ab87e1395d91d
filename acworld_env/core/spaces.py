"""Observation and action spaces, and drawing legal actions."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

MASK = "action_mask"

Observation = dict[str, NDArray[Any]]

_FEATURE_BOUND = 2.0**20
"""Features are scaled to about ±1. This only keeps the space finite under extreme play."""


class MaskedMultiDiscrete(spaces.MultiDiscrete):
    """Also samples under one flat mask, which is the form that trainers agree on."""

    def sample(self, mask: Any = None, probability: Any = None) -> Any:
        if isinstance(mask, np.ndarray):
            mask = tuple(np.split(mask.astype(np.int8), np.cumsum(self.nvec)[:-1]))
        return super().sample(mask, probability)


def observation_space(shapes: Mapping[str, tuple[int, ...]]) -> spaces.Dict:
    def box(key: str, shape: tuple[int, ...]) -> spaces.Box:
        if key == MASK:
            return spaces.Box(0, 1, shape, np.int8)
        return spaces.Box(-_FEATURE_BOUND, _FEATURE_BOUND, shape, np.float32)

    return spaces.Dict({key: box(key, shape) for key, shape in shapes.items()})


def sample_legal(
    masks: NDArray[np.int8], heads: Sequence[int], rng: np.random.Generator
) -> NDArray[np.int64]:
    """One action for each mask in the last axis, each head uniform over what is unmasked."""
    return pick_legal(masks, heads, rng.random((*masks.shape[:-1], len(heads))))


def pick_legal(
    masks: NDArray[np.int8], heads: Sequence[int], uniforms: NDArray[np.float64]
) -> NDArray[np.int64]:
    """For each head, the legal choice that a number from [0, 1) falls on."""
    width = masks.shape[-1]
    starts = np.arange(0, masks.size, width)[:, None] + np.cumsum((0, *heads[:-1]))
    legal = np.flatnonzero(masks != 0)
    first = np.searchsorted(legal, starts.ravel())
    counts = np.diff(first, append=len(legal))
    chosen = legal[first + (uniforms.ravel() * counts).astype(np.int64)] - starts.ravel()
    actions: NDArray[np.int64] = chosen.reshape(*masks.shape[:-1], len(heads))
    return actions


def check_actions(actions: Any, shape: tuple[int, ...], owner: str) -> NDArray[Any]:
    array = np.asarray(actions)
    if array.shape != shape or array.dtype.kind not in "iu":
        raise ValueError(
            f"the action for {owner} must be whole numbers of shape {shape}, "
            f"not {array.dtype} of shape {array.shape}"
        )
    return array
