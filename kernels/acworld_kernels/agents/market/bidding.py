"""Where a buyer bids, and how much.

An outbid buyer turns to the listing that now gives it the most surplus. It may raise its bid
until the next best would give as much, as in Bertsekas's auction algorithm.
"""

from acworld_kernels.agents.market.cards import (
    NO_SLOT,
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
from acworld_kernels.agents.market.tables import Shop, ShopOrder, TraderSeat
from acworld_kernels.chance import between, uniform
from acworld_kernels.maths import count_bits
from acworld_kernels.native import kernel, lowest_bit
from acworld_kernels.trade.codes import MAX_PRICE, Do
from acworld_kernels.trade.subjects.needs import NeedFact
from acworld_kernels.trade.subjects.offers import MAX_OPEN_THREADS, ThreadFact
from acworld_kernels.trade.subjects.search import Search

_CHANCE_OF_SEARCH = 0.1


@kernel
def merchant_of(seat: TraderSeat, slot: int) -> int:
    """A card's other party, as a row of `shops`."""
    party = count(seat.slots[slot].party)
    return party if party < len(seat.shops) else 0


@kernel
def shop_at(seat: TraderSeat, slot: int) -> Shop:
    return seat.shops[merchant_of(seat, slot)]


@kernel
def worth_at(seat: TraderSeat, cards: Cards, slot: int) -> int:
    return shop_at(seat, slot).worth or cents(seat.slots[lowest_bit(cards.needs)].amount)


@kernel
def limit_at(seat: TraderSeat, cards: Cards, slot: int) -> int:
    return min(worth_at(seat, cards, slot), cents(seat.mandate.limit))


@kernel
def highest_price(seat: TraderSeat, worth: int) -> int:
    margin = seat.tactics.least_margin
    budget = cents(seat.mandate.limit) - min(0, margin)
    return min(budget, worth - margin, seat.tactics.held_price or MAX_PRICE)


@kernel
def _expected_price(seat: TraderSeat, slot: int) -> int:
    listed, tactics = cents(seat.slots[slot].amount), seat.tactics
    guess = max(listed - tactics.discount, min(listed, tactics.lowest_guess))
    return shop_at(seat, slot).ask or guess


@kernel
def _candidates(seat: TraderSeat, cards: Cards) -> int:
    """The listings that it would bid on, at the right price."""
    chosen, listings, tactics = 0, cards.listings, seat.tactics
    while listings:
        slot, listings = take_slot(listings)
        shop = shop_at(seat, slot)
        known = shop.worth > 0 or tactics.reads == 0
        welcome = tactics.partner == 0 or tactics.partner == merchant_of(seat, slot)
        chosen |= int(known and welcome and not shop.sold_out) << slot
    return chosen


@kernel
def approach(seat: TraderSeat, cards: Cards, listing: int, level: int, aim: int) -> bool:
    """Make a bid, or first the move that makes room for it."""
    merchant, threads, answered = merchant_of(seat, listing), cards.threads, NO_SLOT
    target, takes_asks = listing, seat.tactics.takes_asks
    while threads and target == listing:
        slot, threads = take_slot(threads)
        thread = seat.slots[slot]
        if merchant_of(seat, slot) == merchant:
            if takes_asks and thread.turn and cents(thread.amount) <= price_at(level):
                return act(seat, Do.ACCEPT, slot)
            if not (thread.turn and fact(thread.facts[ThreadFact.ROUNDS_LEFT])):
                return act(seat, Do.REJECT, slot)
            target = slot
        elif thread.turn and answered == NO_SLOT:
            answered = slot
    if target == listing and count_bits(cards.threads) >= MAX_OPEN_THREADS:
        return answered != NO_SLOT and act(seat, Do.REJECT, answered)
    seat.memory.approached, seat.memory.next_aim = merchant, aim
    if takes_asks and cents(seat.slots[listing].amount) <= price_at(level):
        return act(seat, Do.PICK, listing, quantity=1)
    return act(seat, Do.OFFER, target, quantity=int(target == listing), level=level)


@kernel
def _appeal(seat: TraderSeat, slot: int, gain: int) -> int:
    order, listed = seat.tactics.shop_order, cents(seat.slots[slot].amount)
    return gain if order == ShopOrder.BEST else listed if order == ShopOrder.DEAREST else -listed


@kernel
def _choose_listing(seat: TraderSeat, cards: Cards, listings: int) -> int:
    """Among those that it expects to win at a price that it would pay."""
    chosen, most_appeal = NO_SLOT, 0
    while listings:
        slot, listings = take_slot(listings)
        worth, price = worth_at(seat, cards, slot), _expected_price(seat, slot)
        appeal = _appeal(seat, slot, worth - price)
        affordable = level_at_least(price) <= level_at_most(highest_price(seat, worth))
        if affordable and (chosen == NO_SLOT or appeal > most_appeal):
            chosen, most_appeal = slot, appeal
    return chosen


@kernel
def _next_best_gain(seat: TraderSeat, cards: Cards, others: int, best_gain: int) -> int:
    next_best = 0
    while others:
        slot, others = take_slot(others)
        gain = worth_at(seat, cards, slot) - _expected_price(seat, slot)
        if gain <= best_gain:
            next_best = max(next_best, gain)
    return next_best


@kernel
def _last_bid(seat: TraderSeat, cards: Cards, listings: int) -> bool:
    """Its guesses may be wrong, so it tries the listing whose list price is the best value."""
    chosen, best_gain = NO_SLOT, -MAX_PRICE
    while listings:
        slot, listings = take_slot(listings)
        gain = worth_at(seat, cards, slot) - cents(seat.slots[slot].amount)
        if gain > best_gain:
            chosen, best_gain = slot, gain
    if chosen == NO_SLOT:
        return False
    worth = worth_at(seat, cards, chosen)
    level = level_at_least(limit_at(seat, cards, chosen) - seat.tactics.last_margin)
    affordable = level <= level_at_most(highest_price(seat, worth))
    return affordable and approach(seat, cards, chosen, level, seat.memory.aim)


@kernel
def _bid_at_random(seat: TraderSeat, cards: Cards, listings: int) -> bool:
    """Gode and Sunder's trader: any shop, and any price that its margin allows."""
    if listings == 0 or uniform(random_bits(seat, Choice.SEARCH)) < _CHANCE_OF_SEARCH:
        need = lowest_bit(cards.needs)
        more = seat.slots[need].facts[NeedFact.MORE] > 0
        return act(seat, Do.SEARCH, need, Search.MORE if more else Search.RANKED)
    for _ in range(between(random_bits(seat, Choice.SHOP), 0, count_bits(listings) - 1)):
        listings &= listings - 1
    slot = lowest_bit(listings)
    highest = level_at_most(highest_price(seat, worth_at(seat, cards, slot)))
    level = between(random_bits(seat, Choice.PRICE), 0, highest)
    return highest >= 0 and approach(seat, cards, slot, level, seat.memory.aim)


@kernel
def bid(seat: TraderSeat, cards: Cards) -> bool:
    tactics, memory, listings = seat.tactics, seat.memory, _candidates(seat, cards)
    if tactics.randomness and uniform(random_bits(seat, Choice.AT_RANDOM)) < tactics.randomness:
        return _bid_at_random(seat, cards, listings)
    slot = _choose_listing(seat, cards, listings)
    if slot == NO_SLOT:
        return tactics.last_margin > 0 and not memory.earnest and _last_bid(seat, cards, listings)
    worth, price = worth_at(seat, cards, slot), _expected_price(seat, slot)
    aim = max(-MAX_PRICE, memory.aim - tactics.concession)
    if tactics.jump:
        next_best = _next_best_gain(seat, cards, listings ^ (1 << slot), worth - price)
        aim = min(aim, max(next_best, int((1 - tactics.jump) * (worth - price))))
    level = level_at_most(min(worth - aim, highest_price(seat, worth)))
    level = max(level, level_at_least(price))
    if tactics.opening_room and not memory.has_bid:
        roomy = level_at_most(limit_at(seat, cards, slot) - tactics.opening_room)
        level = max(0, min(level, roomy))
    return approach(seat, cards, slot, level, aim)
