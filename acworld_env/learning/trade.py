"""The network for markets and tasks. All cards share one set of weights."""

from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from acworld_env.learning import trade_inputs
from acworld_env.learning.network import MASKED, Menu, Network, outlet
from acworld_env.learning.trade_inputs import Hand
from acworld_env.spaces import MASK, Observation
from acworld_kernels.trade.codes import Noun
from acworld_tasks.trade.scenario import TradeScenario

_ARGUMENTS = {
    "aux": trade_inputs.second_features,
    "quantity": trade_inputs.quantity_features,
    "amount": trade_inputs.level_features,
}
"""What the heads after the first set, and how their choices are described."""
_KEY_WIDTH = 8
_ONE_UNIT = 3.0
"""Where the logit of a quantity of 1 starts. Other quantities are rarely wanted."""


class _Asking(NamedTuple):
    """The cards with a legal operation that takes a head's argument."""

    head: int
    cards: Tensor
    unused: Tensor
    """[cards, operations]: those that are masked or do not take it."""
    features: Tensor
    samples: Tensor
    owners: Tensor
    """Each card's place in `samples`."""


class TradeInputs(NamedTuple):
    own: Tensor
    cards: Tensor
    samples: Tensor
    shares: Tensor
    """Each card's weight in the summary of its hand."""
    subjects: Tensor
    others: Tensor
    by_slot: Tensor
    choices: Tensor
    """[most legal operations, observations]."""
    sources: Tensor
    """Where each of them is among all the logits; padding points at a last, masked one."""
    askings: list[_Asking]


def _takers(scenario: TradeScenario) -> NDArray[np.bool_]:
    """[arguments, nouns, operations on a slot]."""
    verbs = scenario.operations["slot_operations"]["verb"]
    takes = np.zeros((len(_ARGUMENTS), len(Noun), len(verbs)), np.bool_)
    for move in scenario.moves:
        taken = move.second != Noun.NONE, "quantity" in move.arguments, "amount" in move.arguments
        takes[:, move.noun] |= np.outer(taken, verbs == move.verb)
    return takes


class TradeNetwork(Network[TradeInputs]):
    """The heads are drawn independently, so each card proposes arguments, and counts for as much
    as it is likely to be the one operated on."""

    def __init__(self, scenario: TradeScenario, blank: Observation, width: int) -> None:
        super().__init__(scenario.heads)
        self._takes = _takers(scenario)
        self._free = 1 + len(scenario.operations["free_operations"])
        hand = trade_inputs.hand_of(blank)
        self.own = nn.Linear(trade_inputs.own_features(hand).shape[1], width)
        self.card = nn.Linear(len(trade_inputs.card_features(hand)), width, bias=False)
        self.own_to_card, self.summary_to_card = nn.Linear(width, width), nn.Linear(width, width)
        self.summary = nn.Linear(2 * width, width)
        self.card_again = nn.Linear(3 * width, width, bias=False)
        self.free, self.operations = outlet(width, self._free), outlet(width, self._takes.shape[2])
        self.key, self.value = nn.Linear(width, _KEY_WIDTH), outlet(width, 1)
        self.gates = nn.ModuleList(
            outlet(width, describe(hand, hand.samples).shape[2]) for describe in _ARGUMENTS.values()
        )
        self.arguments = nn.ModuleList(outlet(width, it) for it in (_KEY_WIDTH, *self.heads[2:]))
        nn.init.constant_(self.arguments[1].get_parameter("bias")[1:2], _ONE_UNIT)

    def read(self, observations: Observation) -> TradeInputs:
        hand, mask = trade_inputs.hand_of(observations), observations[MASK]
        on_slots = mask[:, self._free : self.heads[0]].reshape(len(mask), -1, self._takes.shape[2])
        legal = on_slots[hand.samples, hand.slots] != 0
        shares = np.bincount(hand.samples)[hand.samples, None].astype(np.float32) ** -0.5
        arrays = (
            *(trade_inputs.own_features(hand), trade_inputs.card_features(hand).T),
            *(hand.samples, shares, hand.subjects, hand.others, hand.by_slot),
            *self._list_operations(hand, mask[:, : self._free] != 0, legal),
        )
        return TradeInputs._make([*map(self.tensor, arrays), self._askings(hand, legal)])

    def _list_operations(
        self, hand: Hand, free: NDArray[np.bool_], legal: NDArray[np.bool_]
    ) -> NDArray[np.intp]:
        """`choices` and `sources`."""
        found, blank = np.flatnonzero(legal), legal.size + free.size
        cards, operations = np.divmod(found, legal.shape[1])
        samples = hand.samples[cards]
        places = self._free + np.arange(len(found)) - np.searchsorted(samples, samples)
        table = np.full((2, 1 + places.max(initial=self._free), len(free)), blank)
        table[0, : self._free] = np.arange(self._free)[:, None]
        table[1, : self._free] = np.where(
            free, np.arange(legal.size, blank).reshape(free.shape), blank
        ).T
        choices = self._free + hand.slots[cards] * legal.shape[1] + operations
        table[:, places, samples] = choices, found
        return table

    def _askings(self, hand: Hand, legal: NDArray[np.bool_]) -> list[_Asking]:
        askings = []
        for argument, describe in enumerate(_ARGUMENTS.values()):
            used = legal & self._takes[argument][hand.nouns]
            cards = np.flatnonzero(used.any(axis=1))
            if len(cards):
                samples, owners = np.unique(hand.samples[cards], return_inverse=True)
                arrays = cards, ~used[cards], describe(hand, cards), samples, owners
                askings.append(_Asking(1 + argument, *map(self.tensor, arrays)))
        return askings

    def _encode(self, inputs: TradeInputs) -> tuple[Tensor, Tensor]:
        """Each card is read alone, and then beside those that it names and that name it."""
        own, samples = self.own(inputs.own).relu_(), inputs.samples
        cards = (self.card(inputs.cards) + self.own_to_card(own).index_select(0, samples)).relu_()
        pooled = torch.zeros_like(own).index_add(0, samples, cards * inputs.shares)
        summary = self.summary(torch.cat([own, pooled], 1)).relu_()
        padded = nn.functional.pad(cards, (0, 0, 0, 1))
        named = padded.index_select(0, inputs.subjects) + padded.index_select(0, inputs.others)
        naming = torch.zeros_like(padded).index_add(0, inputs.subjects, cards)[:-1]
        around = self.card_again(torch.cat([cards, named, naming / 2], 1))
        around = around + self.summary_to_card(summary).index_select(0, samples)
        return summary, cards + around.relu_()

    def _argument(
        self, asking: _Asking, inputs: TradeInputs, cards: Tensor, operations: Tensor
    ) -> Menu:
        askers, count = cards.index_select(0, asking.cards), len(asking.samples)
        logits = self.arguments[asking.head - 1](askers)
        if asking.head == 1:
            keys = nn.functional.pad(self.key(cards), (0, 0, 0, 1))
            held = inputs.by_slot[inputs.samples[asking.cards]]
            logits = (keys[held] * logits[:, None]).sum(dim=2)
        logits = logits + (asking.features * self.gates[asking.head - 1](askers)[:, None]).sum(2)
        with torch.no_grad():
            odds = operations[asking.cards].masked_fill(asking.unused, MASKED).clamp(-30, 30)
            odds = odds.exp().sum(dim=1)
            weights = odds / odds.new_zeros(count).index_add(0, asking.owners, odds)[asking.owners]
        mixed = logits.new_zeros(count, logits.shape[1])
        mixed = mixed.index_add(0, asking.owners, logits * weights[:, None])
        if asking.head == 1:
            empty = inputs.by_slot[asking.samples] == len(cards)
            empty[:, 0] = False
            mixed = mixed.masked_fill(empty, MASKED)
        return Menu(asking.samples, torch.full_like(asking.samples, asking.head), mixed.T)

    def score(self, inputs: TradeInputs) -> tuple[list[Menu], Tensor]:
        summary, cards = self._encode(inputs)
        operations, free = self.operations(cards), self.free(summary)
        logits = torch.cat([operations.flatten(), free.flatten(), free.new_full((1,), MASKED)])
        logits = logits.index_select(0, inputs.sources.flatten()).view_as(inputs.sources)
        samples = torch.arange(len(summary), device=summary.device)
        menus = [Menu(samples, torch.zeros_like(samples), logits, inputs.choices)]
        menus += [self._argument(it, inputs, cards, operations) for it in inputs.askings]
        return menus, self.value(summary)
