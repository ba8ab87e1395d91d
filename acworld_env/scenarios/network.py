"""The base of all networks. They compute logits only for action heads with a choice to make."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from acworld_env.core.spaces import MASK, Observation

MASKED = -1e9

Inputs = TypeVar("Inputs")


class Menu(NamedTuple):
    """Logits for some (observation, head) pairs. Choices are the first axis, for a fast softmax."""

    samples: Tensor
    heads: Tensor
    logits: Tensor
    """[choices, heads], with `MASKED` for illegal choices."""
    choices: Tensor | None = None
    """The action value of each logit. None means that it is the row number."""

    @property
    def offered(self) -> Tensor:
        return self.logits > MASKED / 2

    def draw(self, uniform: Tensor) -> Tensor:
        """Sample a row of the logits for each head, given a uniform number in [0, 1) for each."""
        totals = self.logits.softmax(dim=0).cumsum(dim=0)
        return (totals < (1 - uniform) * totals[-1]).sum(dim=0, keepdim=True)

    def find(self, actions: Tensor) -> Tensor:
        """The row of the logits that each action chose. A masked choice counts as row 0."""
        places = torch.arange(len(self.logits), device=self.logits.device)[:, None]
        choices = places if self.choices is None else self.choices
        found = (choices == actions[self.samples, self.heads]) & self.offered
        return found.byte().argmax(dim=0, keepdim=True)

    def chosen(self, picks: Tensor) -> Tensor:
        """The action value of each picked row."""
        return (picks if self.choices is None else self.choices.gather(0, picks))[0]


Choose = Callable[[Menu], Tensor]
"""Picks a row of a menu's logits for each head. The picks have the shape [1, heads]."""


def as_arrays(observations: Mapping[str, Any]) -> Observation:
    return {
        key: table.numpy(force=True) if isinstance(table, Tensor) else table
        for key, table in observations.items()
    }


class Network(nn.Module, ABC, Generic[Inputs]):
    """An actor-critic. A head that is in no menu takes choice 0."""

    def __init__(self, heads: Sequence[int]) -> None:
        super().__init__()
        self.heads = tuple(heads)
        self.starts: Tensor = nn.Buffer(torch.tensor((0, *heads[:-1])).cumsum(0), persistent=False)
        """Where each head begins in the mask and the logits."""

    @abstractmethod
    def read(self, observations: Observation) -> Inputs:
        """Preprocess observations. No weights are used, so PPO can do it once for all epochs."""

    @abstractmethod
    def score(self, inputs: Inputs, choose: Choose | None = None) -> tuple[list[Menu], Tensor]:
        """The menus, and the value of each part of the reward as [observations, parts].

        Given `choose`, a network may pick from its first menu and condition the rest on that.
        """

    def pick(self, inputs: Inputs, choose: Choose) -> tuple[list[Menu], list[Tensor], Tensor]:
        """The menus, their picks and the values. `choose` is asked once for each menu, in order."""
        picks: list[Tensor] = []

        def remember(menu: Menu) -> Tensor:
            picks.append(choose(menu))
            return picks[-1]

        menus, values = self.score(inputs, remember)
        return menus, [*picks, *map(choose, menus[len(picks) :])], values

    def split_reward(self, rewards: NDArray[Any], info: Mapping[str, Any]) -> NDArray[Any]:
        """Split the rewards along a new last axis. Each part has its own value output."""
        return rewards[..., None]

    def credit(self) -> Tensor:
        """The weight of each reward part in each head's advantage, as [parts, heads]."""
        return torch.ones(1, len(self.heads))

    def value_units(self) -> Tensor:
        """The usual size of each part's value, by which its errors are divided."""
        return torch.ones(1)

    def forward(self, observations: Mapping[str, Any]) -> tuple[Tensor, Tensor]:
        """For a batch of observations, logits that are laid out like the mask, and values."""
        arrays = as_arrays(observations)
        menus, values = self.score(self.read(arrays))
        starts = self.starts
        logits = values.new_full(arrays[MASK].shape, MASKED)
        logits[:, starts] = 0.0
        for menu in menus:
            place, column = torch.nonzero(menu.offered, as_tuple=True)
            choices = place if menu.choices is None else menu.choices[place, column]
            logits[menu.samples, starts[menu.heads]] = MASKED
            where = menu.samples[column], starts[menu.heads[column]] + choices
            logits[where] = menu.logits[place, column]
        return logits, values.sum(dim=1)

    def tensor(self, array: NDArray[Any]) -> Tensor:
        return torch.as_tensor(array, device=self.starts.device)


def output_layer(inputs: int, outputs: int) -> nn.Linear:
    """A last layer. It starts near zero, so that a new policy is near uniform."""
    layer = nn.Linear(inputs, outputs)
    with torch.no_grad():
        layer.weight *= 0.1
        layer.bias.zero_()
    return layer


def by_choice(layer: nn.Linear, rows: Tensor) -> Tensor:
    """A layer's outputs as [outputs, rows]."""
    return torch.addmm(layer.bias[:, None], layer.weight, rows.T)


class FlatNetwork(Network[tuple[Tensor, Tensor]]):
    """Two plain layers over the whole observation, for roles with small spaces."""

    def __init__(self, heads: Sequence[int], blank: Observation, width: int) -> None:
        super().__init__(heads)
        features = sum(table.size for key, table in blank.items() if key != MASK)
        self.body = nn.Sequential(
            nn.Linear(features, width), nn.ReLU(), nn.Linear(width, width), nn.ReLU()
        )
        self.logits, self.value = output_layer(width, sum(heads)), output_layer(width, 1)

    def read(self, observations: Observation) -> tuple[Tensor, Tensor]:
        mask = observations[MASK]
        tables = [observations[k].reshape(len(mask), -1) for k in sorted(observations) if k != MASK]
        return self.tensor(np.arcsinh(np.hstack(tables))), self.tensor(mask.T == 0)

    def score(
        self, inputs: tuple[Tensor, Tensor], choose: Choose | None = None
    ) -> tuple[list[Menu], Tensor]:
        features, masked = inputs
        hidden, samples = self.body(features), self.tensor(np.arange(len(features)))
        logits = by_choice(self.logits, hidden).masked_fill(masked, MASKED)
        menus = [
            Menu(samples, torch.full_like(samples, head), part)
            for head, part in enumerate(torch.split(logits, list(self.heads)))
        ]
        return menus, self.value(hidden)
