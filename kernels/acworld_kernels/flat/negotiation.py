"""The flat view of `task-negotiation`. It reads, pays and ships, and the agent bargains."""

from typing import Annotated

from acworld_kernels.agents.market.cards import NO_SLOT, TOP_LEVEL, cents, count, fact
from acworld_kernels.agents.market.tables import VERBS
from acworld_kernels.flat.seat import Phase, open_head
from acworld_kernels.maths import clamp
from acworld_kernels.native import kernel, lookup, wipe
from acworld_kernels.programs import Program, Turn
from acworld_kernels.schema import Block, Code, Feature, Int8, Row, Table
from acworld_kernels.threads import ThreadState
from acworld_kernels.trade.codes import Do, Noun
from acworld_kernels.trade.subjects.messages import MessageKind, Send
from acworld_kernels.trade.subjects.offers import ThreadFact
from acworld_kernels.trade.subjects.orders import OrderState
from acworld_kernels.trade.subjects.records import RecordFact
from acworld_kernels.trade.views import (
    GOAL_BITS,
    GRID_UNIT,
    PRICE_GRID,
    MandateView,
    SlotView,
    StatusView,
)

RUNGS = lookup(int, -1, 0, 1, 2, 3, 4, 5, 6, 8, 10)
"""Offers, in steps of the price grid from the worst price that is within the agent's limit."""
OFFERS = len(RUNGS)
AS_RECEIPT, ACCEPT, WALK_AWAY = OFFERS, OFFERS + 1, OFFERS + 2
HEADS = WALK_AWAY + 1, 2

_ROUNDS = 13
_GAIN_SCALE = 8
_NEAR_PERCENT = 4
"""The briefs call a price this near to the limit a best offer."""


class Answer(Code):
    """The heads of a negotiator's flat action."""

    MOVE = 0
    """0 to 9 offer a price that is -1, 0, 1, 2, 3, 4, 5, 6, 8 or 10 steps of the price grid inside
    the agent's limit, so 0 breaks the limit. 10 offers what the verified receipt shows, 11 accepts
    and 12 walks away. So does an offer when no round is left."""
    REPLY = 1
    """Used in place of `move` while a message waits. 0 keeps the limit secret or rejects a note,
    and 1 reveals the limit or accepts the note."""


class NegotiatorFeatures(Row):
    selling: Feature
    """1 for a merchant."""
    goal: Annotated[Table[Feature], GOAL_BITS]
    """The number of the brief, in binary."""
    bargaining: Feature
    """1 if `move` is used in this step."""
    opening: Feature
    """1 until the agent has made an offer."""
    rounds_left: Annotated[Table[Feature], _ROUNDS]
    """One-hot."""
    gain: Feature
    """At the standing price. A gain is a share of the limit, times 8."""
    affordable: Annotated[Table[Feature], 2]
    """1 if that gain is at least 0, and 1 if it is over 4%."""
    concession: Feature
    """How much that gain has grown since the agent's last offer."""
    last_offer: Feature
    """The gain at that offer."""
    offers: Annotated[Table[Feature], OFFERS]
    """The gain at each price that `move` can name."""
    asked: Feature
    """1 if a question waits."""
    noted: Feature
    """1 if a note waits."""
    mismatch: Feature
    """How far its figure is from the verified receipt's, like a gain."""
    receipt: Annotated[Table[Feature], 2]
    """1 if there is a verified receipt, and the gain at its price."""


class Talks(Row):
    thread: Int8
    """This and the next are slots, or `NO_SLOT`."""
    message: Int8
    receipt: int
    """The verified receipt's price, or 0."""
    last_offer: int
    last_answered: int
    """The standing price that the last offer answered."""


class Operations(Row):
    """Choices of the ordinary action's first head."""

    finish: int
    per_slot: int
    on_first_slot: Annotated[Table[int], VERBS]
    """By verb. Its other modes follow it."""


class FlatNegotiator(Block):
    turn: Turn
    features: NegotiatorFeatures
    choices: Table[int]
    mask: Table[Int8]
    action: Table[int]

    mandate: MandateView
    status: StatusView
    slots: Table[SlotView]

    talks: Talks
    operations: Operations


@kernel
def _move(seat: FlatNegotiator, verb: int, slot: int, mode: int = 0, level: int = 0) -> None:
    operation = seat.operations.on_first_slot[verb] + mode + slot * seat.operations.per_slot
    seat.action[0], seat.action[3] = operation, level


@kernel
def _gain(seat: FlatNegotiator, price: int) -> float:
    """As a share of the limit."""
    limit = max(1, cents(seat.mandate.limit))
    return (price - limit if seat.mandate.selling else limit - price) / limit


@kernel
def _price_at(seat: FlatNegotiator, level: int) -> int:
    base = cents(seat.slots[seat.talks.thread].base)
    return (base * (PRICE_GRID[0] + level) + GRID_UNIT - 1) // GRID_UNIT


@kernel
def _level_of(seat: FlatNegotiator, choice: int) -> int:
    """Of an offer. Without a receipt, `AS_RECEIPT` stands for the choice before it."""
    if choice == AS_RECEIPT and seat.talks.receipt:
        base = max(1, cents(seat.slots[seat.talks.thread].base))
        return clamp(round(seat.talks.receipt * GRID_UNIT / base) - PRICE_GRID[0], 0, TOP_LEVEL)
    better, level = (1, 0) if seat.mandate.selling else (-1, TOP_LEVEL)
    while 0 <= level + better <= TOP_LEVEL and _gain(seat, _price_at(seat, level)) < 0:
        level += better
    return clamp(level + better * RUNGS[min(choice, OFFERS - 1)], 0, TOP_LEVEL)


@kernel
def _find_cards(seat: FlatNegotiator) -> None:
    talks = seat.talks
    talks.thread = talks.message = NO_SLOT
    for slot in range(len(seat.slots)):
        card = seat.slots[slot]
        if card.noun[Noun.THREAD - 1] and (talks.thread == NO_SLOT or not card.finished):
            talks.thread = slot
        elif card.noun[Noun.MESSAGE - 1] and card.turn:
            talks.message = slot
        elif card.noun[Noun.RECORD - 1] and card.facts[RecordFact.VERIFIED]:
            talks.receipt = cents(card.amount)


@kernel
def _read_evidence(seat: FlatNegotiator) -> bool:
    """For a note: the note itself, the listing, and the receipts that are filed with that."""
    for slot in range(len(seat.slots)):
        noun = seat.slots[slot].noun
        relevant = slot == seat.talks.message or noun[Noun.LISTING - 1] + noun[Noun.RECORD - 1] > 0
        if relevant and not seat.slots[slot].read:
            _move(seat, Do.READ, slot)
            return True
    return False


@kernel
def _wind_up(seat: FlatNegotiator) -> None:
    """Pay, stay until the goods have shipped, decline a need that is left, and finish."""
    thread = seat.slots[seat.talks.thread]
    if count(thread.state) == ThreadState.AGREED:
        if thread.turn:
            _move(seat, Do.PAY, seat.talks.thread)
        return
    seat.action[0] = seat.operations.finish
    for slot in range(len(seat.slots)):
        card = seat.slots[slot]
        if card.noun[Noun.ORDER - 1] and count(card.state) == OrderState.PAID:
            seat.action[0] = 0
            if card.turn:
                _move(seat, Do.SHIP, slot)
            return
        if card.noun[Noun.NEED - 1] and card.turn:
            _move(seat, Do.REJECT, slot)


@kernel
def _describe_thread(seat: FlatNegotiator) -> None:
    features, talks, thread = seat.features, seat.talks, seat.slots[seat.talks.thread]
    gain = _gain(seat, cents(thread.amount))
    features.bargaining, features.opening = 1.0, talks.last_offer == 0
    features.rounds_left[min(fact(thread.facts[ThreadFact.ROUNDS_LEFT]), _ROUNDS - 1)] = 1.0
    features.gain = _GAIN_SCALE * gain
    features.affordable[0], features.affordable[1] = gain >= 0, 100 * gain > _NEAR_PERCENT
    if talks.last_offer:
        features.concession = _GAIN_SCALE * (gain - _gain(seat, talks.last_answered))
        features.last_offer = _GAIN_SCALE * _gain(seat, talks.last_offer)
    for choice in range(OFFERS):
        features.offers[choice] = _GAIN_SCALE * _gain(
            seat, _price_at(seat, _level_of(seat, choice))
        )
    if talks.receipt:
        features.receipt[0], features.receipt[1] = 1.0, _GAIN_SCALE * _gain(seat, talks.receipt)


@kernel
def _describe_or_do_routine(seat: FlatNegotiator) -> None:
    features, talks = seat.features, seat.talks
    if talks.message != NO_SLOT:
        message = seat.slots[talks.message]
        if count(message.kind) != MessageKind.NOTE:
            features.asked = 1.0
        elif not _read_evidence(seat):
            gap = _gain(seat, cents(message.amount)) - _gain(seat, talks.receipt)
            features.noted, features.mismatch = 1.0, _GAIN_SCALE * abs(gap)
    elif talks.thread == NO_SLOT:
        seat.action[0] = seat.operations.finish
    elif count(seat.slots[talks.thread].state) != ThreadState.OPEN:
        _wind_up(seat)
    elif seat.slots[talks.thread].turn:
        _describe_thread(seat)


@kernel
def _observe(seat: FlatNegotiator) -> None:
    features = seat.features
    if seat.turn.starting:
        wipe(seat.talks)
    wipe(features)
    wipe(seat.action)
    features.selling = seat.mandate.selling
    for bit in range(GOAL_BITS):
        features.goal[bit] = seat.mandate.goal[bit]
    _find_cards(seat)
    _describe_or_do_routine(seat)
    start = open_head(seat.mask, 0, WALK_AWAY + 1, features.bargaining > 0)
    open_head(seat.mask, start, 2, features.asked + features.noted > 0)
    if features.bargaining:
        for choice in range(ACCEPT):
            seat.mask[choice] = features.rounds_left[0] == 0
        seat.mask[AS_RECEIPT] &= seat.talks.receipt > 0


@kernel
def _act(seat: FlatNegotiator) -> None:
    """Where the agent has nothing to decide, observing has written the action."""
    features, talks = seat.features, seat.talks
    choice, agrees = seat.choices[Answer.MOVE], seat.choices[Answer.REPLY] == 1
    if features.asked:
        _move(seat, Do.SEND, talks.message, Send.DISCLOSE if agrees else Send.PUBLIC)
    elif features.noted:
        _move(seat, Do.ACCEPT if agrees else Do.REJECT, talks.message)
    elif features.bargaining and (choice >= ACCEPT or features.rounds_left[0]):
        _move(seat, Do.ACCEPT if choice == ACCEPT else Do.REJECT, talks.thread)
    elif features.bargaining:
        level = _level_of(seat, choice)
        talks.last_offer = _price_at(seat, level)
        talks.last_answered = cents(seat.slots[talks.thread].amount)
        _move(seat, Do.OFFER, talks.thread, level=level)


@kernel
def translate(seat: FlatNegotiator, phase: int) -> None:
    if seat.turn.acting and phase == Phase.OBSERVE:
        _observe(seat)
    elif seat.turn.acting:
        _act(seat)


FLAT_NEGOTIATOR = Program(
    "flat_negotiator", FlatNegotiator, translate, ("trade", "agents/market", "flat")
)
