"""Several batches as one, for training on worlds that differ in their options."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from acworld_env.core.batch import Batch


def _join(parts: Sequence[Any]) -> Any:
    if isinstance(parts[0], tuple):
        return tuple(map(_join, zip(*parts, strict=True)))
    if isinstance(parts[0], dict):
        return {key: _join([part[key] for part in parts]) for key in parts[0]}
    return np.concatenate(parts)


class Joined:
    """The batches must have the same roles and spaces. Their worlds are concatenated."""

    def __init__(self, batches: Sequence[Batch]) -> None:
        ends = np.cumsum([batch.worlds for batch in batches]).tolist()
        self._slices = {
            batch: slice(end - batch.worlds, end) for batch, end in zip(batches, ends, strict=True)
        }
        self.worlds: int = ends[-1]
        self.agents = batches[0].agents

    def reset(self, seed: int) -> Any:
        return _join([batch.reset(seed + worlds.start) for batch, worlds in self._slices.items()])

    def step(self, actions: Mapping[str, Any]) -> Any:
        outputs = [
            batch.step({role: chosen[worlds] for role, chosen in actions.items()})
            for batch, worlds in self._slices.items()
        ]
        return _join(outputs)
