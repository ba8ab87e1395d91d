"""The trained merchant: `YearNetwork` without its value outputs, in NumPy."""

import functools
from collections import deque
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from acworld_env.core.columns import named
from acworld_env.core.policy import Observation, Policy, role_of
from acworld_env.scenarios.year.features import KEEP, SHOP_HEADS, Features, YearInputs, read_year
from acworld_kernels.year.control.plan import CLOSE, ORDER_DAY, STORE_SLOTS, Head
from acworld_kernels.year.market import STORE_TYPES
from acworld_kernels.year.views import WEEKS, SlotView, StatusView
from acworld_tasks.year.scenario import YearScenario

WEIGHTS = Path(__file__).with_suffix(".npz")


class Weights:
    def __init__(self, arrays: Mapping[str, Features]) -> None:
        self._arrays = {name.removeprefix("merchant/"): array for name, array in arrays.items()}

    def _layer(self, name: str, *inputs: Features) -> Features:
        outputs = np.concatenate(inputs, axis=-1) @ self._arrays[f"{name}.weight"].T
        biased: Features = outputs + self._arrays.get(f"{name}.bias", 0)
        return biased

    def _hidden(self, name: str, *inputs: Features) -> Features:
        return np.maximum(self._layer(name, *inputs), 0)

    def _encode(self, inputs: YearInputs) -> tuple[Features, Features, Features]:
        shop = self._hidden("shop", inputs.shop)
        stores = self._hidden("store", inputs.stores, shop.repeat(STORE_SLOTS, axis=0))
        above = self._layer("store_to_slot", stores[inputs.open_stores])
        slots = np.maximum(self._layer("slot", inputs.slots) + above[:, None], 0)
        slots, below = self._hidden("slot_again", slots), np.zeros_like(stores)
        below[inputs.open_stores] = slots.mean(axis=1)
        stores = self._hidden("store_again", stores, below)
        pooled = stores.reshape(len(shop), STORE_SLOTS, -1).mean(axis=1)
        shop = self._hidden("shop_again", shop, pooled)
        return shop, stores, slots.reshape(-1, stores.shape[1])

    def _choose(self, name: str, rows: Features, owners: Features) -> tuple[Features, Features]:
        hidden = self._layer(f"{name}.row", rows) + self._layer(f"{name}.owner", owners)[:, None]
        ranks = self._layer(f"{name}.rank", np.maximum(hidden, 0))
        return ranks[..., 0].T, self._layer(f"{name}.others", owners).T

    def _logits(self, head: Head, inputs: YearInputs, owners: Features) -> Features:
        if head == Head.STORE:
            types, (keep, close) = self._choose("types", inputs.types, owners)
            held = inputs.stores[inputs.openings[head].rows, :STORE_TYPES].T
            return np.vstack([keep + (held * (types + KEEP)).sum(axis=0), types, close - KEEP])
        if head == Head.PRODUCT:
            candidates, keep = self._choose("candidates", inputs.candidates, owners)
            return np.vstack([keep + KEEP * inputs.candidates[..., -1].sum(axis=1), candidates])
        if head == Head.SUPPLIER:
            suppliers, keep = self._choose("suppliers", inputs.suppliers, owners)
            return np.vstack([keep, suppliers])
        return self._layer(f"levels.{head.name}", owners).T

    def logits(self, inputs: YearInputs) -> dict[Head, Features]:
        """[choices, active heads], for each kind that has any."""
        shop, stores, slots = self._encode(inputs)
        logits = {}
        for head, opening in inputs.openings.items():
            if len(opening.rows):
                owners = slots if head < Head.STORE else shop if head in SHOP_HEADS else stores
                scored = self._logits(head, inputs, owners[opening.rows])
                logits[head] = np.where(opening.masked, -np.inf, scored)
        return logits


def _likeliest(head: Head, logits: Features) -> NDArray[np.intp]:
    for store_slot in range(logits.shape[1] if head == Head.STORE else 0):
        if 0 < (store := logits[:, store_slot].argmax()) < CLOSE:
            logits[store, store_slot + 1 :] = -np.inf  # no two store slots can hold one type
    choices: NDArray[np.intp] = logits.argmax(axis=0)
    return choices


class TrainedMerchant:
    """It learned on weekly steps. On shorter ones, it decides each thing on the day it is due."""

    def __init__(self, weights: Weights, scenario: YearScenario) -> None:
        self._weights = weights
        self._size, self._days = len(scenario.roles[0].heads), scenario.options.days_per_step
        self._profits: deque[Features] = deque(maxlen=max(1, ORDER_DAY[0] // self._days))

    def __call__(self, observation: Observation) -> NDArray[np.int64]:
        action, slots = np.zeros(self._size, np.int64), observation["slots"].copy()
        profits = named(slots, SlotView)["profit"]
        self._profits.append(profits.copy())
        wait = named(observation["status"], StatusView)["until_order_day"] / WEEKS
        ordering = round(float(wait)) < self._days
        if ordering or observation["types"].any() or observation["candidates"].any():
            profits[:] = np.mean(self._profits, axis=0)
            tables = {**observation, "slots": slots}
            inputs = read_year({key: table[None] for key, table in tables.items()})
            for head, logits in self._weights.logits(inputs).items():
                if ordering or head != Head.PRICE:
                    action[inputs.openings[head].heads] = _likeliest(head, logits)
        return action


@functools.cache
def load_weights(path: Path) -> Weights:
    with np.load(path) as arrays:
        return Weights(arrays)


def trained_merchant(env: Any, agent: str, seed: int, weights: Path = WEIGHTS) -> Policy:
    """`weights` is a file that examples/ppo_merchant.py wrote."""
    if role_of(env, agent).name != "merchant":
        raise ValueError(f"the policy 'trained' plays merchants only, not {agent}")
    return TrainedMerchant(load_weights(weights), env.scenario)
