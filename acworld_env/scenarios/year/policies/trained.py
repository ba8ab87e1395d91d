"""The year's built-in networks. Merchants take their likeliest choices, and buyers sample."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from acworld_env.core.batched import BatchedPolicy, Seats
from acworld_env.core.columns import named
from acworld_env.core.policy import role_of
from acworld_env.scenarios.layers import Indices, NumpyLayers
from acworld_env.scenarios.network import Architecture, Menu
from acworld_env.scenarios.shipped import Shipped
from acworld_env.scenarios.year.network import year_network
from acworld_kernels.year.control.plan import ORDER_DAY
from acworld_kernels.year.views import WEEKS, SlotView, StatusView

WEIGHTS = Path(__file__).parents[1] / "weights"


class _Merchants(BatchedPolicy):
    """It learned on weekly steps. On shorter ones, it decides each thing on the day it is due,
    and is shown each slot's mean profit over the last week."""

    def __init__(
        self, network: Architecture, layers: NumpyLayers, shape: tuple[int, int], days: int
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
            waiting = ~ordering[menu.samples] & (menu.name == "price_heads")
            actions[menu.samples, menu.heads] = np.where(waiting, 0, self._network.likeliest(menu))
        return actions


class _Trained(Shipped):
    """Each argument names a file. `alone` is for a merchant that has no rivals."""

    def __init__(self, merchant: str, buyer: str, alone: str | None = None) -> None:
        files = {"merchant": merchant, "buyer": buyer, "alone": alone or merchant}
        super().__init__({key: WEIGHTS / name for key, name in files.items()}, year_network)

    def file(self, env: Any, role: str) -> Path:
        alone = role == "merchant" and env.scenario.options.merchants == 1
        return super().file(env, "alone" if alone else role)

    def is_greedy(self, role: str) -> bool:
        return role == "merchant"

    def batched(self, env: Any, agents: Sequence[str], worlds: int) -> BatchedPolicy:
        if role_of(env, agents[0]).name != "merchant":
            return super().batched(env, agents, worlds)
        (network, weights), days = self.fitted(env, agents[0]), env.scenario.options.days_per_step
        return _Merchants(network, NumpyLayers(weights), (worlds, len(agents)), days)


NETWORKS = {
    "trained": _Trained("trained-merchant.npz", "trained-buyer.npz", alone="trained.npz"),
    "self-taught": _Trained("self-taught.npz", "self-taught.npz"),
    "opportunist": _Trained("opportunist.npz", "opportunist.npz"),
}
