"""Arguments of a batch that hold one value for all worlds, or one for each."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from acworld_env.core.simulation import plain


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
