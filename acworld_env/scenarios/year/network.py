"""The merchant's network. Stores, slots, candidates and suppliers each share one set of weights."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from acworld_env.core.rewards import signal_weights
from acworld_env.core.spaces import Observation
from acworld_env.scenarios.network import MASKED, Choose, Menu, Network, by_choice, output_layer
from acworld_env.scenarios.year import features
from acworld_env.scenarios.year.features import KEEP, SHOP_HEADS, YearInputs
from acworld_kernels.year.control.plan import CHOICES, STORE_SLOTS, Head
from acworld_kernels.year.market import STORE_TYPES
from acworld_tasks.year.scenario import YearScenario
from acworld_tasks.year.seats import PROFIT_UNIT

_ROW_WIDTH = 16
_SLOT_VALUE, _REST_VALUE = 0.01, 0.1
"""The usual size of each, in units of reward."""
_SAME_STORE, _OTHER_STORES = 0.3, 0.05
"""In a slot's advantage, the weight of the other slots of its store, and of other stores' slots."""


class _Chooser(nn.Module):
    """Scores the rows that a head chooses among, for the store or slot that owns the head."""

    def __init__(self, inputs: int, width: int, others: int) -> None:
        super().__init__()
        self.row = nn.Linear(inputs, _ROW_WIDTH, bias=False)
        self.owner = nn.Linear(width, _ROW_WIDTH)
        self.rank, self.others = output_layer(_ROW_WIDTH, 1), output_layer(width, others)

    def forward(self, rows: Tensor, owners: Tensor) -> tuple[Tensor, Tensor]:
        """The logits of the rows, and of the choices that have no row."""
        hidden = (self.row(rows) + self.owner(owners)[:, None]).relu_()
        return (hidden @ self.rank.weight[0]).T + self.rank.bias, by_choice(self.others, owners)


class YearNetwork(Network[YearInputs]):
    """It splits the reward into each product slot's profit and a remainder."""

    def __init__(self, scenario: YearScenario, blank: Observation, width: int) -> None:
        super().__init__(scenario.roles[0].heads)
        self._layout, self._slots = scenario.heads, scenario.options.slots
        profit_weight = signal_weights(scenario.options.reward).get("profit", 0)
        self._per_yuan = profit_weight * 100 / PROFIT_UNIT
        sizes = features.read_year(blank)
        self.shop = nn.Linear(sizes.shop.shape[-1], width)
        self.store = nn.Linear(sizes.stores.shape[-1] + width, width)
        self.store_to_slot = nn.Linear(width, width)
        self.slot = nn.Linear(sizes.slots.shape[-1], width, bias=False)
        self.slot_again = nn.Linear(width, width)
        self.store_again = nn.Linear(2 * width, width)
        self.shop_again = nn.Linear(2 * width, width)
        self.types = _Chooser(sizes.types.shape[-1], width, 2)
        self.candidates = _Chooser(sizes.candidates.shape[-1], width, 1)
        self.suppliers = _Chooser(sizes.suppliers.shape[-1], width, 1)
        heads = (*features.SLOT_HEADS, *features.STORE_HEADS, *SHOP_HEADS)
        self.levels = nn.ModuleDict(
            {head.name: output_layer(width, CHOICES[head]) for head in heads}
        )
        self.slot_value, self.vacant_value = output_layer(width, 2), output_layer(width, 1)
        self.rest_value = output_layer(width, 1)

    def read(self, observations: Observation) -> YearInputs:
        return features.read_year(observations)

    def _encode(self, inputs: YearInputs) -> tuple[Tensor, Tensor, Tensor]:
        """Pass features down from the shop to its stores and slots, and then pool them back up."""
        open_stores = self.tensor(inputs.open_stores)
        shop = self.shop(self.tensor(inputs.shop)).relu_()
        repeated = shop.repeat_interleave(STORE_SLOTS, dim=0)
        stores = self.store(torch.cat([self.tensor(inputs.stores), repeated], 1)).relu_()
        above = self.store_to_slot(stores.index_select(0, open_stores))
        slots = (self.slot(self.tensor(inputs.slots)) + above[:, None]).relu_()
        slots = self.slot_again(slots.flatten(0, 1)).relu_()
        below = slots.unflatten(0, (-1, self._slots)).mean(dim=1)
        below = torch.zeros_like(stores).index_copy(0, open_stores, below)
        stores = self.store_again(torch.cat([stores, below], 1)).relu_()
        shop = torch.cat([shop, stores.unflatten(0, (-1, STORE_SLOTS)).mean(dim=1)], 1)
        return self.shop_again(shop).relu_(), stores, slots

    def _logits(self, head: Head, inputs: YearInputs, owners: Tensor) -> Tensor:
        rows = inputs.openings[head].rows
        if head == Head.STORE:
            types, (keep, close) = self.types(self.tensor(inputs.types), owners)
            held = self.tensor(inputs.stores[rows, :STORE_TYPES].T)
            return torch.vstack([keep + (held * (types + KEEP)).sum(dim=0), types, close - KEEP])
        if head == Head.PRODUCT:
            candidates, keep = self.candidates(self.tensor(inputs.candidates), owners)
            held = self.tensor(inputs.candidates[..., -1].sum(axis=1))
            return torch.vstack([keep + KEEP * held, candidates])
        if head == Head.SUPPLIER:
            suppliers, keep = self.suppliers(self.tensor(inputs.suppliers), owners)
            return torch.vstack([keep, suppliers])
        layer = self.levels[head.name]
        assert isinstance(layer, nn.Linear)
        return by_choice(layer, owners)

    def score(self, inputs: YearInputs, choose: Choose | None = None) -> tuple[list[Menu], Tensor]:
        shop, stores, slots = self._encode(inputs)
        menus = []
        for head, opening in inputs.openings.items():
            if len(opening.rows):
                owners = slots if head < Head.STORE else shop if head in SHOP_HEADS else stores
                if len(opening.rows) < len(owners):
                    owners = owners.index_select(0, self.tensor(opening.rows))
                logits = self._logits(head, inputs, owners)
                if opening.masked.any():
                    logits = logits.masked_fill(self.tensor(opening.masked), MASKED)
                menus.append(Menu(self.tensor(opening.samples), self.tensor(opening.heads), logits))
        return menus, self._values(inputs, shop, stores, slots)

    def _values(self, inputs: YearInputs, shop: Tensor, stores: Tensor, slots: Tensor) -> Tensor:
        """A slot's value is linear in what it earns now, which is its first feature."""
        base, slope = by_choice(self.slot_value, slots).view(2, len(inputs.slots), self._slots)
        held = base + slope * self.tensor(np.sinh(inputs.slots[..., 0] / 2) * 4)
        values = self.vacant_value(stores).expand(-1, self._slots)
        values = values.index_copy(0, self.tensor(inputs.open_stores), held).view(len(shop), -1)
        values = torch.cat([_SLOT_VALUE * values, _REST_VALUE * self.rest_value(shop)], 1)
        return values * self.tensor(inputs.horizon)[:, None]

    def split_reward(self, rewards: NDArray[Any], info: Mapping[str, Any]) -> NDArray[Any]:
        slots = self._per_yuan * info["slot_profit"]
        return np.concatenate([slots, (rewards - slots.sum(axis=-1))[..., None]], axis=-1)

    def value_units(self) -> Tensor:
        return torch.tensor([_SLOT_VALUE] * STORE_SLOTS * self._slots + [_REST_VALUE])

    def credit(self) -> Tensor:
        """Every head is credited with the remainder, and the choice of stores with every part."""
        credit = torch.ones(STORE_SLOTS * self._slots + 1, len(self.heads))
        stores = torch.eye(STORE_SLOTS).repeat_interleave(self._slots, dim=0)
        siblings = stores @ stores.T
        for head in features.STORE_HEADS:
            credit[:-1, self._layout[head]] = stores.clamp(min=_OTHER_STORES)
        for head in (Head.SUPPLIER, *features.SLOT_HEADS):
            credit[:-1, self._layout[head]] = torch.eye(len(siblings)).clamp(min=_OTHER_STORES)
        shared = (_SAME_STORE * siblings).fill_diagonal_(1.0).clamp(min=_OTHER_STORES)
        credit[:-1, self._layout[Head.PRODUCT]] = shared
        return credit
