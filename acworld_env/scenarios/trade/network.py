"""The network for markets and tasks. All cards share one set of weights."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from acworld_env.core.policy import Observation
from acworld_env.scenarios.layers import Array, Indices, Layers
from acworld_env.scenarios.network import (
    MASKED,
    Architecture,
    Choose,
    Layer,
    Menu,
    Scores,
    penalties,
)
from acworld_env.scenarios.readers import CompiledReader, Inputs, feature_count
from acworld_kernels.features import trade_rows as rows
from acworld_kernels.features.trade import DESCRIBE_ARGUMENTS, TRADE_FEATURES
from acworld_kernels.features.trade_rows import LEVEL, QUANTITY, SECOND
from acworld_kernels.schema import Row, dtype
from acworld_kernels.trade.codes import NOUNS, Do, Noun
from acworld_kernels.trade.views import NOUN_COLUMNS
from acworld_tasks.trade.scenario import TradeScenario

_ARGUMENTS = {SECOND: "seconds", QUANTITY: "quantities", LEVEL: "levels"}
"""For each head after the first, the table of the cards for which it is asked."""
_KEY_WIDTH = 8
_FEATURE_BYTES = np.dtype(np.float32).itemsize

_ONE_UNIT, _GIVING_UP = 4.0, -2.0
"""Initial biases: for a quantity of 1, and against moves that end a task before it is tried."""

_CARD_LINKS = (
    *(f"{table}.{end}" for table in ("mentions", "backlinks") for end in ("source", "target")),
    *(f"{table}.card" for table in ("legal", "second_choices", *_ARGUMENTS.values())),
)


def _heads_used(scenario: TradeScenario) -> NDArray[np.int8]:
    """[nouns, operations on a slot]: a bit for each head."""
    verbs = scenario.operations["slot_operations"]["verb"]
    used = np.zeros((NOUNS, len(verbs)), np.int8)
    for move in scenario.moves:
        takes = move.second != Noun.NONE, "quantity" in move.arguments, "amount" in move.arguments
        bits = sum(taken << head for head, taken in zip(_ARGUMENTS, takes, strict=True))
        used[move.noun, verbs == move.verb] = bits
    return used


class _TradeReader(CompiledReader):
    def __init__(
        self, blank: Observation, shape: tuple[int, ...], used: NDArray[np.int8], free: int
    ) -> None:
        slots = blank["slots"].shape[1]
        most_rows = {
            **dict.fromkeys(("samples", *_ARGUMENTS.values()), 1),
            **{"cards": slots, "mentions": 2 * slots, "backlinks": slots},
            **{"free": free, "legal": slots * used.shape[1], "second_choices": 1 + slots},
        }
        transposed = ("quantities.features", "levels.features")
        super().__init__(TRADE_FEATURES, blank, shape, most_rows, transposed)
        self.binding.share("heads_used", used)
        self.binding.allocate("holdings", 1 + slots)
        self._operations = self.binding.allocate("operations", 1 + len(_ARGUMENTS))
        for name, count in {"free_operations": free, "blank": 1, "extremes": NOUNS}.items():
            self.shared(name, count)

    def arguments(self, operations: Indices) -> Inputs:
        """`operations` is [samples, heads or 1]: the first head's choice that each is asked for."""
        self._operations[self.acting != 0] = operations
        return self.run(DESCRIBE_ARGUMENTS)


class TradeNetwork(Architecture):
    """The argument heads are conditioned on the card that the first head acts on. If the heads are
    sampled independently, each uses the card of the likeliest operation that needs it."""

    links = dict.fromkeys(_CARD_LINKS, "cards.sample") | dict.fromkeys(
        ("cards.sample", "legal.sample"), "samples.features"
    )

    def __init__(self, scenario: TradeScenario, blank: Observation, width: int) -> None:
        super().__init__(scenario.heads, blank, width)
        self._used = _heads_used(scenario)
        self._free = free = 1 + len(scenario.operations["free_operations"])
        verbs = scenario.operations["slot_operations"]["verb"]
        rejecting = dict.fromkeys(np.flatnonzero(verbs == Do.REJECT).tolist(), _GIVING_UP)
        finishing = dict.fromkeys(range(1, free), _GIVING_UP)
        self.layers = {
            "own": Layer(feature_count(rows.OwnFeatures), width),
            "card": Layer(feature_count(rows.CardFeatures), width, bias=False),
            "own_to_card": Layer(width, width),
            "summary_to_card": Layer(width, width),
            "summary": Layer(2 * width, width),
            "card_again": Layer(3 * width, width, bias=False),
            "free": Layer(width, free, last=True, first_biases=finishing),
            "operations": Layer(width, len(verbs), last=True, first_biases=rejecting),
            "key": Layer(width, _KEY_WIDTH),
            "value": Layer(width, 1, last=True),
            "gates.0": Layer(width, feature_count(rows.SecondFeatures), last=True),
            "gates.1": Layer(width, feature_count(rows.QuantityFeatures), last=True),
            "gates.2": Layer(width, feature_count(rows.LevelFeatures), last=True),
            "arguments.0": Layer(width, _KEY_WIDTH, last=True),
            "arguments.1": Layer(width, self.heads[2], last=True, first_biases={1: _ONE_UNIT}),
            "arguments.2": Layer(width, self.heads[3], last=True),
        }

    def reader(self, shape: tuple[int, ...]) -> _TradeReader:
        return _TradeReader(self.blank, shape, self._used, self._free)

    def comparison_weights(self) -> dict[str, tuple[slice, ...]]:
        def span(features: type[Row], first: str, after: str | None = None) -> slice:
            places: Any = dtype(features).fields
            return slice(*(name and places[name][1] // _FEATURE_BYTES for name in (first, after)))

        of_cards = span(rows.CardFeatures, "misses_a_bound", "codes")
        gates = {"gates.1": slice(None), "gates.2": span(rows.LevelFeatures, "stated")}
        return {"card.weight": (slice(None), of_cards)} | {
            f"{name}.{part}": (cells,)
            for name, cells in gates.items()
            for part in ("weight", "bias")
        }

    def _encode(self, layers: Layers, inputs: Inputs) -> tuple[Array, Array]:
        """Encode each card alone, and then with the cards that it links to and that link to it."""
        samples = inputs["cards.sample"]
        own = layers.hidden("own", layers.array(inputs["samples.features"]))
        cards = layers.linear("card", layers.array(inputs["cards.features"]))
        cards += layers.take(layers.linear("own_to_card", own), samples)
        cards = layers.relu(cards)
        pooled = layers.add_at(layers.full(own.shape, 0), samples, cards)
        pooled = pooled * layers.array(inputs["samples.card_weight"][:, None])
        summary = layers.hidden("summary", own, pooled)

        itself, *linked = layers.split(layers.weights["card_again.weight"].T, [self.width] * 3)
        around = layers.affine(cards, itself.T)
        around += layers.take(layers.linear("summary_to_card", summary), samples)
        for table, weight in zip(("mentions", "backlinks"), linked, strict=True):
            messages = layers.affine(layers.take(cards, inputs[f"{table}.source"]), weight.T)
            around = layers.add_at(around, inputs[f"{table}.target"], messages)
        return summary, cards + layers.relu(around)

    def _operations(self, layers: Layers, inputs: Inputs, free: Array, cards: Array) -> Menu:
        """A sample's column holds the free operations, and then its legal ones on cards."""
        count, places = free.shape[1], inputs["legal.place"]
        sources = inputs["legal.card"] * self._used.shape[1] + inputs["legal.operation"]
        legal = layers.take(layers.linear("operations", cards).reshape(-1), sources)
        padded = layers.full((count * (1 + int(places.max(initial=-1))),), MASKED)
        padded = layers.put(padded, places * count + inputs["legal.sample"], legal)
        free = free + layers.array(penalties(inputs["free.allowed"].reshape(count, -1).T))
        logits = layers.concat([free, padded.reshape(-1, count)], 0)
        return Menu("operations", np.arange(count), np.zeros(count, np.int64), logits)

    def _seconds(self, layers: Layers, inputs: Inputs, cards: Array, asking: Array) -> Array:
        shape, held = (len(asking), -1, 1), inputs["second_choices.held"]
        keys = layers.linear("key", layers.take(cards, inputs["second_choices.card"]))
        keys = keys * layers.array(held[:, None])
        described = layers.concat([keys, layers.array(inputs["second_choices.features"])], 1)
        wanted = layers.affine(asking, *layers.stacked(("arguments.0", "gates.0")))
        logits = (described.reshape(*shape[:2], wanted.shape[1]) * wanted[:, None]).sum(2)
        allowed = held.reshape(shape[:2]) != 0
        allowed[:, 0] = True
        return (logits + layers.array(penalties(allowed))).T

    def _arguments(self, layers: Layers, inputs: Inputs, cards: Array) -> list[Menu]:
        menus = []
        for head, table in _ARGUMENTS.items():
            if not len(targets := inputs[f"{table}.card"]):
                continue
            asking, samples = layers.take(cards, targets), inputs["cards.sample"][targets]
            if head == SECOND:
                logits = self._seconds(layers, inputs, cards, asking)
            else:
                names = f"arguments.{head - 1}", f"gates.{head - 1}"
                logits, gates = layers.by_output(names, asking)
                described = layers.array(inputs[f"{table}.features"].T)
                logits = logits + (described * gates[:, None]).sum(0)
            menus.append(Menu(table, samples, np.full_like(samples, head), logits))
        return menus

    def values(self, layers: Layers, inputs: Inputs) -> Array:
        return layers.linear("value", self._encode(layers, inputs)[0])

    def score(self, layers: Layers, inputs: Inputs) -> Scores:
        summary, cards = self._encode(layers, inputs)
        free, values = layers.by_output(("free", "value"), summary)
        first = self._operations(layers, inputs, free, cards)
        return Scores([first, *self._arguments(layers, inputs, cards)], values.T)

    def first_score(
        self, layers: Layers, inputs: Inputs, reader: _TradeReader, choose: Choose | None
    ) -> Scores:
        summary, cards = self._encode(layers, inputs)
        free, values = layers.by_output(("free", "value"), summary)
        first = self._operations(layers, inputs, free, cards)
        choices = np.zeros(first.logits.shape, np.int64)
        choices[: self._free] = np.arange(self._free)[:, None]
        choices[self._free :][inputs["legal.place"], inputs["legal.sample"]] = inputs[
            "legal.choice"
        ]
        first = first._replace(choices=choices)
        if choose:
            inputs |= reader.arguments(choose(first)[:, None])
        else:
            inputs |= reader.arguments(self._likeliest(inputs, layers.numpy(first.logits), choices))
        return Scores([first, *self._arguments(layers, inputs, cards)], values.T)

    def _likeliest(self, inputs: Inputs, logits: NDArray[np.float32], choices: Indices) -> Indices:
        """[samples, heads]: the likeliest operation that uses each head, or else a free one."""
        nouns = inputs["cards.features"][:, :NOUN_COLUMNS] @ np.arange(1, 1 + NOUN_COLUMNS)
        nouns = nouns.astype(np.int64).clip(0, NOUNS - 1)[inputs["legal.card"]]
        used = np.zeros(choices.shape, np.int8)
        cells = inputs["legal.place"], inputs["legal.sample"]
        used[self._free :][cells] = self._used[nouns, inputs["legal.operation"]]
        using = used >> np.arange(len(self.heads))[:, None, None] & 1
        return np.take_along_axis(choices, np.where(using, logits, -np.inf).argmax(1), 0).T
