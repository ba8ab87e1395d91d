"""Notices ask for an actor's card to be updated. `cards.py` does so after the commit."""

from acworld_kernels.journal import Line, record
from acworld_kernels.native import kernel, lowest_bit, places_of, span
from acworld_kernels.schema import Code, Int8, Table
from acworld_kernels.tables import Side
from acworld_kernels.trade.codes import Noun, noun_of, ref_to
from acworld_kernels.trade.tables import Card, TradeWorld
from acworld_kernels.trade.views import SlotView

NO_SLOT = -1


class How(Code):
    SHOW = 1
    """Give the actor a card, or bring its card up to date."""
    GLIMPSE = 2
    """The same, but what it had read is dropped if the terms have changed since."""
    READ = 3
    """The same, in full."""
    UPDATE = 4
    """Bring the card up to date only if the actor holds it."""
    FORGET = 5
    """The row is being reused: take the card away."""
    UPDATE_PICKS = 6
    """Bring only the units in the cart up to date, so that picking tells nothing new."""
    UPDATE_MENU = 7
    """Likewise for the card's choices."""


@kernel
def notify(world: TradeWorld, actor: int, ref: int, how: int = How.SHOW) -> None:
    """Scripts hold no cards, so this does nothing for them."""
    if world.actors[actor].seat and world.setup.notices < len(world.notices):
        notice = world.notices[world.setup.notices]
        notice.actor, notice.how, notice.ref = actor, how, ref
        world.setup.notices += 1


@kernel
def notify_both(world: TradeWorld, buyer: int, seller: int, ref: int, how: int = How.SHOW) -> None:
    notify(world, buyer, ref, how)
    notify(world, seller, ref, how)


@kernel
def record_change(world: TradeWorld, noun: int, row: int, field: int, old: int, new: int) -> None:
    record(world, Line.CHANGE, noun, row, field, old, new)


@kernel
def slot_of(world: TradeWorld, actor: int, ref: int) -> int:
    """The slot in which an actor holds a thing, or `NO_SLOT`."""
    if not (ref and world.actors[actor].seat):
        return NO_SLOT
    places = places_of(span(world.held, (actor - 1) * world.setup.slots, world.setup.slots), ref)
    return lowest_bit(places) if places else NO_SLOT


@kernel
def card_at(world: TradeWorld, actor: int, slot: int) -> Card:
    return world.cards[(actor - 1) * world.setup.slots + slot]


@kernel
def view_at(world: TradeWorld, actor: int, slot: int) -> SlotView:
    return world.slot_views[(actor - 1) * world.setup.slots + slot]


@kernel
def mask_at(world: TradeWorld, actor: int, slot: int) -> Table[Int8]:
    """The part of an actor's mask that holds the slot's operations."""
    first = (actor - 1) * (len(world.masks) // len(world.outcomes)) + 1 + len(world.free_operations)
    return span(world.masks, first + slot * len(world.slot_operations), len(world.slot_operations))


@kernel
def has_read(world: TradeWorld, actor: int, ref: int) -> bool:
    slot = slot_of(world, actor, ref)
    return slot != NO_SLOT and card_at(world, actor, slot).read


@kernel
def expendable(card: Card) -> bool:
    """Whether a card may give up its slot: its subject is finished, or can be found again."""
    noun = noun_of(card.ref)
    return card.finished or (card.part == Side.NONE and noun != Noun.MESSAGE)


@kernel
def has_room(world: TradeWorld, actor: int, cards: int = 1) -> bool:
    if not world.actors[actor].seat:
        return True
    for slot in range(world.setup.slots):
        free = world.traders[actor].occupied >> slot & 1 == 0
        if free or expendable(card_at(world, actor, slot)):
            cards -= 1
            if cards <= 0:
                return True
    return False


@kernel
def describe_parties(card: Card, actor: int, buyer: int, seller: int) -> None:
    """Fill in the actor's part in a two-sided thing, and who the other side is."""
    card.part = Side.BUYER if actor == buyer else Side.MERCHANT if actor == seller else Side.NONE
    card.party = buyer if actor == seller else seller


@kernel
def listing_ref(row: int) -> int:
    return ref_to(Noun.LISTING, row)
