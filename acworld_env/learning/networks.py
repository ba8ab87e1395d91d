"""Networks as torch modules, for training."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from acworld_env.core.policy import role_of
from acworld_env.core.spaces import MASK
from acworld_env.learning.architectures import architecture_of
from acworld_env.scenarios.layers import Array, Indices, Layers
from acworld_env.scenarios.network import MASKED, Architecture, Layer


class TorchLayers(Layers):
    def __init__(self, weights: Mapping[str, Tensor]) -> None:
        super().__init__(weights)
        self._device = next(iter(weights.values())).device
        self._on_cpu = self._device.type == "cpu"

    def array(self, values: NDArray[Any]) -> Tensor:
        tensor = torch.from_numpy(values)
        return tensor if self._on_cpu else tensor.to(self._device)

    def numpy(self, values: Tensor) -> NDArray[np.float32]:
        return values.numpy(force=True)

    def full(self, shape: tuple[int, ...], value: float) -> Tensor:
        return torch.full(shape, value, dtype=torch.float32, device=self._device)

    def affine(self, rows: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
        return nn.functional.linear(rows, weight, bias)

    def affine_columns(self, columns: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
        return weight @ columns if bias is None else torch.addmm(bias[:, None], weight, columns)

    def relu(self, values: Tensor) -> Tensor:
        return values.relu_()

    def take(self, values: Tensor, indices: Indices, axis: int = 0) -> Tensor:
        return values.index_select(axis, self.array(indices))

    def add_at(self, target: Tensor, indices: Indices, rows: Tensor) -> Tensor:
        return target.index_add_(0, self.array(indices), rows)

    def put(self, target: Tensor, indices: Indices, rows: Tensor) -> Tensor:
        return target.index_copy_(0, self.array(indices), rows)

    def concat(self, parts: Sequence[Array], axis: int) -> Tensor:
        return torch.cat(list(parts), axis)

    def split(self, values: Tensor, sizes: list[int]) -> Sequence[Tensor]:
        return values.split_with_sizes(sizes)


@torch.no_grad()
def _linear(layer: Layer) -> nn.Linear:
    linear = nn.Linear(layer.inputs, layer.outputs, layer.bias)
    if layer.last:
        linear.weight *= 0.1
        linear.bias.zero_()
        for output, bias in layer.first_biases.items():
            linear.bias[output] = bias
    return linear


class Network(nn.Module):
    """An architecture with weights that torch can train."""

    def __init__(self, architecture: Architecture) -> None:
        super().__init__()
        self.architecture, self.heads = architecture, architecture.heads
        for name, layer in architecture.layers.items():
            group, _, member = name.rpartition(".")
            if group and not hasattr(self, group):
                self.add_module(group, nn.Module())
            self.get_submodule(group).add_module(member, _linear(layer))

    def layers(self) -> TorchLayers:
        return TorchLayers(dict(self.named_parameters()))

    def arrays(self) -> dict[str, NDArray[np.float32]]:
        """The weights by name. On the CPU these are views, and not copies."""
        return {name: weights.numpy(force=True) for name, weights in self.named_parameters()}

    def forward(self, observations: Mapping[str, Any]) -> tuple[Tensor, Tensor]:
        """For a batch of observations, logits that are laid out like the mask, and values."""
        arrays = {
            key: table.numpy(force=True) if isinstance(table, Tensor) else table
            for key, table in observations.items()
        }
        (count, size), layers = arrays[MASK].shape, self.layers()
        reader, starts = self.architecture.reader((count,)), np.cumsum([0, *self.heads[:-1]])
        inputs = reader.read(arrays, np.ones(count, np.bool_))
        menus, values = self.architecture.first_score(layers, inputs, reader, None)
        unused = np.full((count, size), MASKED, np.float32)
        unused[:, starts] = 0
        for menu in menus:
            unused[menu.samples, starts[menu.heads]] = MASKED
        logits = layers.array(unused.ravel())
        for menu in menus:
            rows, pairs = np.nonzero(layers.numpy(menu.logits) > MASKED / 2)
            cells = (menu.samples * size + starts[menu.heads])[pairs] + menu.values_at(rows, pairs)
            offered = layers.take(menu.logits.reshape(-1), rows * len(menu.samples) + pairs)
            logits = layers.put(logits, cells, offered)
        return logits.view(count, size), values.sum(dim=1)


@contextmanager
def one_thread() -> Iterator[None]:
    """On tensors as small as these networks', torch's other threads only spin."""
    before = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(before)


def make_network(env: Any, agent: str, width: int = 32) -> Network:
    """A new network for every seat of this agent's role, in an environment from `make`."""
    return Network(architecture_of(env, agent, width))


def network_with(architecture: Architecture, weights: Mapping[str, NDArray[Any]]) -> Network:
    """A new network that starts from a copy of these weights."""
    with torch.random.fork_rng(devices=[]):
        network = Network(architecture)
    network.load_state_dict({name: torch.tensor(array) for name, array in weights.items()})
    return network


def make_networks(env: Any, seed: int = 0, width: int = 32) -> dict[str, Network]:
    """One for each role that has a learner."""
    agents = {role_of(env, agent).name: agent for agent in env.possible_agents}
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(seed)
        return {role: make_network(env, agent, width) for role, agent in agents.items()}
