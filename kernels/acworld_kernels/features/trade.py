"""The program for markets and tasks: first the cards and operations, then the arguments."""

from acworld_kernels.features.scales import sign
from acworld_kernels.features.trade_cards import card_in, describe_cards, linked_slot, relative_gap
from acworld_kernels.features.trade_rows import LEVEL, QUANTITY, SECOND, Distance, TradeSeat
from acworld_kernels.maths import clamp
from acworld_kernels.native import kernel, wipe
from acworld_kernels.programs import Program
from acworld_kernels.trade.codes import NOUNS
from acworld_kernels.trade.views import (
    CENTS,
    CHOICES,
    COUNT,
    GRID_UNIT,
    LEVELS,
    PRICE_GRID,
    QUANTITIES,
    SlotView,
)

DESCRIBE_ARGUMENTS = 1
"""The second stage, once `operations` is set."""


@kernel
def _list_operations(seat: TradeSeat) -> None:
    filled, free = seat.filled, len(seat.free_operations)
    count, first = len(seat.heads_used) // NOUNS, filled.legal
    for operation in range(free):
        seat.free[filled.free + operation].allowed = seat.action_mask[operation] != 0
    filled.free += free
    for slot in range(len(seat.slots)):
        holding, start = seat.holdings[slot + 1], free + slot * count
        for operation in range(count if holding.noun else 0):
            if seat.action_mask[start + operation]:
                row = seat.legal[filled.legal]
                row.sample, row.place, row.card = filled.samples, filled.legal - first, holding.card
                row.operation, row.choice = operation, start + operation
                filled.legal += 1


@kernel
def _target(seat: TradeSeat, head: int) -> int:
    """The slot (from 1) that the head's operation acts on, or 0 if it does not use the head."""
    choice, count = seat.operations[head] - len(seat.free_operations), len(seat.heads_used) // NOUNS
    if choice < 0:
        return 0
    slot = 1 + choice // count
    return slot * (seat.heads_used[seat.holdings[slot].noun * count + choice % count] >> head & 1)


@kernel
def _describe_seconds(seat: TradeSeat, target: int) -> None:
    filled, card = seat.filled, card_in(seat, target)
    subject = linked_slot(seat, card.subject)
    seat.seconds[filled.seconds].card = seat.holdings[target].card
    filled.seconds += 1
    for place in range(1 + len(seat.slots)):
        slot, row = (
            place if seat.holdings[place].noun else 0,
            seat.second_choices[filled.second_choices],
        )
        filled.second_choices += 1
        named, out = card_in(seat, slot), row.features
        about = linked_slot(seat, named.subject)
        row.card, row.held = seat.holdings[slot if slot else target].card, slot != 0
        out.about_target, out.same_party = about == target, named.party == card.party
        out.same_subject = subject != 0 and about == subject
        out.is_subject = subject != 0 and slot == subject


@kernel
def _describe_quantities(seat: TradeSeat, target: int) -> None:
    row, card = seat.quantities[seat.filled.quantities], card_in(seat, target)
    seat.filled.quantities += 1
    row.card, wanted = seat.holdings[target].card, card_in(seat, linked_slot(seat, card.subject))
    for count in range(QUANTITIES):
        out, units = row.features[count], count * COUNT
        out.equals_own, out.exceeds_own = units == card.quantity, units > card.quantity
        out.equals_subject, out.exceeds_subject = units == wanted.quantity, units > wanted.quantity


@kernel
def _amount_at(card: SlotView, listed: int, level: int) -> float:
    return card.choices[level % listed] if listed else card.base * PRICE_GRID[level] / GRID_UNIT


@kernel
def _is_stated(seat: TradeSeat, amount: float) -> bool:
    for slot in range(len(seat.slots)):
        if seat.holdings[slot + 1].noun and seat.slots[slot].amount == amount:
            return amount != 0
    return False


@kernel
def _measure(out: Distance, amount: float, mark: float) -> None:
    if mark:
        out.side, out.share = sign(amount - mark), 2 * abs(relative_gap(amount, mark))


@kernel
def _describe_levels(seat: TradeSeat, target: int) -> None:
    row, card = seat.levels[seat.filled.levels], card_in(seat, target)
    seat.filled.levels += 1
    wipe(row)
    row.card, subject = seat.holdings[target].card, card_in(seat, linked_slot(seat, card.subject))
    listed = clamp(int(card.choice_count / COUNT), 0, CHOICES)
    least = most = _amount_at(card, listed, 0)
    for level in range(listed if listed else LEVELS):
        amount = _amount_at(card, listed, level)
        least, most = min(least, amount), max(most, amount)
    for level in range(LEVELS):
        out, amount = row.features[level], _amount_at(card, listed, level)
        place = 2 * (amount - least) / (most - least + CENTS) - 1
        out.place, out.place_squared = 4 * place, 4 * place * place
        out.stated = listed > 0 and _is_stated(seat, amount)
        _measure(out.from_limit, amount, seat.mandate.limit)
        _measure(out.from_amount, amount, card.amount)
        _measure(out.from_extra, amount, card.extra)
        _measure(out.from_subject, amount, subject.amount)


@kernel
def _read(seat: TradeSeat, stage: int) -> None:
    if not seat.acting[0]:
        return
    if stage != DESCRIBE_ARGUMENTS:
        describe_cards(seat)
        _list_operations(seat)
        seat.filled.samples += 1
        return
    second, quantity, level = _target(seat, SECOND), _target(seat, QUANTITY), _target(seat, LEVEL)
    if second:
        _describe_seconds(seat, second)
    if quantity:
        _describe_quantities(seat, quantity)
    if level:
        _describe_levels(seat, level)


TRADE_FEATURES = Program("trade_features", TradeSeat, _read, ("features", "trade"))
