"""The few array operations that networks are written in, so that one text serves NumPy and torch.

Beyond these, a network uses only what both libraries spell alike: arithmetic, slices, `.T` of a
matrix, `reshape`, and `sum` or `mean` over one axis. Indices are always NumPy arrays.
"""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = Any
"""A float32 array of NumPy or of torch."""
Indices = NDArray[np.int64]

_BLOCK = 32


class Layers(ABC):
    """A network's weights in one array library, named as torch names them."""

    def __init__(self, weights: Mapping[str, Array]) -> None:
        self.weights = weights

    def linear(self, name: str, rows: Array) -> Array:
        """From [rows, inputs] to [rows, outputs]."""
        return self.affine(rows, self.weights[f"{name}.weight"], self.weights.get(f"{name}.bias"))

    def hidden(self, name: str, *parts: Array) -> Array:
        return self.relu(self.linear(name, self.concat(parts, 1) if parts[1:] else parts[0]))

    def stacked(self, names: Sequence[str]) -> tuple[Array, Array]:
        """The weight and bias of one layer that has the outputs of all these."""
        weight = self.concat([self.weights[f"{name}.weight"] for name in names], 0)
        return weight, self.concat([self.weights[f"{name}.bias"] for name in names], 0)

    def by_output(self, names: Sequence[str], rows: Array) -> Sequence[Array]:
        """Several layers in one product. Each one's result is [outputs, rows]."""
        sizes = [len(self.weights[f"{name}.bias"]) for name in names]
        return self.split(self.affine_columns(rows.T, *self.stacked(names)), sizes)

    @abstractmethod
    def array(self, values: NDArray[np.float32]) -> Array: ...

    @abstractmethod
    def numpy(self, values: Array) -> NDArray[np.float32]: ...

    @abstractmethod
    def full(self, shape: tuple[int, ...], value: float) -> Array: ...

    @abstractmethod
    def affine(self, rows: Array, weight: Array, bias: Array | None = None) -> Array: ...

    @abstractmethod
    def affine_columns(self, columns: Array, weight: Array, bias: Array | None = None) -> Array:
        """From [inputs, columns] to [outputs, columns]."""

    @abstractmethod
    def relu(self, values: Array) -> Array:
        """It may overwrite its argument, as may `add_at` and `put` their first."""

    @abstractmethod
    def take(self, values: Array, indices: Indices, axis: int = 0) -> Array: ...

    @abstractmethod
    def add_at(self, target: Array, indices: Indices, rows: Array) -> Array: ...

    @abstractmethod
    def put(self, target: Array, indices: Indices, rows: Array) -> Array: ...

    @abstractmethod
    def concat(self, parts: Sequence[Array], axis: int) -> Array: ...

    @abstractmethod
    def split(self, values: Array, sizes: list[int]) -> Sequence[Array]:
        """Along the first axis."""


class NumpyLayers(Layers):
    def array(self, values: NDArray[np.float32]) -> Array:
        return values

    def numpy(self, values: Array) -> NDArray[np.float32]:
        return np.asarray(values)

    def full(self, shape: tuple[int, ...], value: float) -> Array:
        return np.full(shape, value, np.float32)

    def affine(self, rows: Array, weight: Array, bias: Array | None = None) -> Array:
        """BLAS rounds a row by its place in the batch, which float64 hides from the result. It
        also starts threads for a large product, which blocks of rows avoid."""
        count, size = rows.shape
        padded = np.empty((count + -count % _BLOCK, size))
        padded[:count], padded[count:] = rows, 0
        products = padded.reshape(-1, _BLOCK, size) @ weight.T.astype(np.float64, "C")
        outputs = products.reshape(-1, len(weight))[:count].astype(np.float32)
        if bias is not None:
            outputs += bias
        return outputs

    def affine_columns(self, columns: Array, weight: Array, bias: Array | None = None) -> Array:
        return np.ascontiguousarray(self.affine(columns.T, weight, bias).T)

    def relu(self, values: Array) -> Array:
        return np.maximum(values, 0, out=values)

    def take(self, values: Array, indices: Indices, axis: int = 0) -> Array:
        return values.take(indices, axis)

    def add_at(self, target: Array, indices: Indices, rows: Array) -> Array:
        cells = indices[:, None] * target.shape[1] + np.arange(target.shape[1])
        flat = target.ravel()
        np.add.at(flat, cells.ravel(), rows.ravel())  # which is fast only in one dimension
        return flat.reshape(target.shape)

    def put(self, target: Array, indices: Indices, rows: Array) -> Array:
        target[indices] = rows
        return target

    def concat(self, parts: Sequence[Array], axis: int) -> Array:
        return np.concatenate(parts, axis)

    def split(self, values: Array, sizes: list[int]) -> Sequence[Array]:
        return np.split(values, np.cumsum(sizes[:-1], dtype=np.int64))
