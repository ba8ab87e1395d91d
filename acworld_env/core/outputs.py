"""Building the dicts of arrays that a batch returns, cheaply enough to do at every step."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray


def read_only(array: NDArray[Any]) -> NDArray[Any]:
    """Tables are updated in place, so an edit would last."""
    view = array.view()
    view.flags.writeable = False
    return view


def of_seats(tree: Any, seats: slice | list[int]) -> Any:
    """Seats that are not consecutive cannot be one view, so a function gathers them each time."""
    if isinstance(tree, dict):
        return {key: of_seats(branch, seats) for key, branch in tree.items()}
    return tree[:, seats] if isinstance(seats, slice) else partial(tree.take, seats, axis=1)


class Views:
    """Nested dictionaries of arrays, or of functions that make them."""

    def __init__(self, tree: Mapping[str, Any], copy: bool) -> None:
        self._fixed: dict[str, Any] = dict.fromkeys(tree)
        self._builders: list[tuple[str, Callable[[], Any]]] = []
        for key, branch in tree.items():
            if isinstance(branch, dict):
                self._builders.append((key, Views(branch, copy).take))
            elif not isinstance(branch, np.ndarray):
                self._builders.append((key, branch))
            elif copy:
                self._builders.append((key, branch.copy))
            else:
                self._fixed[key] = read_only(branch)

    def take(self) -> dict[str, Any]:
        taken = self._fixed.copy()
        for key, build in self._builders:
            taken[key] = build()
        return taken
