"""Network inputs: each card compared with the mandate, cards of its noun and cards it links to.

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
from acworld_kernels.trade.views import CENTS, COUNT, FACT, LEVELS, NOUN_COLUMNS

Features = NDArray[np.float32]
Indices = NDArray[np.intp]

_BETTER = np.array([1 if meets(attribute, 2, 1) else -1 for attribute in Attribute], np.float32)
_GRID = np.array(views.PRICE_GRID, np.float32) / views.GRID_UNIT


def _code_columns() -> tuple[Indices, Indices]:
    """By noun, for its kind, its state and each fact: the first one-hot column, and how many."""
    sizes = np.zeros((len(Noun), 2 + FACTS), np.intp)
    for subject in SUBJECTS:
        facts = {2 + fact: code for fact, code in subject.coded_facts.items()}
        for column, code in ({0: subject.kinds, 1: subject.states} | facts).items():
            sizes[subject.noun, column] = 1 + max(code) if code else 0
    return sizes.cumsum(axis=1) - sizes, sizes


_FIRST_CODE, _CODES = _code_columns()


class CardBatch(NamedTuple):
    """The occupied slots of a batch of observations. A missing link points to a blank card."""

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


def card_batch(observations: Observation) -> CardBatch:
    table = observations["slots"]
    codes = np.arange(1, 1 + NOUN_COLUMNS, dtype=np.float32)
    nouns = np.einsum("bsn,n->bs", table[..., :NOUN_COLUMNS], codes)
    samples, slots = np.nonzero(nouns)
    cards = named(table[samples, slots], views.SlotView)
    by_slot = np.full((len(table), 1 + table.shape[1]), len(cards))
    by_slot[samples, 1 + slots] = np.arange(len(cards))
    return CardBatch(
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


def _log_scale(whole: Any) -> Any:
    """A log-like scale, on which 1 and 2 are about as far apart as 10,000 and 20,000."""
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


def _against_mandate(batch: CardBatch) -> list[Any]:
    cards, mandates, samples = batch.cards, batch.mandates, batch.samples
    attributes, limit = cards["facts"][:, :ATTRIBUTES], mandates["limit"][samples]
    bounds, known = mandates["bounds"][samples], (batch.nouns == Noun.LISTING) & (cards["read"] > 0)
    missed = ((attributes - bounds) * _BETTER < 0) & (bounds != 0) & known[:, None]
    misses = missed @ np.ones(ATTRIBUTES, np.float32)
    fits = known & (misses == 0) & ((cards["amount"] <= limit) | (limit == 0))
    worth = np.einsum("ca,ca->c", attributes, mandates["weights"][samples])
    gain = worth * (100 * CENTS / FACT) - cards["amount"]
    behind = (_greatest(gain, fits, samples) - gain) * fits
    constant = mandates["policy"].max(axis=1)[samples, None]
    return [
        *(misses > 0, _log_scale(misses), fits, fits & (behind == 0), np.tanh(16 * behind)),
        *_compare(cards["amount"], limit),
        *(np.sign(cards["facts"] - constant) * (constant != 0) * (cards["facts"] != 0)).T,
    ]


def _against_others(batch: CardBatch) -> list[Any]:
    cards, peers = batch.cards, batch.samples * len(Noun) + batch.nouns
    amount, time, live = cards["amount"], cards["time"], cards["finished"] == 0
    return [
        *_compare(amount, cards["extra"]),
        *_compare(amount, cards["base"]),
        *_compare(amount, batch.linked("amount", batch.subjects)),
        *_compare(amount, batch.linked("extra", batch.subjects)),
        *_compare(amount, batch.linked("amount", batch.others)),
        *_compare(cards["quantity"], batch.linked("quantity", batch.subjects)),
        *_compare(batch.status["time"][batch.samples], time),
        cards["party"] == batch.linked("party", batch.subjects),
        amount == _greatest(amount, live, peers),
        amount == -_greatest(-amount, live, peers),
        time == _greatest(time, live, peers),
        time == -_greatest(-time, live, peers),
    ]


def card_features(batch: CardBatch) -> Features:
    """[features, cards]."""
    cards = batch.cards
    facts = cards["facts"] / FACT
    plain = [
        *cards["noun"].T,
        *(cards[name] for name in ("part", "turn", "read", "finished")),
        *(_log_scale(cards[name] / CENTS) / 2 for name in ("amount", "base", "extra")),
        *(_log_scale(cards["quantity"] / COUNT), cards["choice_count"] > 0),
        *(cards["subject"] > 0, cards["other"] > 0),
        *_log_scale(facts).T,
        *_against_mandate(batch),
        *_against_others(batch),
    ]
    features = np.zeros((len(plain) + _CODES.sum(axis=1).max(), len(cards)), np.float32)
    np.stack(plain, out=features[: len(plain)])
    codes = np.column_stack([cards["kind"] / COUNT, cards["state"] / COUNT, facts])
    card, column = np.nonzero((codes >= 0) & (codes < _CODES[batch.nouns]))
    first = len(plain) + _FIRST_CODE[batch.nouns[card], column]
    features[first + codes[card, column].astype(np.intp), card] = 1
    return features


def own_features(batch: CardBatch) -> Features:
    """[observations, features]: the mandate, the clock, and how many cards of each noun wait."""
    mandates, status, cards = batch.mandates, batch.status, batch.cards
    groups, size = batch.samples * NOUN_COLUMNS + batch.nouns - 1, len(status) * NOUN_COLUMNS
    counts = [
        np.bincount(groups, weights, size).reshape(-1, NOUN_COLUMNS)
        for weights in (None, 1 - cards["read"], cards["turn"])
    ]
    columns = [
        *(mandates["selling"], mandates["goal"], _log_scale(mandates["policy"] / FACT)),
        *(mandates["wishes"] > 0, mandates["limit"], np.tanh(4 * status["cash"])),
        *(_log_scale(status[name] / FACT) for name in ("time", "steps_left")),
        status["refusal"] > 0,
        *(np.tanh(count) for count in counts),
    ]
    return np.column_stack(columns).astype(np.float32)


def second_features(batch: CardBatch, targets: Indices) -> Features:
    """[acted-on cards, 1 + slots, features]: how the card in each slot relates to each of them."""
    named_cards, blank = batch.by_slot[batch.samples[targets]], len(batch.cards)
    about, subject = np.append(batch.subjects, blank)[named_cards], batch.subjects[targets, None]
    columns = [
        about == targets[:, None],
        (about == subject) & (subject != blank),
        (named_cards == subject) & (subject != blank),
        batch.linked("party", named_cards) == batch.cards["party"][targets, None],
    ]
    return np.stack(columns, axis=-1, dtype=np.float32)


def quantity_features(batch: CardBatch, targets: Indices) -> Features:
    """[acted-on cards, quantities, features]."""
    units = np.arange(views.QUANTITIES, dtype=np.float32) * COUNT
    own = batch.cards["quantity"][targets]
    wanted = batch.linked("quantity", batch.subjects[targets])
    tests = np.equal, np.greater
    columns = [test(units, count[:, None]) for count in (own, wanted) for test in tests]
    return np.stack(columns, axis=-1, dtype=np.float32)


def level_features(batch: CardBatch, targets: Indices) -> Features:
    """[acted-on cards, levels, features]: the amount that each level stands for, compared."""
    cards, samples = batch.cards[targets], batch.samples[targets]
    count = (cards["choice_count"] / COUNT).astype(np.intp)[:, None]
    listed = np.take_along_axis(cards["choices"], np.arange(LEVELS) % np.maximum(count, 1), axis=1)
    amounts = np.where(count > 0, listed, cards["base"][:, None] * _GRID)
    least, most = amounts.min(axis=1, keepdims=True), amounts.max(axis=1, keepdims=True)
    place = 2 * (amounts - least) / (most - least + np.float32(CENTS)) - 1

    menus = np.flatnonzero(count)
    stated = np.zeros(amounts.shape, np.bool_)
    figures = batch.linked("amount", batch.by_slot[samples[menus]])
    stated[menus] = (amounts[menus, :, None] == figures[:, None]).any(axis=2)

    marks = [batch.mandates["limit"][samples], cards["amount"], cards["extra"]]
    marks.append(batch.linked("amount", batch.subjects[targets]))
    columns = [4 * place, 4 * place**2, stated & (amounts != 0)]
    for mark in marks:
        side, share, _ = _compare(amounts, mark[:, None])
        columns += [side, 2 * abs(share)]
    return np.stack(columns, axis=-1, dtype=np.float32)
