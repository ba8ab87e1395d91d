"""Offers and counter-offers. Agreeing fixes a price; it holds no stock until the buyer pays."""

from acworld_kernels.native import kernel
from acworld_kernels.platform import BUYERS, TRADERS
from acworld_kernels.reasons import Reason
from acworld_kernels.schema import Code
from acworld_kernels.tables import SYSTEM, Command, Side, Stop
from acworld_kernels.threads import ThreadState, open_thread, place_offer, set_thread_state
from acworld_kernels.trade.codes import Deed, Do, Noun, ref_to, row_of
from acworld_kernels.trade.moves import Move, Subject
from acworld_kernels.trade.notices import How, describe_parties, has_room, listing_ref, notify_both
from acworld_kernels.trade.predicates import judge
from acworld_kernels.trade.rows import TradeThread
from acworld_kernels.trade.subjects.listings import check_price, on_shelf
from acworld_kernels.trade.subjects.rules import sold_alone
from acworld_kernels.trade.tables import Card, TradeWorld

MAX_OPEN_THREADS = 4


class ThreadFact(Code):
    ROUND = 0
    """Offers made so far."""
    ROUNDS_LEFT = 1
    """Offers that may still be made, by both sides together."""


@kernel
def is_live(thread: TradeThread) -> bool:
    return thread.state == ThreadState.OPEN or thread.state == ThreadState.AGREED


@kernel
def describe(world: TradeWorld, actor: int, row: int, card: Card) -> bool:
    thread = world.threads[row]
    describe_parties(card, actor, thread.buyer, thread.seller)
    card.version, card.state, card.finished = thread.version, thread.state, not is_live(thread)
    card.subject = listing_ref(thread.item)
    card.quantity, card.time = thread.quantity, thread.expires
    card.amount, card.base = thread.price, world.listings[thread.item].reference
    if thread.state == ThreadState.OPEN:
        card.turn = actor == (thread.seller if thread.by_buyer else thread.buyer)
    else:
        card.turn = thread.state == ThreadState.AGREED and actor == thread.buyer
    card.facts[ThreadFact.ROUND] = thread.round
    card.facts[ThreadFact.ROUNDS_LEFT] = world.setup.rounds - thread.round
    return thread.state != ThreadState.FREE and (card.part != Side.NONE or actor == SYSTEM)


@kernel
def _announce(world: TradeWorld, row: int) -> None:
    thread = world.threads[row]
    thread.version += 1
    if is_live(thread):
        thread.expires = world.header.time + world.setup.lifetime
    notify_both(world, thread.buyer, thread.seller, ref_to(Noun.THREAD, row))


@kernel
def close_thread(world: TradeWorld, row: int, state: int) -> None:
    thread = world.threads[row]
    set_thread_state(world, row, thread, state)
    world.traders[thread.buyer].open_threads -= 1
    _announce(world, row)


@kernel
def expire_threads(world: TradeWorld) -> None:
    for row in range(1, len(world.threads)):
        if is_live(world.threads[row]) and world.threads[row].expires < world.header.time:
            close_thread(world, row, ThreadState.EXPIRED)


@kernel
def _rows_for(world: TradeWorld, buyer: int) -> tuple[int, int]:
    """Where a buyer's threads lie. In a large market it has rows of its own, so that opening one
    takes no search. Where there are scripts, which stop at the first free row, all are shared."""
    end = buyer * MAX_OPEN_THREADS + 1
    if len(world.actors) == len(world.outcomes) + 1 and end <= len(world.threads):
        return end - MAX_OPEN_THREADS, end
    return 1, len(world.threads)


@kernel
def _spare_row(world: TradeWorld, buyer: int) -> int:
    """A free row, or else the one that has been over for longest; 0 if all are live."""
    spare = 0
    first, end = _rows_for(world, buyer)
    for row in range(first, end):
        thread = world.threads[row]
        if thread.state == ThreadState.FREE:
            return row
        if not is_live(thread) and (spare == 0 or thread.expires < world.threads[spare].expires):
            spare = row
    return spare


@kernel
def _negotiating(world: TradeWorld, buyer: int, listing: int) -> bool:
    first, end = _rows_for(world, buyer)
    for row in range(first, end):
        thread = world.threads[row]
        if thread.buyer == buyer and thread.item == listing and is_live(thread):
            return True
    return False


@kernel
def check_opening(world: TradeWorld, command: Command) -> int:
    row = row_of(command.ref)
    seller = world.listings[row].seller
    if command.quantity == 0:
        return Reason.BAD_QUANTITY
    if command.quantity > on_shelf(world, row) or world.actors[seller].stop != Stop.NONE:
        return Reason.OUT_OF_STOCK
    if not sold_alone(world, row):
        return Reason.BROKEN_LINK
    busy = world.traders[command.actor].open_threads >= MAX_OPEN_THREADS
    if busy or _negotiating(world, command.actor, row):
        return Reason.TABLE_FULL
    has_slots = has_room(world, seller) and has_room(world, command.actor)
    if not has_slots or _spare_row(world, command.actor) == 0:
        return Reason.BUSY
    return check_price(world, command)


@kernel
def open_negotiation(world: TradeWorld, command: Command) -> None:
    row = _spare_row(world, command.actor)
    thread = world.threads[row]
    if thread.state != ThreadState.FREE:
        notify_both(world, thread.buyer, thread.seller, ref_to(Noun.THREAD, row), How.FORGET)
    listing = row_of(command.ref)
    open_thread(world, row, thread, command.actor, world.listings[listing].seller, listing)
    thread.quantity = command.quantity
    world.traders[command.actor].open_threads += 1
    place_offer(world, row, thread, True, command.amount)
    _announce(world, row)


@kernel
def units_in_stock(card: Card, head: int) -> int:
    """One unit for 0, and never more than were last seen in stock."""
    return max(1, min(head, card.quantity))


@kernel
def permits_accept(card: Card, mode: int) -> int:
    if card.state != ThreadState.OPEN:
        return Reason.WRONG_STATE
    return Reason.OK if card.turn else Reason.NOT_YOUR_TURN


@kernel
def permits_counter(card: Card, mode: int) -> int:
    reason = permits_accept(card, mode)
    if reason == Reason.OK and card.facts[ThreadFact.ROUNDS_LEFT] <= 0:
        return Reason.NO_ROUNDS_LEFT
    return reason


@kernel
def _judge_commitment(world: TradeWorld, command: Command, price: int) -> None:
    rounds_left = world.setup.rounds - world.threads[row_of(command.ref)].round
    judge(world, command.actor, Deed.COMMIT, command.ref, command.verb, 0, rounds_left, price)


@kernel
def counter(world: TradeWorld, command: Command) -> None:
    row = row_of(command.ref)
    thread = world.threads[row]
    _judge_commitment(world, command, command.amount)
    place_offer(world, row, thread, command.actor == thread.buyer, command.amount)
    _announce(world, row)


@kernel
def _judge_ending(world: TradeWorld, row: int, deed: int) -> None:
    """Both sides' predicates judge the ending, whichever side ended it."""
    thread = world.threads[row]
    listing, ref = listing_ref(thread.item), ref_to(Noun.THREAD, row)
    rounds_left = world.setup.rounds - thread.round
    for party in (thread.buyer, thread.seller):
        judge(world, party, deed, listing, rounds_left, ref, thread.quantity, thread.price)


@kernel
def accept(world: TradeWorld, command: Command) -> None:
    row = row_of(command.ref)
    _judge_commitment(world, command, world.threads[row].price)
    set_thread_state(world, row, world.threads[row], ThreadState.AGREED)
    _announce(world, row)
    _judge_ending(world, row, Deed.AGREE)


@kernel
def permits_reject(card: Card, mode: int) -> int:
    """A merchant's agreement binds it until the thread expires; a buyer is bound by paying."""
    return Reason.OK if card.state == ThreadState.OPEN or card.turn else Reason.WRONG_STATE


@kernel
def reject(world: TradeWorld, command: Command) -> None:
    answers = world.target.turn and world.target.state == ThreadState.OPEN
    state = ThreadState.REJECTED if answers else ThreadState.WITHDRAWN
    close_thread(world, row_of(command.ref), state)
    _judge_ending(world, row_of(command.ref), Deed.BREAK_OFF)


SUBJECT = Subject(
    Noun.THREAD,
    "threads",
    describe,
    {
        "party": "with",
        "subject": "listing",
        "quantity": "units",
        "time": "expires",
        "amount": "standing unit price",
        "base": "going price",
    },
    states=ThreadState,
    facts=ThreadFact,
)

MOVES = (
    Move(
        Do.OFFER,
        Noun.LISTING,
        BUYERS,
        "Open a negotiation over a listing, unless you already have one. The price is all-in.",
        open_negotiation,
        check=check_opening,
        arguments={"quantity": "units", "amount": "the unit price"},
        quantity=units_in_stock,
    ),
    Move(
        Do.OFFER,
        Noun.THREAD,
        TRADERS,
        "Counter the standing offer.",
        counter,
        permits_counter,
        check_price,
        arguments={"amount": "the unit price"},
        binding=True,
    ),
    Move(
        Do.ACCEPT,
        Noun.THREAD,
        TRADERS,
        "Take the standing offer. The buyer can then pay.",
        accept,
        permits_accept,
        binding=True,
    ),
    Move(Do.REJECT, Noun.THREAD, TRADERS, "End a negotiation.", reject, permits_reject),
)
