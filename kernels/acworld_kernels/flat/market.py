"""The market's flat view. The scripted trader does the routine, and the agent names the prices."""

from typing import Annotated

from acworld_kernels.agents.market.bidding import approach, limit_at, shop_at
from acworld_kernels.agents.market.cards import (
    TOP_LEVEL,
    Cards,
    cents,
    count,
    fact,
    level_at_most,
    price_at,
    sort_cards,
    take_slot,
)
from acworld_kernels.agents.market.program import trade
from acworld_kernels.agents.market.tables import TraderSeat
from acworld_kernels.flat.seat import Phase, open_head
from acworld_kernels.native import copy, kernel, lookup, lowest_bit, wipe
from acworld_kernels.programs import Program
from acworld_kernels.schema import Code, Feature, Int8, Row, Table
from acworld_kernels.trade.codes import MAX_PRICE
from acworld_kernels.trade.market.rows import GOING_PRICE
from acworld_kernels.trade.subjects.needs import NeedFact

PARTIES = 5
ANY_PRICE = 0
MARGINS = lookup(float, 0.0, -0.2, 0.02, 0.1, 0.2, 0.3, 0.4, 0.55, 0.7)
PATIENCE = lookup(int, MAX_PRICE, 32, 16, 8, 4)
"""A merchant accepts its best bid once this many steps are left."""
HEADS = len(MARGINS), PARTIES

_USUAL_MARKUP = 3_000
"""How far a first list price is above its floor, on average."""
_SPREAD = GOING_PRICE // 4
"""The unit of the observation's prices and gains."""
_BEST_RATING = 5


class Stance(Code):
    """The heads of a trader's flat action."""

    MARGIN = 0
    """0 takes the other side's price, whatever it is. 1 to 8 name a price that is -20, 2, 10, 20,
    30, 40, 55 or 70% of the way from the trader's limit to the best on the price grid."""
    TARGET = 1
    """A buyer approaches one of five listings, counted from the one that promises the most gain. A
    merchant accepts its best bid at once, or when 32, 16, 8 or 4 steps are left."""


class Party(Row):
    present: Feature
    price: Feature
    gain: Feature
    """To the trader, at that price."""
    limit: Feature
    named: Feature
    """1 if the other side has named that price in a negotiation."""


class TraderFeatures(Row):
    selling: Feature
    """1 for a merchant."""
    deciding: Feature
    """0 while the action is ignored: a buyer has routine work, or no bid to make."""
    limit: Feature
    """The budget or the floor, as (price - 100) / 25 like all prices here."""
    time: Feature
    """From -1 to 1 over the period."""
    closing: Annotated[Table[Feature], PARTIES]
    """1 for each choice of `target` with which a merchant would accept now."""
    units: Feature
    """Still wanted, or in stock."""
    own_price: Feature
    """A merchant's list price, or a buyer's standing bid."""
    waiting: Feature
    """A buyer's standing bids."""
    refused: Feature
    """1 if the last command was."""
    parties: Annotated[Table[Party], PARTIES]
    """A buyer's listings in the order of `target`, or a merchant's bids from the highest. Each has
    a price, the gain at it, the trader's limit, and whether the other side named that price."""


class Ranking(Row):
    slots: Annotated[Table[Int8], PARTIES]
    """The card of each of `parties`."""


class FlatTrader(TraderSeat):
    features: TraderFeatures
    choices: Table[int]
    mask: Table[Int8]
    ranking: Ranking


@kernel
def _scaled(price: int) -> float:
    return (price - GOING_PRICE) / _SPREAD


@kernel
def _rank(seat: FlatTrader, slot: int, price: int, limit: int, named: bool) -> None:
    """Insert a party by the gain that it promises."""
    parties, slots, rank = seat.features.parties, seat.ranking.slots, PARTIES
    gain = (price - limit if seat.mandate.selling else limit - price) / _SPREAD
    while rank and (not parties[rank - 1].present or parties[rank - 1].gain < gain):
        rank -= 1
        if rank + 1 < PARTIES:
            copy(parties[rank + 1], parties[rank])
            slots[rank + 1] = slots[rank]
    if rank < PARTIES:
        party, slots[rank] = parties[rank], slot
        party.present, party.gain, party.named = 1.0, gain, named
        party.price, party.limit = _scaled(price), _scaled(limit)


@kernel
def _observe_buyer(seat: FlatTrader, cards: Cards) -> None:
    features, threads, listings = seat.features, cards.threads, cards.listings
    need = seat.slots[lowest_bit(cards.needs)]
    features.units = count(need.quantity) - fact(need.facts[NeedFact.ORDERED])
    while threads:
        slot, threads = take_slot(threads)
        if not seat.slots[slot].turn:
            features.waiting += 1
            features.own_price = _scaled(cents(seat.slots[slot].amount))
    while listings:
        slot, listings = take_slot(listings)
        shop = shop_at(seat, slot)
        if shop.ask < MAX_PRICE and not shop.sold_out:
            price = shop.ask or cents(seat.slots[slot].amount) - _USUAL_MARKUP
            _rank(seat, slot, price, limit_at(seat, cards, slot), shop.ask > 0)
    free = seat.action[0] == 0 and features.parties[0].present > 0
    features.deciding = free and features.waiting < features.units


@kernel
def _observe_merchant(seat: FlatTrader, cards: Cards) -> None:
    features, threads, listing = (
        seat.features,
        cards.threads,
        seat.slots[lowest_bit(cards.listings)],
    )
    features.units, features.own_price = count(listing.quantity), _scaled(cents(listing.amount))
    features.deciding = features.units > 0
    while threads:
        slot, threads = take_slot(threads)
        if seat.slots[slot].turn:
            _rank(seat, slot, cents(seat.slots[slot].amount), cents(seat.mandate.limit), True)


@kernel
def _do_buyers_routine(seat: FlatTrader) -> None:
    """A scripted buyer that never bids still searches, reads, pays and rates."""
    tactics = seat.tactics
    tactics.deadline, tactics.least_margin = -1, -MAX_PRICE
    tactics.reads, tactics.rating = len(seat.slots), _BEST_RATING
    trade(seat, 0)


@kernel
def _observe(seat: FlatTrader) -> None:
    features, cards, steps_left = seat.features, sort_cards(seat), fact(seat.status.steps_left)
    wipe(features)
    features.selling, features.limit = seat.mandate.selling, _scaled(cents(seat.mandate.limit))
    features.time = 1 - 2 * steps_left / seat.layout.period_steps
    features.refused = seat.status.refusal > 0
    for choice in range(PARTIES):
        features.closing[choice] = steps_left <= PATIENCE[choice]
    if not seat.mandate.selling:
        _do_buyers_routine(seat)
        if cards.needs:
            _observe_buyer(seat, cards)
    elif cards.listings:
        _observe_merchant(seat, cards)
    start = open_head(seat.mask, 0, len(MARGINS), features.deciding > 0)
    open_head(seat.mask, start, PARTIES, features.deciding > 0)
    for rank in range(1, 1 if seat.mandate.selling else PARTIES):
        seat.mask[start + rank] &= features.parties[rank].present > 0


@kernel
def _bid(seat: FlatTrader, margin: int, rank: int) -> None:
    cards = sort_cards(seat)
    slot = seat.ranking.slots[rank if seat.features.parties[rank].present else 0]
    limit = limit_at(seat, cards, slot)
    price = limit - round(MARGINS[margin] * max(0, limit - price_at(0)))
    seat.tactics.takes_asks = margin == ANY_PRICE
    level = TOP_LEVEL if margin == ANY_PRICE else max(0, level_at_most(price))
    approach(seat, cards, slot, level, 0)


@kernel
def _sell(seat: FlatTrader, margin: int, patience: int) -> None:
    tactics, room = seat.tactics, max(0, price_at(TOP_LEVEL) - cents(seat.mandate.limit))
    wanted = -MAX_PRICE if margin == ANY_PRICE else round(MARGINS[margin] * room)
    tactics.opening_margin = tactics.least_margin = wanted
    tactics.deadline, tactics.counters, tactics.relists = patience, True, True
    trade(seat, 0)


@kernel
def translate(seat: FlatTrader, phase: int) -> None:
    if not seat.turn.acting:
        return
    margin, target = seat.choices[Stance.MARGIN], seat.choices[Stance.TARGET]
    if phase == Phase.OBSERVE:
        _observe(seat)
    elif seat.mandate.selling:
        _sell(seat, margin, PATIENCE[target])
    elif seat.features.deciding:
        _bid(seat, margin, target)


FLAT_TRADER = Program("flat_trader", FlatTrader, translate, ("trade", "agents/market", "flat"))
