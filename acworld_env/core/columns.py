"""An observation's tables, read by the names of their columns."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from acworld_kernels.schema import Row, dtype

Rows = NDArray[Any]


def named(table: NDArray[np.float32], row: type[Row]) -> Rows:
    """The last axis becomes the columns of `row`. It is a view if the table is contiguous."""
    return np.ascontiguousarray(table).view(dtype(row))[..., 0]
