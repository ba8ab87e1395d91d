"""The merchant's network. Stores, slots, candidates and suppliers each share one set of weights."""

from collections.abc import Mapping
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from acworld_env.core.policy import Observation
from acworld_env.scenarios.layers import Array, Indices, Layers
from acworld_env.scenarios.network import (
    MASKED,
    Architecture,
    FlatNetwork,
    Layer,
    Menu,
    Scores,
    penalties,
)
from acworld_env.scenarios.readers import CompiledReader, Inputs, feature_count
from acworld_kernels.features import year_rows as rows
from acworld_kernels.features.year import YEAR_FEATURES
from acworld_kernels.year.control.plan import CHOICES, CLOSE, STORE_SLOTS, Head
from acworld_kernels.year.market import STORE_TYPES
from acworld_tasks.scenario import Role
from acworld_tasks.year.scenario import YearScenario
from acworld_tasks.year.seats import PROFIT_UNIT

_SLOT_LEVELS = {"cover_heads": Head.COVER, "style_heads": Head.STYLE, "price_heads": Head.PRICE}
_SETTINGS = {
    "store_settings": (Head.DISCOUNT, Head.SHIPPING),
    "shop_settings": tuple(head for head in Head if head >= Head.WITHDRAWING),
}
"""With `_SLOT_LEVELS`, the heads that choose among fixed levels, by their table of inputs."""
_SLOT_TABLES = ("product_heads", "supplier_heads", *_SLOT_LEVELS)
_OWNERS = {
    **dict.fromkeys(_SLOT_TABLES, "product_slots.features"),
    **dict.fromkeys(("store_heads", "store_settings"), "store_slots.features"),
    "shop_settings": "shops.features",
}
_CHOOSERS = {
    "types": (rows.TypeFeatures, 2),
    "candidates": (rows.CandidateFeatures, 1),
    "suppliers": (rows.SupplierFeatures, 1),
}
"""Layers that score the rows which a head chooses among, and how many other choices it has."""

_ROW_WIDTH = 16
_KEEP = 4.0
"""Added to the logit of keeping a store or a product: a shop that keeps changing learns nothing."""
_SLOT_VALUE, _REST_VALUE = 0.01, 0.1
"""The usual size of each, in units of reward."""
_SAME_STORE, _OTHER_STORES = 0.3, 0.05
"""In a slot's advantage, the weight of the other slots of its store, and of other stores' slots."""


def _menu(layers: Layers, inputs: Inputs, table: str, logits: Array) -> Menu:
    allowed, choices = inputs[f"{table}.allowed"], len(logits)
    if allowed.min() < (1 << choices) - 1:
        bits = 1 << np.arange(choices, dtype=np.int16)[:, None]
        logits = logits + layers.array(penalties(allowed.astype(np.int16) & bits != 0))
    return Menu(table, inputs[f"{table}.sample"], inputs[f"{table}.head"], logits)


def _rank(layers: Layers, name: str, described: NDArray[np.float32], owners: Array) -> Array:
    """The logits [rows, heads] of what each head chooses among, given its owner's encoding."""
    heads, count, size = described.shape
    columns = layers.array(described.T.reshape(size, -1))
    hidden = layers.affine_columns(columns, layers.weights[f"{name}.row.weight"])
    hidden = layers.relu(hidden.reshape(-1, count, heads) + owners[:, None])
    weight, bias = layers.weights[f"{name}.rank.weight"], layers.weights[f"{name}.rank.bias"]
    return layers.affine_columns(hidden.reshape(_ROW_WIDTH, -1), weight, bias).reshape(count, heads)


class YearNetwork(Architecture):
    """It splits the reward into each product slot's profit and a remainder."""

    links: ClassVar = {
        "open_stores.store": "store_slots.features",
        **{f"{table}.owner": owners for table, owners in _OWNERS.items()},
        **{f"{table}.sample": "shops.features" for table in _OWNERS},
    }

    def __init__(self, scenario: YearScenario, blank: Observation, width: int) -> None:
        super().__init__(scenario.roles[0].heads, blank, width)
        self._layout, self._slots = scenario.heads, scenario.options.slots
        self._kinds = np.repeat(list(Head), [len(self.heads[self._layout[head]]) for head in Head])
        self.layers = {
            "shop": Layer(feature_count(rows.ShopFeatures), width),
            "store": Layer(feature_count(rows.StoreFeatures) + width, width),
            "store_to_slot": Layer(width, width),
            "slot": Layer(feature_count(rows.SlotFeatures), width, bias=False),
            "slot_again": Layer(width, width),
            "store_again": Layer(2 * width, width),
            "shop_again": Layer(2 * width, width),
        }
        for name, (features, others) in _CHOOSERS.items():
            self.layers |= {
                f"{name}.row": Layer(feature_count(features), _ROW_WIDTH, bias=False),
                f"{name}.owner": Layer(width, _ROW_WIDTH),
                f"{name}.rank": Layer(_ROW_WIDTH, 1, last=True),
                f"{name}.others": Layer(width, others, last=True),
            }
        for head in (*_SLOT_LEVELS.values(), *(h for heads in _SETTINGS.values() for h in heads)):
            self.layers[f"levels.{head.name}"] = Layer(width, CHOICES[head], last=True)
        for name, outputs in {"slot_value": 2, "vacant_value": 1, "rest_value": 1}.items():
            self.layers[name] = Layer(width, outputs, last=True)

    def reader(self, shape: tuple[int, ...]) -> CompiledReader:
        per_slot = ("product_slots", "candidate_rows", "supplier_rows", *_SLOT_TABLES)
        most_rows = {
            "shops": 1,
            **dict.fromkeys(
                ("store_slots", "open_stores", "type_rows", "store_heads"), STORE_SLOTS
            ),
            **dict.fromkeys(per_slot, STORE_SLOTS * self._slots),
            **{table: STORE_SLOTS * len(heads) for table, heads in _SETTINGS.items()},
        }
        transposed = [f"{kind}_rows.features" for kind in ("type", "candidate", "supplier")]
        reader = CompiledReader(YEAR_FEATURES, self.blank, shape, most_rows, transposed)
        first_heads = np.array([self._layout[head].start for head in Head])
        reader.binding.share("first_heads", first_heads)
        reader.binding.share("first_choices", np.cumsum([0, *self.heads])[first_heads])
        return reader

    def _encode(self, layers: Layers, inputs: Inputs) -> tuple[Array, Array, Array]:
        """Pass features down from the shop to its stores and slots, and then pool them back up."""
        open_stores = inputs["open_stores.store"]
        shop = layers.hidden("shop", layers.array(inputs["shops.features"]))
        count, width = shop.shape
        repeated = layers.take(shop, np.arange(count).repeat(STORE_SLOTS))
        stores = layers.hidden("store", layers.array(inputs["store_slots.features"]), repeated)
        above = layers.linear("store_to_slot", layers.take(stores, open_stores))
        slots = layers.linear("slot", layers.array(inputs["product_slots.features"]))
        slots = layers.relu(slots.reshape(-1, self._slots, width) + above[:, None])
        slots = layers.hidden("slot_again", slots.reshape(-1, width))
        below = slots.reshape(-1, self._slots, width).sum(1) / self._slots
        below = layers.put(layers.full(stores.shape, 0), open_stores, below)
        stores = layers.hidden("store_again", stores, below)
        pooled = stores.reshape(count, STORE_SLOTS, width).sum(1) / STORE_SLOTS
        return layers.hidden("shop_again", shop, pooled), stores, slots

    def _store_menu(self, layers: Layers, inputs: Inputs, stores: Array) -> Menu:
        owners = inputs["store_heads.owner"]
        asking, others = layers.by_output(
            ("types.owner", "types.others"), layers.take(stores, owners)
        )
        types = _rank(layers, "types", inputs["type_rows.features"], asking)
        held = layers.array(
            np.ascontiguousarray(inputs["store_slots.features"][owners, :STORE_TYPES].T)
        )
        keep = others[:1] + (held * (types + _KEEP)).sum(0)
        logits = layers.concat([keep, types, others[1:] - _KEEP], 0)
        return _menu(layers, inputs, "store_heads", logits)

    def _product_menu(self, layers: Layers, inputs: Inputs, slots: Array) -> Menu:
        owners = layers.take(slots, inputs["product_heads.owner"])
        asking, keep = layers.by_output(("candidates.owner", "candidates.others"), owners)
        described = inputs["candidate_rows.features"]
        keep = keep + layers.array(_KEEP * described[..., -1].sum(1))
        logits = layers.concat([keep, _rank(layers, "candidates", described, asking)], 0)
        return _menu(layers, inputs, "product_heads", logits)

    def _settings_menu(self, layers: Layers, inputs: Inputs, table: str, owners: Array) -> Menu:
        """Several small heads as one menu. Each is padded with choices that its mask forbids."""
        kinds = _SETTINGS[table]
        sizes = np.array([CHOICES[kind] for kind in kinds])[:, None]
        padded = sizes.cumsum(0) - sizes + np.minimum(np.arange(sizes.max()), sizes - 1)
        outputs = layers.affine(owners, *layers.stacked([f"levels.{kind.name}" for kind in kinds]))
        places = padded.T[:, self._kinds[inputs[f"{table}.head"]] - kinds[0]]
        cells = places + inputs[f"{table}.owner"] * outputs.shape[1]
        logits = layers.take(outputs.reshape(-1), cells.ravel()).reshape(cells.shape)
        return _menu(layers, inputs, table, logits)

    def score(self, layers: Layers, inputs: Inputs) -> Scores:
        shop, stores, slots = self._encode(layers, inputs)
        names = [f"levels.{head.name}" for head in _SLOT_LEVELS.values()]
        names += ["suppliers.owner", "suppliers.others", "slot_value"]
        *levels, asking, keep, slot_values = layers.by_output(names, slots)
        active = {table for table in _OWNERS if len(inputs[f"{table}.owner"])}

        def of_active(table: str, outputs: Array) -> Array:
            owners = inputs[f"{table}.owner"]
            return outputs if len(owners) == len(slots) else layers.take(outputs, owners, 1)

        menus = [
            _menu(layers, inputs, table, of_active(table, logits))
            for table, logits in zip(_SLOT_LEVELS, levels, strict=True)
            if table in active
        ]
        if (table := "supplier_heads") in active:
            described, asking = inputs["supplier_rows.features"], of_active(table, asking)
            parts = of_active(table, keep), _rank(layers, "suppliers", described, asking)
            menus.append(_menu(layers, inputs, table, layers.concat(parts, 0)))
        if "product_heads" in active:
            menus.append(self._product_menu(layers, inputs, slots))
        if "store_heads" in active:
            menus.append(self._store_menu(layers, inputs, stores))
        for table, owners in zip(_SETTINGS, (stores, shop), strict=True):
            if table in active:
                menus.append(self._settings_menu(layers, inputs, table, owners))
        return Scores(menus, self._values(layers, inputs, shop, stores, slot_values))

    def values(self, layers: Layers, inputs: Inputs) -> Array:
        shop, stores, slots = self._encode(layers, inputs)
        return self._values(layers, inputs, shop, stores, layers.linear("slot_value", slots).T)

    def _values(
        self, layers: Layers, inputs: Inputs, shop: Array, stores: Array, slot_values: Array
    ) -> Array:
        """A slot's value is linear in what it earns now."""
        held = slot_values[0] + slot_values[1] * layers.array(8 * inputs["product_slots.earning"])
        values = layers.linear("vacant_value", stores) + layers.full((1, self._slots), 0)
        values = layers.put(values, inputs["open_stores.store"], held.reshape(-1, self._slots))
        parts = values.reshape(len(shop), -1), layers.linear("rest_value", shop)
        scales = inputs["shops.horizon"][:, None] * self.value_units()
        return layers.concat(parts, 1) * layers.array(scales)

    def likeliest(self, menu: Menu) -> Indices:
        """No two store slots can hold one type, so they choose in turn."""
        if menu.name != "store_heads":
            return super().likeliest(menu)
        logits, choices = menu.logits.T.copy(), np.zeros_like(menu.samples)
        taken = np.zeros((menu.samples.max() + 1, logits.shape[1]), np.bool_)
        for head in np.unique(menu.heads):
            own = menu.heads == head
            samples = menu.samples[own]
            choices[own] = np.where(taken[samples], MASKED, logits[own]).argmax(axis=1)
            taken[samples, choices[own]] = (choices[own] > 0) & (choices[own] < CLOSE)
        return choices

    def split_reward(
        self, rewards: NDArray[Any], info: Mapping[str, Any], profit_weight: float
    ) -> NDArray[Any]:
        slots = profit_weight * 100 / PROFIT_UNIT * info["slot_profit"]
        return np.concatenate([slots, (rewards - slots.sum(axis=-1))[..., None]], axis=-1)

    def value_units(self) -> NDArray[np.float32]:
        return np.array([_SLOT_VALUE] * STORE_SLOTS * self._slots + [_REST_VALUE], np.float32)

    def credit(self) -> NDArray[np.float32]:
        """Every head is credited with the remainder, and the choice of stores with every part."""
        credit = np.ones((STORE_SLOTS * self._slots + 1, len(self.heads)), np.float32)
        stores, own = np.eye(STORE_SLOTS).repeat(self._slots, 0), np.eye(STORE_SLOTS * self._slots)
        for head in _SETTINGS["store_settings"]:
            credit[:-1, self._layout[head]] = stores
        for head in (Head.SUPPLIER, *_SLOT_LEVELS.values()):
            credit[:-1, self._layout[head]] = own
        siblings = stores.repeat(self._slots, 1)
        credit[:-1, self._layout[Head.PRODUCT]] = np.maximum(own, _SAME_STORE * siblings)
        return np.maximum(credit, np.float32(_OTHER_STORES))


def year_network(
    scenario: YearScenario, role: Role, blank: Observation, width: int
) -> Architecture:
    if role.name == "merchant":
        return YearNetwork(scenario, blank, width)
    return FlatNetwork(role.heads, blank, width)
