"""The network for markets and tasks. All cards share one set of weights."""

from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from acworld_env.core.spaces import MASK, Observation
from acworld_env.scenarios.network import MASKED, Choose, Menu, Network, outlet
from acworld_env.scenarios.trade import features as trade_inputs
from acworld_env.scenarios.trade.features import Hand, Indices
from acworld_kernels.trade.codes import Do, Noun
from acworld_tasks.trade.scenario import TradeScenario

_ARGUMENTS = {
    1: trade_inputs.second_features,
    2: trade_inputs.quantity_features,
    3: trade_inputs.level_features,
}
"""How the choices of each head after the first are described."""
_SECOND, _QUANTITY = 1, 2
_KEY_WIDTH = 8

_ONE_UNIT, _GIVING_UP = 4.0, -2.0
"""Where two logits start: a quantity of 1, and moves that end a task before it has been tried."""


class TradeInputs(NamedTuple):
    hand: Hand
    own: Tensor
    cards: Tensor
    shares: Tensor
    """Each card's weight in the summary of its hand."""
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
    """An argument is chosen for the card operated on or, if the heads are drawn independently,
    for the card with the likeliest operation that takes it."""

    def __init__(self, scenario: TradeScenario, blank: Observation, width: int) -> None:
        super().__init__(scenario.heads)
        self._used = _heads_used(scenario)
        self._free = 1 + len(scenario.operations["free_operations"])
        hand = trade_inputs.hand_of(blank)
        self.own = nn.Linear(trade_inputs.own_features(hand).shape[1], width)
        self.card = nn.Linear(len(trade_inputs.card_features(hand)), width, bias=False)
        self.own_to_card, self.summary_to_card = nn.Linear(width, width), nn.Linear(width, width)
        self.summary = nn.Linear(2 * width, width)
        self.card_again = nn.Linear(3 * width, width, bias=False)
        self.free, self.operations = outlet(width, self._free), outlet(width, self._used.shape[1])
        self.key, self.value = nn.Linear(width, _KEY_WIDTH), outlet(width, 1)
        self.gates = nn.ModuleList(
            outlet(width, describe(hand, hand.samples).shape[2]) for describe in _ARGUMENTS.values()
        )
        arguments = [outlet(width, size) for size in (_KEY_WIDTH, *self.heads[2:])]
        self.arguments = nn.ModuleList(arguments)
        verbs = torch.tensor(scenario.operations["slot_operations"]["verb"].tolist())
        with torch.no_grad():
            arguments[_QUANTITY - 1].bias[1] = _ONE_UNIT
            self.free.bias[1:] = self.operations.bias[verbs == Do.REJECT] = _GIVING_UP

    def read(self, observations: Observation) -> TradeInputs:
        hand, mask = trade_inputs.hand_of(observations), observations[MASK]
        on_slots = mask[:, self._free : self.heads[0]].reshape(len(mask), -1, self._used.shape[1])
        free, legal = mask[:, : self._free] != 0, on_slots[hand.samples, hand.slots] != 0
        found = np.flatnonzero(legal)
        cards, operations = np.divmod(found, legal.shape[1])
        samples = hand.samples[cards]
        places = self._free + np.arange(len(found)) - np.searchsorted(samples, samples)

        shape, padding = (1 + places.max(initial=self._free), len(mask)), legal.size + free.size
        choices, sources = np.zeros(shape, np.intp), np.full(shape, padding)
        arguments = np.zeros(shape, np.uint8)
        choices[: self._free] = np.arange(self._free)[:, None]
        sources[: self._free].T[free] = legal.size + np.flatnonzero(free)
        choices[places, samples] = self._free + hand.slots[cards] * legal.shape[1] + operations
        sources[places, samples] = found
        arguments[places, samples] = self._used[hand.nouns[cards], operations]

        shares = np.bincount(hand.samples)[hand.samples, None].astype(np.float32) ** -0.5
        features = trade_inputs.own_features(hand), trade_inputs.card_features(hand).T, shares
        return TradeInputs._make([hand, *map(self.tensor, features), choices, sources, arguments])

    def _encode(self, inputs: TradeInputs) -> tuple[Tensor, Tensor]:
        """Each card is read alone, and then beside those that it names and that name it."""
        hand = inputs.hand
        samples, subjects, others = map(self.tensor, (hand.samples, hand.subjects, hand.others))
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

    def _argument(self, head: int, hand: Hand, asking: Indices, cards: Tensor) -> Menu:
        askers, samples = cards.index_select(0, self.tensor(asking)), hand.samples[asking]
        logits = self.arguments[head - 1](askers)
        if head == _SECOND:
            held = self.tensor(hand.by_slot[samples])
            keys = nn.functional.pad(self.key(cards), (0, 0, 0, 1)).index_select(0, held.flatten())
            logits = (keys.view(*held.shape, -1) * logits[:, None]).sum(dim=2)
            logits[:, 1:].masked_fill_(held[:, 1:] == len(cards), MASKED)
        features = self.tensor(_ARGUMENTS[head](hand, asking))
        logits = logits + (features * self.gates[head - 1](askers)[:, None]).sum(dim=2)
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
                asking = inputs.sources[places, asked] // operations.shape[1]
                menus.append(self._argument(head, inputs.hand, asking, cards))
        return menus, self.value(summary)
