"""The trained merchant: `YearNetwork` with shipped weights, which takes its likeliest choices."""

import functools
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from acworld_env.core.batched import BatchedFactory, BatchedPolicy, Seats
from acworld_env.core.columns import named
from acworld_env.core.policy import role_of
from acworld_env.scenarios.layers import Indices, NumpyLayers
from acworld_env.scenarios.network import MASKED, Menu, blank_observation
from acworld_env.scenarios.year.network import YearNetwork
from acworld_kernels.year.control.plan import CLOSE, ORDER_DAY
from acworld_kernels.year.views import WEEKS, SlotView, StatusView

WEIGHTS = Path(__file__).with_suffix(".npz")


def _likeliest_stores(menu: Menu) -> Indices:
    """No two store slots can hold one type, so they choose in turn."""
    logits, choices = menu.logits.T.copy(), np.zeros_like(menu.samples)
    taken = np.zeros((menu.samples.max() + 1, logits.shape[1]), np.bool_)
    for head in np.unique(menu.heads):
        own = menu.heads == head
        samples = menu.samples[own]
        choices[own] = np.where(taken[samples], MASKED, logits[own]).argmax(axis=1)
        taken[samples, choices[own]] = (choices[own] > 0) & (choices[own] < CLOSE)
    return choices


class _Merchants(BatchedPolicy):
    """It learned on weekly steps. On shorter ones, it decides each thing on the day it is due,
    and is shown each slot's mean profit over the last week."""

    def __init__(
        self, network: YearNetwork, layers: NumpyLayers, shape: tuple[int, int], days: int
    ) -> None:
        self._network, self._layers, self._days = network, layers, days
        self._reader = network.reader(shape)
        self._slots = np.zeros(shape + network.blank["slots"].shape[1:], np.float32)
        week = max(1, ORDER_DAY[0] // days)
        self._profits = np.zeros((*shape, week, self._slots.shape[2]), np.float32)
        self._steps = np.zeros(shape, np.int64)

    def memory(self) -> Mapping[str, NDArray[Any]]:
        return {"profits": self._profits, "steps": self._steps}

    def __call__(self, seats: Seats) -> NDArray[np.int64]:
        seen, acting, week = seats.observations, seats.acting, self._profits.shape[2]
        self._profits[seats.starting], self._steps[seats.starting] = 0, 0
        profits = named(seen["slots"], SlotView)["profit"]
        self._profits[*acting.nonzero(), self._steps[acting] % week] = profits[acting]
        self._steps += acting

        wait = named(seen["status"], StatusView)["until_order_day"] / WEEKS
        ordering = wait.round() < self._days
        due = acting & (ordering | seen["types"].any((2, 3)) | seen["candidates"].any((2, 3)))
        actions = np.zeros((*acting.shape, len(self._network.heads)), np.int64)
        if due.any():
            self._slots[:] = seen["slots"]
            counts = self._steps.clip(1, week)[..., None]
            named(self._slots, SlotView)["profit"] = self._profits.sum(axis=2) / counts
            inputs = self._reader.read({**seen, "slots": self._slots}, due)
            actions[due] = self._choose(
                self._network.score(self._layers, inputs).menus, ordering[due]
            )
        return actions

    def _choose(self, menus: list[Menu], ordering: NDArray[np.bool_]) -> Indices:
        actions = np.zeros((len(ordering), len(self._network.heads)), np.int64)
        for menu in menus:
            choices = (
                _likeliest_stores(menu) if menu.name == "store_heads" else menu.logits.argmax(0)
            )
            waiting = ~ordering[menu.samples] & (menu.name == "price_heads")
            actions[menu.samples, menu.heads] = np.where(waiting, 0, choices)
        return actions


class TrainedMerchant(BatchedFactory):
    """`path` is a file that examples/ppo_merchant.py wrote."""

    def __init__(self, path: Path) -> None:
        self._path = path

    @functools.cached_property
    def _weights(self) -> dict[str, NDArray[Any]]:
        with np.load(self._path) as arrays:
            return {name.removeprefix("merchant/"): array for name, array in arrays.items()}

    def batched(self, env: Any, agents: Sequence[str], worlds: int) -> BatchedPolicy:
        if role_of(env, agents[0]).name != "merchant":
            raise ValueError(f"the policy 'trained' plays merchants only, not {agents[0]}")
        width, days = len(self._weights["shop.bias"]), env.scenario.options.days_per_step
        network = YearNetwork(env.scenario, blank_observation(env, agents[0]), width)
        return _Merchants(network, NumpyLayers(self._weights), (worlds, len(agents)), days)


trained_merchant = TrainedMerchant(WEIGHTS)
