"""Arguments of a batch that choose among its worlds, or hold a value for each."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from acworld_env.core.simulation import Indices, plain

Selection = ArrayLike | None
"""Some worlds of a batch, by index or as a mask. None means all."""


def for_each_world(name: str, value: Any, worlds: int, depth: int = 0) -> list[Any]:
    """A list holds one value for each world, also inside a dict.

    In an option's field, such as the economy's, a pair is a range: always as a tuple, and as a
    list unless there are two worlds.
    """
    if isinstance(value, Mapping):
        columns = {key: for_each_world(key, each, worlds, depth + 1) for key, each in value.items()}
        return [{key: each[world] for key, each in columns.items()} for world in range(worlds)]
    if not isinstance(value, list | tuple | range) and np.ndim(value) == 0:
        return [plain(value)] * worlds
    if depth > 1 and len(value) == 2 and (isinstance(value, tuple) or worlds != 2):
        return [plain(value)] * worlds
    if len(value) != worlds:
        raise ValueError(f"{name} needs one value or {worlds}, not {len(value)}")
    return [plain(each) for each in value]


def select_worlds(selection: Selection, worlds: int) -> Indices:
    """In the order given."""
    chosen = np.arange(worlds) if selection is None else np.atleast_1d(selection)
    if chosen.dtype.kind == "b" and chosen.shape == (worlds,):
        chosen = np.flatnonzero(chosen)
    whole = chosen.ndim == 1 and chosen.dtype.kind in "iu"
    if not (whole and 0 < len(chosen) == len(np.intersect1d(chosen, np.arange(worlds)))):
        raise ValueError(
            f"choose one or more worlds, by a mask of {worlds} booleans or by distinct indices "
            f"from 0 to {worlds - 1}, not {selection!r:.60}".replace("\n", "")
        )
    return chosen.astype(np.intp)


def match_worlds(origins: Indices, selection: Selection, worlds: int) -> tuple[Indices, Indices]:
    """The rows of a snapshot that was taken of `origins`, and the worlds into which they go."""
    if selection is None and len(origins) > 1:
        if origins.max() >= worlds:
            raise ValueError(f"this snapshot is of a larger batch than these {worlds} worlds")
        selection = origins
    targets = select_worlds(selection, worlds)
    rows = {world: row for row, world in enumerate(origins.tolist())}
    if len(origins) in (1, len(targets)):
        sources = np.arange(len(targets)) % len(origins)
    elif rows.keys() >= set(targets.tolist()):
        sources = np.array([rows[world] for world in targets.tolist()])
    else:
        raise ValueError(f"a snapshot of {len(origins)} worlds does not fit these {len(targets)}")
    order = np.argsort(targets)
    return sources[order], targets[order]
