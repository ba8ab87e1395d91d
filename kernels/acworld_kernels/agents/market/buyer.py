"""A buyer pays what it has agreed, searches and reads, and then bids."""

from acworld_kernels.agents.market.bidding import (
    bid,
    highest_price,
    limit_at,
    merchant_of,
    shop_at,
    worth_at,
)
from acworld_kernels.agents.market.cards import NO_SLOT, Cards, act, cents, count, fact, take_slot
from acworld_kernels.agents.market.tables import TraderSeat
from acworld_kernels.native import kernel, lowest_bit
from acworld_kernels.reasons import Reason
from acworld_kernels.threads import ThreadState
from acworld_kernels.trade.codes import MAX_PRICE, Do
from acworld_kernels.trade.subjects.carts import CartState
from acworld_kernels.trade.subjects.cases_opening import Open
from acworld_kernels.trade.subjects.cases_table import CaseState
from acworld_kernels.trade.subjects.listings import ListingFact
from acworld_kernels.trade.subjects.needs import NeedFact
from acworld_kernels.trade.subjects.orders import OrderFact, OrderState


@kernel
def _note_threads(seat: TraderSeat, cards: Cards) -> int:
    """Remember what the last step showed of each merchant's price, and count its standing bids."""
    memory, threads, standing = seat.memory, cards.threads, 0
    refusal = fact(seat.status.refusal)
    if memory.approached and (refusal == Reason.OUT_OF_STOCK or refusal == Reason.BUSY):
        shop = seat.shops[memory.approached]
        shop.ask, shop.sold_out = MAX_PRICE, refusal == Reason.OUT_OF_STOCK
        memory.aim = memory.next_aim
    while threads:
        slot, threads = take_slot(threads)
        thread = seat.slots[slot]
        # Unless the merchant answers a bid with a price, there is no point in bidding again.
        shop_at(seat, slot).ask = cents(thread.amount) if thread.turn else MAX_PRICE
        if not thread.turn:
            standing += 1
            shop_at(seat, slot).bid = cents(thread.amount)
            margin = limit_at(seat, cards, slot) - cents(thread.amount)
            memory.has_bid = True
            memory.earnest |= margin <= seat.tactics.last_margin
            if merchant_of(seat, slot) == memory.approached:
                memory.aim = memory.next_aim
    memory.approached = 0
    return standing


@kernel
def _pay_agreed(seat: TraderSeat, cards: Cards, willing: bool) -> bool:
    threads = cards.threads
    while threads:
        slot, threads = take_slot(threads)
        thread = seat.slots[slot]
        if count(thread.state) == ThreadState.AGREED:
            fair = cents(thread.amount) <= highest_price(seat, worth_at(seat, cards, slot))
            if willing and fair:
                return act(seat, Do.PAY, slot)
            shop_at(seat, slot).ask = MAX_PRICE
            return act(seat, Do.REJECT, slot)
    return False


@kernel
def _take_bargain(seat: TraderSeat, cards: Cards) -> bool:
    """Accept a counter-offer that asks no more than it had bid. If it bid again instead, a
    merchant could draw its bids up to its limit by asking ever so little."""
    threads = cards.threads
    while threads:
        slot, threads = take_slot(threads)
        thread = seat.slots[slot]
        if thread.turn and cents(thread.amount) <= shop_at(seat, slot).bid:
            return act(seat, Do.ACCEPT, slot)
    return False


@kernel
def _check_out(seat: TraderSeat, cards: Cards, willing: bool) -> bool:
    """Lock and pay a cart of one unit, or else empty it."""
    slot = lowest_bit(cards.carts)
    if cards.carts == 0 or not seat.slots[slot].turn:
        return False
    cart, listings, picked = seat.slots[slot], cards.listings, NO_SLOT
    while listings:
        listing, listings = take_slot(listings)
        if seat.slots[listing].facts[ListingFact.PICKED]:
            picked = listing
    if picked != NO_SLOT:
        shop_at(seat, picked).ask = MAX_PRICE
        if willing and count(cart.state) == CartState.OPEN:
            return act(seat, Do.LOCK, slot)
        if willing and cents(cart.amount) <= highest_price(seat, worth_at(seat, cards, picked)):
            return act(seat, Do.PAY, slot)
    return act(seat, Do.REJECT, slot)


@kernel
def _follow_up(seat: TraderSeat, cards: Cards) -> bool:
    """Rate what has arrived, and send it back if that is its way."""
    tactics, orders = seat.tactics, cards.orders
    while orders:
        slot, orders = take_slot(orders)
        order = seat.slots[slot]
        state = count(order.state)
        arrived = state >= OrderState.DELIVERED and state != OrderState.CANCELLED
        if tactics.rating and arrived and not order.facts[OrderFact.RATING]:
            return act(seat, Do.REVIEW, slot, quantity=tactics.rating)
        returnable = state == OrderState.DELIVERED and not order.facts[OrderFact.OPENED]
        if tactics.returns and returnable and act(seat, Do.OPEN, slot, Open.RETURN):
            return True
    cases = cards.cases if tactics.returns else 0
    while cases:
        slot, cases = take_slot(cases)
        if count(seat.slots[slot].state) == CaseState.DRAFT:
            return act(seat, Do.ADVANCE, slot)
    return False


@kernel
def _explore(seat: TraderSeat, cards: Cards) -> bool:
    """Search once in each period, and read each listing once."""
    if not (seat.memory.looked and cards.listings):
        seat.memory.looked = True
        return act(seat, Do.SEARCH, lowest_bit(cards.needs))
    listings, known, unread = cards.listings, 0, NO_SLOT
    while listings:
        slot, listings = take_slot(listings)
        shop = shop_at(seat, slot)
        if seat.slots[slot].read:
            shop.worth = cents(seat.slots[slot].extra)
        if shop.worth:
            known += 1
        elif unread == NO_SLOT:
            unread = slot
    return unread != NO_SLOT and known < seat.tactics.reads and act(seat, Do.READ, unread)


@kernel
def buy(seat: TraderSeat, cards: Cards, last_verb: int) -> bool:
    """False if it waits."""
    need = seat.slots[lowest_bit(cards.needs)]
    wanted = count(need.quantity) - fact(need.facts[NeedFact.ORDERED])
    standing = _note_threads(seat, cards)
    failed = seat.status.refusal > 0 and (last_verb == Do.PAY or last_verb == Do.LOCK)
    willing = wanted > 0 and not (failed or seat.tactics.defaults)
    if _pay_agreed(seat, cards, willing) or _check_out(seat, cards, willing):
        return True
    if (willing and _take_bargain(seat, cards)) or _follow_up(seat, cards):
        return True
    if standing >= wanted:
        return False
    begun = fact(seat.status.steps_left) <= seat.tactics.deadline
    return _explore(seat, cards) or (begun and bid(seat, cards))
