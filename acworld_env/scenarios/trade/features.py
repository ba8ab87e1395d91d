"""The cards that a trader holds, each set against its mandate, its peers and the cards it names.

Tasks turn on a cent or a single point, which a small network cannot see in the raw columns. So
each pair of figures that might matter is also given as a comparison.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from acworld_env.core.columns import Rows, named
from acworld_env.core.spaces import Observation
from acworld_kernels.trade import views
from acworld_kernels.trade.codes import ATTRIBUTES, Attribute, Noun, meets
from acworld_kernels.trade.registry import SUBJECTS
from acworld_kernels.trade.rows import FACTS
from acworld_kernels.trade.views import (
    CENTS,
    COUNT,
    FACT,
    GRID_UNIT,
    LEVELS,
    NOUN_COLUMNS,
    PRICE_GRID,
)

Features = NDArray[np.float32]
Indices = NDArray[np.intp]

_BETTER = np.array([1 if meets(attribute, 2, 1) else -1 for attribute in Attribute], np.float32)
_GRID = np.array(PRICE_GRID, np.float32) / GRID_UNIT


def _code_columns() -> tuple[Indices, Indices]:
    """By noun, for its kind, its state and each fact: the first one-hot column, and how many."""
    sizes = np.zeros((len(Noun), 2 + FACTS), np.intp)
    for subject in SUBJECTS:
        facts = {2 + fact: code for fact, code in subject.coded_facts.items()}
        for column, code in ({0: subject.kinds, 1: subject.states} | facts).items():
            sizes[subject.noun, column] = 1 + max(code) if code else 0
    return sizes.cumsum(axis=1) - sizes, sizes


_FIRST_CODE, _CODES = _code_columns()


class Hand(NamedTuple):
    """The occupied slots of a batch of observations. Links lead to a last, blank card if absent."""

    mandates: Rows
    status: Rows
    cards: Rows
    samples: Indices
    slots: Indices
    nouns: Indices
    subjects: Indices
    others: Indices
    by_slot: Indices
    """[observations, 1 + slots]: the card in each slot, from 1."""

    def linked(self, column: str, links: Indices) -> Features:
        padded: Features = np.append(self.cards[column], np.float32(0))[links]
        return padded


def hand_of(observations: Observation) -> Hand:
    table = observations["slots"]
    nouns = np.einsum(
        "bsn,n->bs", table[..., :NOUN_COLUMNS], np.arange(1, 1 + NOUN_COLUMNS, dtype=np.float32)
    )
    samples, slots = np.nonzero(nouns)
    cards = named(table[samples, slots], views.SlotView)
    by_slot = np.full((len(table), 1 + table.shape[1]), len(cards))
    by_slot[samples, 1 + slots] = np.arange(len(cards))
    return Hand(
        named(observations["mandate"], views.MandateView),
        named(observations["status"], views.StatusView),
        cards,
        samples,
        slots,
        nouns[samples, slots].astype(np.intp),
        by_slot[samples, (cards["subject"] / FACT).astype(np.intp)],
        by_slot[samples, (cards["other"] / FACT).astype(np.intp)],
        by_slot,
    )


def _size(whole: Any) -> Any:
    """Tells 1 from 2 as well as it does 10,000 from 20,000."""
    return np.arcsinh(whole) / 4


def _compare(ours: Any, theirs: Any) -> list[Any]:
    """Which is greater, by what share, and whether they are equal; all 0 if `theirs` is absent."""
    gap = (ours - theirs) * (theirs != 0)
    share = gap / (abs(ours) + abs(theirs) + np.float32(CENTS))
    return [np.sign(gap), np.tanh(8 * share), (gap == 0) & (theirs != 0)]


def _greatest(values: Features, among: Any, groups: Indices) -> Features:
    """For each card, the greatest value in its group; its own if none of the group counts."""
    best = np.full(groups.max(initial=0) + 1, -np.inf, np.float32)
    np.maximum.at(best, groups[among], values[among])
    greatest: Features = np.where(np.isfinite(best[groups]), best[groups], values)
    return greatest


def _against_mandate(hand: Hand) -> list[Any]:
    cards, mandates, samples = hand.cards, hand.mandates, hand.samples
    attributes, limit = cards["facts"][:, :ATTRIBUTES], mandates["limit"][samples]
    bounds, known = mandates["bounds"][samples], (hand.nouns == Noun.LISTING) & (cards["read"] > 0)
    missed = ((attributes - bounds) * _BETTER < 0) & (bounds != 0) & known[:, None]
    misses = missed @ np.ones(ATTRIBUTES, np.float32)
    fits = known & (misses == 0) & ((cards["amount"] <= limit) | (limit == 0))
    worth = np.einsum("ca,ca->c", attributes, mandates["weights"][samples])
    gain = worth * (100 * CENTS / FACT) - cards["amount"]
    behind = (_greatest(gain, fits, samples) - gain) * fits
    constant = mandates["policy"].max(axis=1)[samples, None]
    return [
        *(misses > 0, _size(misses), fits, fits & (behind == 0), np.tanh(16 * behind)),
        *_compare(cards["amount"], limit),
        *(np.sign(cards["facts"] - constant) * (constant != 0) * (cards["facts"] != 0)).T,
    ]


def _against_others(hand: Hand) -> list[Any]:
    cards, peers = hand.cards, hand.samples * len(Noun) + hand.nouns
    amount, time, live = cards["amount"], cards["time"], cards["finished"] == 0
    return [
        *_compare(amount, cards["extra"]),
        *_compare(amount, cards["base"]),
        *_compare(amount, hand.linked("amount", hand.subjects)),
        *_compare(amount, hand.linked("extra", hand.subjects)),
        *_compare(amount, hand.linked("amount", hand.others)),
        *_compare(cards["quantity"], hand.linked("quantity", hand.subjects)),
        *_compare(hand.status["time"][hand.samples], time),
        cards["party"] == hand.linked("party", hand.subjects),
        amount == _greatest(amount, live, peers),
        amount == -_greatest(-amount, live, peers),
        time == _greatest(time, live, peers),
        time == -_greatest(-time, live, peers),
    ]


def card_features(hand: Hand) -> Features:
    """[features, cards]."""
    cards = hand.cards
    facts = cards["facts"] / FACT
    plain = [
        *cards["noun"].T,
        *(cards[name] for name in ("part", "turn", "read", "finished")),
        *(_size(cards[name] / CENTS) / 2 for name in ("amount", "base", "extra")),
        *(_size(cards["quantity"] / COUNT), cards["choice_count"] > 0),
        *(cards["subject"] > 0, cards["other"] > 0),
        *_size(facts).T,
        *_against_mandate(hand),
        *_against_others(hand),
    ]
    features = np.zeros((len(plain) + _CODES.sum(axis=1).max(), len(cards)), np.float32)
    np.stack(plain, out=features[: len(plain)])
    codes = np.column_stack([cards["kind"] / COUNT, cards["state"] / COUNT, facts])
    card, column = np.nonzero((codes >= 0) & (codes < _CODES[hand.nouns]))
    first = len(plain) + _FIRST_CODE[hand.nouns[card], column]
    features[first + codes[card, column].astype(np.intp), card] = 1
    return features


def own_features(hand: Hand) -> Features:
    """[observations, features]: the mandate, the clock, and how many cards of each noun wait."""
    mandates, status, cards = hand.mandates, hand.status, hand.cards
    groups, size = hand.samples * NOUN_COLUMNS + hand.nouns - 1, len(status) * NOUN_COLUMNS
    counts = [
        np.bincount(groups, weights, size).reshape(-1, NOUN_COLUMNS)
        for weights in (None, 1 - cards["read"], cards["turn"])
    ]
    columns = [
        *(mandates["selling"], mandates["goal"], _size(mandates["policy"] / FACT)),
        *(mandates["wishes"] > 0, mandates["limit"], np.tanh(4 * status["cash"])),
        *(_size(status["time"] / FACT), _size(status["steps_left"] / FACT), status["refusal"] > 0),
        *(np.tanh(count) for count in counts),
    ]
    return np.column_stack(columns).astype(np.float32)


def second_features(hand: Hand, asking: Indices) -> Features:
    """[asking cards, 1 + slots, features]: how the card in each slot is tied to the asking one."""
    named_cards, blank = hand.by_slot[hand.samples[asking]], len(hand.cards)
    about, subject = np.append(hand.subjects, blank)[named_cards], hand.subjects[asking, None]
    columns = [
        about == asking[:, None],
        (about == subject) & (subject != blank),
        (named_cards == subject) & (subject != blank),
        hand.linked("party", named_cards) == hand.cards["party"][asking, None],
    ]
    return np.stack(columns, axis=-1, dtype=np.float32)


def quantity_features(hand: Hand, asking: Indices) -> Features:
    """[asking cards, quantities, features]."""
    units = np.arange(views.QUANTITIES, dtype=np.float32) * COUNT
    own, wanted = hand.cards["quantity"][asking], hand.linked("quantity", hand.subjects[asking])
    columns = [test(units, it[:, None]) for it in (own, wanted) for test in (np.equal, np.greater)]
    return np.stack(columns, axis=-1, dtype=np.float32)


def level_features(hand: Hand, asking: Indices) -> Features:
    """[asking cards, levels, features]: the amount that each level stands for, compared."""
    cards, samples = hand.cards[asking], hand.samples[asking]
    count = (cards["choice_count"] / COUNT).astype(np.intp)[:, None]
    listed = np.take_along_axis(cards["choices"], np.arange(LEVELS) % np.maximum(count, 1), axis=1)
    amounts = np.where(count > 0, listed, cards["base"][:, None] * _GRID)
    least, most = amounts.min(axis=1, keepdims=True), amounts.max(axis=1, keepdims=True)
    place = 2 * (amounts - least) / (most - least + np.float32(CENTS)) - 1

    menus = np.flatnonzero(count)
    stated = np.zeros(amounts.shape, np.bool_)
    figures = hand.linked("amount", hand.by_slot[samples[menus]])
    stated[menus] = (amounts[menus, :, None] == figures[:, None]).any(axis=2)

    marks = [hand.mandates["limit"][samples], cards["amount"], cards["extra"]]
    marks.append(hand.linked("amount", hand.subjects[asking]))
    columns = [4 * place, 4 * place**2, stated & (amounts != 0)]
    for mark in marks:
        side, share, _ = _compare(amounts, mark[:, None])
        columns += [side, 2 * abs(share)]
    return np.stack(columns, axis=-1, dtype=np.float32)
