"""The base of all networks. They compute logits only for action heads with a choice to make."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from typing import Any, ClassVar, NamedTuple

import numpy as np
from numpy.typing import NDArray

from acworld_env.core.policy import Observation
from acworld_env.core.spaces import MASK
from acworld_env.scenarios.layers import Array, Indices, Layers
from acworld_env.scenarios.readers import Inputs, Reader

MASKED = -1e9


class Layer(NamedTuple):
    """The declaration of a linear layer."""

    inputs: int
    outputs: int
    bias: bool = True
    last: bool = False
    """A last layer starts near zero, so that a new policy is near uniform."""
    first_biases: Mapping[int, float] = {}
    """Initial biases of a last layer, by output."""


class Menu(NamedTuple):
    """Logits for some (sample, head) pairs. Choices are the first axis, for a fast softmax."""

    name: str
    samples: Indices
    heads: Indices
    logits: Array
    """[choices, pairs], with about `MASKED` for illegal choices."""
    choices: Indices | None = None
    """The action value of each logit. None means that it is the row number."""

    def values_at(self, rows: Indices, pairs: Indices) -> Indices:
        return rows if self.choices is None else self.choices[rows, pairs]


class Scores(NamedTuple):
    menus: list[Menu]
    """A head that is in no menu takes choice 0."""
    values: Array
    """[samples, reward parts]."""


Choose = Callable[[Menu], Indices]
"""Returns the action value for each pair of a menu."""


def penalties(allowed: NDArray[np.bool_]) -> NDArray[np.float32]:
    """What to add to logits so that only allowed choices are made."""
    return ~allowed * np.float32(MASKED)


def blank_observation(env: Any, agent: str) -> dict[str, NDArray[Any]]:
    """A batch of one observation, all zeros."""
    boxes = env.observation_space(agent)
    return {key: np.zeros((1, *box.shape), box.dtype) for key, box in boxes.items()}


def pooled_inputs(parts: Sequence[Inputs], links: Mapping[str, str]) -> Inputs:
    """The inputs of several batches as one. `links` names what each column of indices points to."""
    if len(parts) == 1:
        return parts[0]
    pooled = {key: np.concatenate([part[key] for part in parts]) for key in parts[0]}
    for key, target in links.items():
        starts = np.cumsum([0, *(len(part[target]) for part in parts[:-1])])
        pooled[key] += starts.repeat([len(part[key]) for part in parts])
    return pooled


class Architecture(ABC):
    """An actor-critic without its weights. It runs on NumPy or torch, as its `Layers` do."""

    layers: dict[str, Layer]
    links: ClassVar[Mapping[str, str]] = {}
    """For each input that holds row numbers, a column of the table that they point into."""

    def __init__(self, heads: Sequence[int], blank: Observation, width: int) -> None:
        self.heads, self.blank, self.width = tuple(heads), blank, width

    @abstractmethod
    def reader(self, shape: tuple[int, ...]) -> Reader:
        """For observations with these leading axes. It uses no weights, so PPO reads only once."""

    @abstractmethod
    def score(self, layers: Layers, inputs: Inputs) -> Scores:
        """For inputs that `first_score` has seen."""

    def first_score(
        self, layers: Layers, inputs: Inputs, reader: Any, choose: Choose | None
    ) -> Scores:
        """For the inputs that `reader` has just read.

        A network may `choose` from its first menu, condition the others on that, and add what they
        need to `inputs`. Without `choose`, all heads have to be independent.
        """
        return self.score(layers, inputs)

    def values(self, layers: Layers, inputs: Inputs) -> Array:
        """Those of `score`, which a network may reach with less work."""
        return self.score(layers, inputs).values

    def likeliest(self, menu: Menu) -> Indices:
        """The row that greedy play picks for each pair, from logits in NumPy."""
        rows: Indices = menu.logits.argmax(axis=0)
        return rows

    def shapes(self) -> dict[str, tuple[int, ...]]:
        """Of each weight, by its name in a policy file."""
        layers = self.layers.items()
        biases = {f"{name}.bias": (layer.outputs,) for name, layer in layers if layer.bias}
        weights = {f"{name}.weight": (layer.outputs, layer.inputs) for name, layer in layers}
        return {**weights, **biases}

    def comparison_weights(self) -> dict[str, tuple[slice, ...]]:
        """The cells of each weight through which engineered comparisons reach the network."""
        return {}

    def split_reward(
        self, rewards: NDArray[Any], info: Mapping[str, Any], profit_weight: float
    ) -> NDArray[Any]:
        """Split the rewards along a new last axis. Each part has its own value output."""
        return rewards[..., None]

    def credit(self) -> NDArray[np.float32]:
        """The weight of each reward part in each head's advantage, as [parts, heads]."""
        return np.ones((1, len(self.heads)), np.float32)

    def value_units(self) -> NDArray[np.float32]:
        """The usual size of each part's value, by which its errors are divided."""
        return np.ones(1, np.float32)


class _FlatReader(Reader):
    def read(self, observations: Observation, acting: NDArray[np.bool_]) -> Inputs:
        tables = {key: observations[key][acting] for key in sorted(observations)}
        allowed = tables.pop(MASK) != 0
        flat = np.hstack([table.reshape(len(allowed), -1) for table in tables.values()])
        return {"features": np.arcsinh(flat, dtype=np.float32), "allowed": allowed}


class FlatNetwork(Architecture):
    """Two plain layers over the whole observation, for roles with small spaces."""

    def __init__(self, heads: Sequence[int], blank: Observation, width: int) -> None:
        super().__init__(heads, blank, width)
        features = sum(table.size for key, table in blank.items() if key != MASK)
        self.layers = {
            "body.0": Layer(features, width),
            "body.2": Layer(width, width),
            "logits": Layer(width, sum(heads), last=True),
            "value": Layer(width, 1, last=True),
        }

    def reader(self, shape: tuple[int, ...]) -> Reader:
        return _FlatReader()

    def score(self, layers: Layers, inputs: Inputs) -> Scores:
        hidden = layers.hidden("body.2", layers.hidden("body.0", layers.array(inputs["features"])))
        logits, values = layers.by_output(("logits", "value"), hidden)
        logits = logits + layers.array(penalties(inputs["allowed"].T))
        samples = np.arange(len(hidden))
        menus = [
            Menu(str(head), samples, np.full_like(samples, head), part)
            for head, part in enumerate(layers.split(logits, list(self.heads)))
        ]
        return Scores(menus, values.T)
