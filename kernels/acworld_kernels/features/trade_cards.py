"""Each card compared with the mandate, the cards of its noun and the cards that it links to.

Tasks turn on a cent or a single point, which a small network cannot see in the raw columns. So
each pair of figures that might matter is also given as a comparison.
"""

import math

from acworld_kernels.features.scales import asinh, sign, tanh
from acworld_kernels.features.trade_rows import (
    CODE_STARTS,
    CODED,
    CardFeatures,
    Comparison,
    Extremes,
    OwnFeatures,
    TradeSeat,
)
from acworld_kernels.maths import clamp
from acworld_kernels.native import kernel, lookup, wipe
from acworld_kernels.trade.codes import ATTRIBUTES, NOUNS, Attribute, Noun, meets
from acworld_kernels.trade.rows import FACTS
from acworld_kernels.trade.views import CENTS, COUNT, FACT, NOUN_COLUMNS, MandateView, SlotView

_BETTER = lookup(int, *(1 if meets(attribute, 2, 1) else -1 for attribute in Attribute))
_SMALL = 256
_SMALL_LOGS = lookup(float, *(asinh(whole) / 4 for whole in range(_SMALL)))


@kernel
def _log_scale(whole: float) -> float:
    """A scale on which 1 and 2 are about as far apart as 10,000 and 20,000."""
    index = int(whole) & (_SMALL - 1)
    return _SMALL_LOGS[index] if index == whole else asinh(whole) / 4


@kernel
def relative_gap(ours: float, theirs: float) -> float:
    return tanh(8 * (ours - theirs) / (abs(ours) + abs(theirs) + CENTS))


@kernel
def _compare(out: Comparison, ours: float, theirs: float) -> None:
    if theirs:
        out.side, out.share = sign(ours - theirs), relative_gap(ours, theirs)
        out.equal = ours == theirs


@kernel
def linked_slot(seat: TradeSeat, link: float) -> int:
    """From 1, or 0 if the link leads to no card."""
    slot = clamp(int(link / FACT), 0, len(seat.slots))
    return slot if seat.holdings[slot].noun else 0


@kernel
def card_in(seat: TradeSeat, slot: int) -> SlotView:
    return seat.slots[slot - 1] if slot else seat.blank


@kernel
def _gain(mandate: MandateView, card: SlotView) -> float:
    worth = 0.0
    for attribute in range(ATTRIBUTES):
        worth += card.facts[attribute] * mandate.weights[attribute]
    return worth * (100 * CENTS / FACT) - card.amount


@kernel
def _describe_alone(out: CardFeatures, card: SlotView, noun: int) -> None:
    for column in range(NOUN_COLUMNS):
        out.noun[column] = card.noun[column]
    out.part, out.turn, out.read, out.finished = card.part, card.turn, card.read, card.finished
    out.amount = _log_scale(card.amount / CENTS) / 2
    out.base = _log_scale(card.base / CENTS) / 2
    out.extra = _log_scale(card.extra / CENTS) / 2
    out.quantity, out.has_choices = _log_scale(card.quantity / COUNT), card.choice_count > 0
    out.has_subject, out.has_other = card.subject > 0, card.other > 0
    _set_code(out, noun, 0, card.kind / COUNT)
    _set_code(out, noun, 1, card.state / COUNT)
    for fact in range(FACTS):
        out.facts[fact] = _log_scale(card.facts[fact] / FACT)
        _set_code(out, noun, 2 + fact, card.facts[fact] / FACT)


@kernel
def _set_code(out: CardFeatures, noun: int, column: int, code: float) -> None:
    entry = noun * (CODED + 1) + column
    start = CODE_STARTS[entry]
    if code < CODE_STARTS[entry + 1] - start and code >= 0:
        out.codes[start + int(code)] = 1.0


@kernel
def _check_listing(out: CardFeatures, card: SlotView, mandate: MandateView) -> None:
    misses = 0
    for attribute in range(ATTRIBUTES):
        bound = mandate.bounds[attribute]
        misses += ((card.facts[attribute] - bound) * _BETTER[attribute] < 0) & (bound != 0)
    out.misses_a_bound, out.misses = misses > 0, _SMALL_LOGS[misses]
    out.fits = misses == 0 and (card.amount <= mandate.limit or mandate.limit == 0)


@kernel
def _include(peers: Extremes, card: SlotView) -> None:
    if not peers.found:
        peers.found, peers.dearest, peers.cheapest = True, card.amount, card.amount
        peers.latest, peers.earliest = card.time, card.time
    peers.dearest, peers.latest = max(peers.dearest, card.amount), max(peers.latest, card.time)
    peers.cheapest = min(peers.cheapest, card.amount)
    peers.earliest = min(peers.earliest, card.time)


@kernel
def _describe_own(own: OwnFeatures, seat: TradeSeat) -> None:
    mandate, status = seat.mandate, seat.status
    own.selling, own.limit, own.cash = mandate.selling, mandate.limit, tanh(4 * status.cash)
    own.time, own.steps_left = _log_scale(status.time / FACT), _log_scale(status.steps_left / FACT)
    own.refused = status.refusal > 0
    for bit in range(len(own.goal)):
        own.goal[bit] = mandate.goal[bit]
    for constant in range(len(own.policy)):
        own.policy[constant] = _log_scale(mandate.policy[constant] / FACT)
    for wish in range(len(own.wishes)):
        own.wishes[wish] = mandate.wishes[wish] > 0
    for column in range(NOUN_COLUMNS):
        own.held[column], own.unread[column] = tanh(own.held[column]), tanh(own.unread[column])
        own.waiting[column] = tanh(own.waiting[column])


@kernel
def _gather_cards(seat: TradeSeat, own: OwnFeatures) -> float:
    """Give each occupied slot a row. Returns the greatest gain of a listing that fits."""
    filled, best_gain = seat.filled, -math.inf
    wipe(seat.extremes)
    for slot in range(len(seat.slots)):
        card, holding, code = seat.slots[slot], seat.holdings[slot + 1], 0.0
        for column in range(NOUN_COLUMNS):
            code += card.noun[column] * (column + 1)
        holding.noun, holding.card = clamp(int(code), 0, NOUNS - 1), filled.cards
        if not holding.noun:
            continue
        row, column = seat.cards[filled.cards], min(holding.noun, NOUN_COLUMNS) - 1
        filled.cards += 1
        wipe(row)
        row.sample = filled.samples
        _describe_alone(row.features, card, holding.noun)
        own.held[column] += 1
        own.unread[column] += 1 - card.read
        own.waiting[column] += card.turn
        if not card.finished:
            _include(seat.extremes[holding.noun], card)
        if holding.noun == Noun.LISTING and card.read > 0:
            _check_listing(row.features, card, seat.mandate)
            if row.features.fits:
                best_gain = max(best_gain, _gain(seat.mandate, card))
    return best_gain


@kernel
def _relate(out: CardFeatures, seat: TradeSeat, card: SlotView, peers: Extremes) -> None:
    amount, subject = card.amount, card_in(seat, linked_slot(seat, card.subject))
    _compare(out.to_limit, amount, seat.mandate.limit)
    _compare(out.to_extra, amount, card.extra)
    _compare(out.to_base, amount, card.base)
    _compare(out.to_subject, amount, subject.amount)
    _compare(out.to_subject_extra, amount, subject.extra)
    _compare(out.to_other, amount, card_in(seat, linked_slot(seat, card.other)).amount)
    _compare(out.to_subject_quantity, card.quantity, subject.quantity)
    _compare(out.now_to_time, seat.status.time, card.time)
    out.same_party, alone = card.party == subject.party, not peers.found
    out.dearest = alone | (amount == peers.dearest)
    out.cheapest = alone | (amount == peers.cheapest)
    out.latest = alone | (card.time == peers.latest)
    out.earliest = alone | (card.time == peers.earliest)


@kernel
def _link(seat: TradeSeat, card: int, link: float, both_ways: bool) -> None:
    filled, slot = seat.filled, linked_slot(seat, link)
    if slot:
        mention = seat.mentions[filled.mentions]
        mention.source, mention.target = seat.holdings[slot].card, card
        filled.mentions += 1
        if both_ways:
            backlink = seat.backlinks[filled.backlinks]
            backlink.source, backlink.target = card, mention.source
            filled.backlinks += 1


@kernel
def describe_cards(seat: TradeSeat) -> None:
    """Write the next sample with its cards and their links."""
    sample, first = seat.samples[seat.filled.samples], seat.filled.cards
    wipe(sample)
    best_gain, constant = _gather_cards(seat, sample.features), -math.inf
    _describe_own(sample.features, seat)
    sample.card_weight = 1 / math.sqrt(max(1, seat.filled.cards - first))
    for index in range(len(seat.mandate.policy)):
        constant = max(constant, seat.mandate.policy[index])
    for slot in range(len(seat.slots)):
        card, holding = seat.slots[slot], seat.holdings[slot + 1]
        if not holding.noun:
            continue
        out = seat.cards[holding.card].features
        _relate(out, seat, card, seat.extremes[holding.noun])
        if out.fits:
            behind = best_gain - _gain(seat.mandate, card)
            out.best, out.behind_best = behind == 0, tanh(16 * behind)
        for fact in range(FACTS if constant else 0):
            out.facts_to_policy[fact] = sign(card.facts[fact] - constant) * (card.facts[fact] != 0)
        _link(seat, holding.card, card.subject, True)
        _link(seat, holding.card, card.other, False)
