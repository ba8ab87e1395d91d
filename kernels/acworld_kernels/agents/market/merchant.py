"""A merchant leaves its best bids standing, and tells every other bidder the price to beat."""

from acworld_kernels.agents.market.cards import (
    NO_SLOT,
    TOP_LEVEL,
    Cards,
    Choice,
    act,
    cents,
    count,
    fact,
    level_at_least,
    level_at_most,
    price_at,
    random_bits,
    take_slot,
)
from acworld_kernels.agents.market.tables import TraderSeat
from acworld_kernels.chance import between, uniform
from acworld_kernels.native import kernel, lowest_bit
from acworld_kernels.threads import ThreadState
from acworld_kernels.trade.codes import MAX_PRICE, Do
from acworld_kernels.trade.subjects.cases_table import CaseState
from acworld_kernels.trade.subjects.offers import ThreadFact

_CLEARANCE_STEPS = 8
"""Stock that nobody has bid for is marked down when this many steps are left."""


@kernel
def _serve(seat: TraderSeat, cards: Cards) -> bool:
    """Ship what is paid for, and take goods back."""
    orders = 0 if seat.tactics.defaults else cards.orders
    while orders:
        slot, orders = take_slot(orders)
        if seat.slots[slot].turn:
            return act(seat, Do.SHIP, slot)
    cases = cards.cases if seat.tactics.returns else 0
    while cases:
        slot, cases = take_slot(cases)
        state = count(seat.slots[slot].state)
        if state == CaseState.REQUESTED or state == CaseState.AUTHORISED:
            return act(seat, Do.ACCEPT if state == CaseState.REQUESTED else Do.ADVANCE, slot)
    return False


@kernel
def _reserve_price(seat: TraderSeat) -> int:
    """The least that it would accept now."""
    tactics = seat.tactics
    elapsed = seat.layout.period_steps - fact(seat.status.steps_left)
    margin = max(tactics.least_margin, tactics.opening_margin - tactics.concession * elapsed)
    return max(tactics.held_price, cents(seat.mandate.limit) + margin)


@kernel
def _bids_and_units(seat: TraderSeat, cards: Cards, stock: int) -> tuple[int, int]:
    """The threads that wait for an answer, and the units that it has not yet agreed to sell."""
    bids, threads = 0, cards.threads
    while threads:
        slot, threads = take_slot(threads)
        thread = seat.slots[slot]
        bids |= int(thread.turn > 0) << slot
        if count(thread.state) == ThreadState.AGREED:
            stock -= count(thread.quantity)
    return bids, stock


@kernel
def _best_bid(seat: TraderSeat, bids: int) -> int:
    """The highest, and of those the earliest."""
    best, bids = take_slot(bids)
    while bids:
        slot, bids = take_slot(bids)
        bid, rival = seat.slots[slot], seat.slots[best]
        if bid.amount > rival.amount or (bid.amount == rival.amount and bid.time < rival.time):
            best = slot
    return best


@kernel
def _answer_at_random(seat: TraderSeat, bids: int, units: int) -> bool:
    """Draw an ask against the best bid, and trade at the bid if they cross."""
    slot, lowest = _best_bid(seat, bids), level_at_least(_reserve_price(seat))
    bid = seat.slots[slot]
    ask = price_at(between(random_bits(seat, Choice.PRICE), lowest, TOP_LEVEL))
    crossed = lowest <= TOP_LEVEL and ask <= cents(bid.amount) and count(bid.quantity) <= units
    return act(seat, Do.ACCEPT if crossed else Do.REJECT, slot)


@kernel
def _turn_down(seat: TraderSeat, slot: int, ask: int) -> bool:
    bid, level = seat.slots[slot], level_at_least(ask)
    viable = level <= TOP_LEVEL and price_at(level) > cents(bid.amount)
    if seat.tactics.counters and viable and fact(bid.facts[ThreadFact.ROUNDS_LEFT]):
        return act(seat, Do.OFFER, slot, level=level)
    return act(seat, Do.REJECT, slot)


@kernel
def _answer(seat: TraderSeat, bids: int, units: int, stock: int) -> bool:
    reserve, partner = _reserve_price(seat), seat.tactics.partner
    winner, loser, lowest_held = NO_SLOT, NO_SLOT, MAX_PRICE
    while bids:
        slot = _best_bid(seat, bids)
        bids ^= 1 << slot
        bid = seat.slots[slot]
        if partner and count(bid.party) != partner:
            return act(seat, Do.REJECT, slot)
        if cents(bid.amount) >= reserve and count(bid.quantity) <= units:
            winner = slot if winner == NO_SLOT else winner
            units, lowest_held = units - count(bid.quantity), cents(bid.amount)
        elif loser == NO_SLOT:
            loser = slot
    # Each further unit takes a step to accept and one to ship.
    closing = fact(seat.status.steps_left) <= seat.tactics.deadline + 2 * (stock - 1)
    if winner != NO_SLOT and closing:
        return act(seat, Do.ACCEPT, winner)
    return loser != NO_SLOT and _turn_down(seat, loser, reserve if units > 0 else lowest_held + 1)


@kernel
def _relist(seat: TraderSeat, slot: int, unsold: bool) -> bool:
    tactics, listed = seat.tactics, cents(seat.slots[slot].amount)
    clears = unsold and tactics.last_margin > 0 and fact(seat.status.steps_left) <= _CLEARANCE_STEPS
    reserve = _reserve_price(seat)
    if not (tactics.relists or clears or listed < reserve):
        return False
    level = level_at_least(reserve)
    if clears and not tactics.relists:
        level = max(level, level_at_most(cents(seat.mandate.limit) + tactics.last_margin))
    if level > TOP_LEVEL or (seat.memory.looked and price_at(level) == listed):
        return False
    seat.memory.looked = True
    return act(seat, Do.PRICE, slot, level=level)


@kernel
def sell(seat: TraderSeat, cards: Cards) -> bool:
    """False if it waits."""
    if _serve(seat, cards):
        return True
    listing = lowest_bit(cards.listings)
    stock = count(seat.slots[listing].quantity)
    bids, units = _bids_and_units(seat, cards, stock)
    if bids:
        randomness = seat.tactics.randomness
        if randomness and uniform(random_bits(seat, Choice.AT_RANDOM)) < randomness:
            return _answer_at_random(seat, bids, units)
        if _answer(seat, bids, units, stock):
            return True
    return units > 0 and _relist(seat, listing, bids == 0)
