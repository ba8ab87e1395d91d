"""The network for markets and tasks. All cards share one set of weights."""

from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from acworld_env.core.spaces import MASK, Observation
from acworld_env.scenarios.network import MASKED, Choose, Menu, Network, output_layer
from acworld_env.scenarios.trade import features
from acworld_env.scenarios.trade.features import CardBatch, Indices
from acworld_kernels.trade.codes import Do, Noun
from acworld_tasks.trade.scenario import TradeScenario

_ARGUMENTS = {
    1: features.second_features,
    2: features.quantity_features,
    3: features.level_features,
}
"""For each head after the first, the function that gives the features of its choices."""
_SECOND, _QUANTITY = 1, 2
_KEY_WIDTH = 8

_ONE_UNIT, _GIVING_UP = 4.0, -2.0
"""Initial biases: for a quantity of 1, and against moves that end a task before it is tried."""


class TradeInputs(NamedTuple):
    batch: CardBatch
    own: Tensor
    cards: Tensor
    shares: Tensor
    """Each card's weight when its observation's cards are pooled."""
    choices: Indices
    """[most legal operations, observations]."""
    sources: Indices
    """Where each of those is among all the logits. Padding points at a last, masked one."""
    arguments: NDArray[np.uint8]
    """For each of those, a bit for each head that it uses."""


def _heads_used(scenario: TradeScenario) -> NDArray[np.uint8]:
    """[nouns, operations on a slot]."""
    verbs = scenario.operations["slot_operations"]["verb"]
    used = np.zeros((len(Noun), len(verbs)), np.uint8)
    for move in scenario.moves:
        takes = move.second != Noun.NONE, "quantity" in move.arguments, "amount" in move.arguments
        bits = sum(taken << head for head, taken in zip(_ARGUMENTS, takes, strict=True))
        used[move.noun, verbs == move.verb] = bits
    return used


class TradeNetwork(Network[TradeInputs]):
    """The argument heads are conditioned on the card that the first head acts on. If the heads are
    sampled independently, each uses the card of the likeliest operation that needs it."""

    def __init__(self, scenario: TradeScenario, blank: Observation, width: int) -> None:
        super().__init__(scenario.heads)
        self._used = _heads_used(scenario)
        self._free = 1 + len(scenario.operations["free_operations"])
        batch = features.card_batch(blank)
        self.own = nn.Linear(features.own_features(batch).shape[1], width)
        self.card = nn.Linear(len(features.card_features(batch)), width, bias=False)
        self.own_to_card, self.summary_to_card = nn.Linear(width, width), nn.Linear(width, width)
        self.summary = nn.Linear(2 * width, width)
        self.card_again = nn.Linear(3 * width, width, bias=False)
        self.free = output_layer(width, self._free)
        self.operations = output_layer(width, self._used.shape[1])
        self.key, self.value = nn.Linear(width, _KEY_WIDTH), output_layer(width, 1)
        self.gates = nn.ModuleList(
            output_layer(width, describe(batch, batch.samples).shape[2])
            for describe in _ARGUMENTS.values()
        )
        arguments = [output_layer(width, size) for size in (_KEY_WIDTH, *self.heads[2:])]
        self.arguments = nn.ModuleList(arguments)
        verbs = torch.tensor(scenario.operations["slot_operations"]["verb"].tolist())
        with torch.no_grad():
            arguments[_QUANTITY - 1].bias[1] = _ONE_UNIT
            self.free.bias[1:] = self.operations.bias[verbs == Do.REJECT] = _GIVING_UP

    def read(self, observations: Observation) -> TradeInputs:
        batch, mask = features.card_batch(observations), observations[MASK]
        on_slots = mask[:, self._free : self.heads[0]].reshape(len(mask), -1, self._used.shape[1])
        free, legal = mask[:, : self._free] != 0, on_slots[batch.samples, batch.slots] != 0
        found = np.flatnonzero(legal)
        cards, operations = np.divmod(found, legal.shape[1])
        samples = batch.samples[cards]
        places = self._free + np.arange(len(found)) - np.searchsorted(samples, samples)

        shape, padding = (1 + places.max(initial=self._free), len(mask)), legal.size + free.size
        choices, sources = np.zeros(shape, np.intp), np.full(shape, padding)
        arguments = np.zeros(shape, np.uint8)
        choices[: self._free] = np.arange(self._free)[:, None]
        sources[: self._free].T[free] = legal.size + np.flatnonzero(free)
        choices[places, samples] = self._free + batch.slots[cards] * legal.shape[1] + operations
        sources[places, samples] = found
        arguments[places, samples] = self._used[batch.nouns[cards], operations]

        shares = np.bincount(batch.samples)[batch.samples, None].astype(np.float32) ** -0.5
        arrays = features.own_features(batch), features.card_features(batch).T, shares
        return TradeInputs._make([batch, *map(self.tensor, arrays), choices, sources, arguments])

    def _encode(self, inputs: TradeInputs) -> tuple[Tensor, Tensor]:
        """Encode each card alone, and then with the cards that it links to and that link to it."""
        batch = inputs.batch
        samples, subjects, others = map(self.tensor, (batch.samples, batch.subjects, batch.others))
        own = self.own(inputs.own).relu_()
        cards = (self.card(inputs.cards) + self.own_to_card(own).index_select(0, samples)).relu_()
        pooled = torch.zeros_like(own).index_add_(0, samples, cards * inputs.shares)
        summary = self.summary(torch.cat([own, pooled], 1)).relu_()
        padded = nn.functional.pad(cards, (0, 0, 0, 1))
        named = padded.index_select(0, subjects) + padded.index_select(0, others)
        naming = torch.zeros_like(padded).index_add_(0, subjects, cards)[:-1]
        around = self.card_again(torch.cat([cards, named, naming], 1))
        around = around + self.summary_to_card(summary).index_select(0, samples)
        return summary, cards + around.relu_()

    def _argument(self, head: int, batch: CardBatch, targets: Indices, cards: Tensor) -> Menu:
        encoded, samples = cards.index_select(0, self.tensor(targets)), batch.samples[targets]
        logits = self.arguments[head - 1](encoded)
        if head == _SECOND:
            held = self.tensor(batch.by_slot[samples])
            keys = nn.functional.pad(self.key(cards), (0, 0, 0, 1)).index_select(0, held.flatten())
            logits = (keys.view(*held.shape, -1) * logits[:, None]).sum(dim=2)
            logits[:, 1:].masked_fill_(held[:, 1:] == len(cards), MASKED)
        described = self.tensor(_ARGUMENTS[head](batch, targets))
        logits = logits + (described * self.gates[head - 1](encoded)[:, None]).sum(dim=2)
        return Menu(self.tensor(samples), self.tensor(np.full_like(samples, head)), logits.T)

    def score(self, inputs: TradeInputs, choose: Choose | None = None) -> tuple[list[Menu], Tensor]:
        summary, cards = self._encode(inputs)
        operations, free = self.operations(cards), self.free(summary)
        logits = torch.cat([operations.flatten(), free.flatten(), free.new_full((1,), MASKED)])
        logits = logits.index_select(0, self.tensor(inputs.sources.ravel()))
        logits, samples = logits.view(inputs.sources.shape), self.tensor(np.arange(len(summary)))
        menus = [Menu(samples, torch.zeros_like(samples), logits, self.tensor(inputs.choices))]

        arguments = inputs.arguments
        if choose:
            arguments = arguments * (np.arange(len(logits))[:, None] == choose(menus[0]).numpy())
        for head in _ARGUMENTS:
            using = arguments & 1 << head != 0
            (asked,) = using.any(axis=0).nonzero()
            if len(asked):
                places = np.where(using, logits.numpy(force=True), -np.inf)[:, asked].argmax(axis=0)
                targets = inputs.sources[places, asked] // operations.shape[1]
                menus.append(self._argument(head, inputs.batch, targets, cards))
        return menus, self.value(summary)
