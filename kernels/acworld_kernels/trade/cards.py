"""Writing each seat's cards (what it knows of each thing), and choosing their slots."""

from acworld_kernels.chance import between, draw
from acworld_kernels.maths import count_bits
from acworld_kernels.native import copy, kernel, lowest_bit, prefetch, wipe
from acworld_kernels.trade.catalog.cards import annotate
from acworld_kernels.trade.codes import Draw, noun_of, row_of
from acworld_kernels.trade.notices import (
    NO_SLOT,
    How,
    card_at,
    expendable,
    has_read,
    mask_at,
    slot_of,
    view_at,
)
from acworld_kernels.trade.registry import describe_row
from acworld_kernels.trade.subjects.listings import ListingFact, picked
from acworld_kernels.trade.tables import Card, TradeWorld
from acworld_kernels.trade.views import CHOICES


@kernel
def describe(world: TradeWorld, actor: int, ref: int, read: bool, card: Card) -> bool:
    """Fill a card with what an actor can see of `ref`. False if it is absent or hidden from it."""
    wipe(card)
    if not 0 < row_of(ref) < world.setup.rows[noun_of(ref)]:
        return False
    card.ref, card.read = ref, read
    known = describe_row(noun_of(ref), world, actor, row_of(ref), card)
    if known and len(world.articles):
        annotate(world, card)
    return known


@kernel
def _write_menu(world: TradeWorld, actor: int, card: Card) -> None:
    wipe(card.choices)
    card.choice_count = 0
    for index in range(1, len(world.choices)):
        choice = world.choices[index]
        if choice.target == 0 or card.choice_count == CHOICES:
            break
        if choice.target != card.ref or not (
            choice.source == 0 or has_read(world, actor, choice.source)
        ):
            continue
        known = False
        for earlier in range(card.choice_count):
            known |= card.choices[earlier] == choice.amount
        if not known:
            card.choices[card.choice_count] = choice.amount
            card.choice_count += 1


@kernel
def _mark_stale(world: TradeWorld, actor: int, slot: int) -> None:
    """The slot's observation and mask will be rewritten when the step ends."""
    world.redraw[actor - 1] |= 1 << slot
    prefetch(view_at(world, actor, slot))
    prefetch(mask_at(world, actor, slot))


@kernel
def _mark_links_stale(world: TradeWorld, actor: int, ref: int) -> None:
    """Observations name linked things by slot, so cards that point at this one change too."""
    occupied = world.traders[actor].occupied
    while occupied:
        slot = lowest_bit(occupied)
        occupied &= occupied - 1
        card = card_at(world, actor, slot)
        if card.subject == ref or card.other == ref:
            _mark_stale(world, actor, slot)


@kernel
def _forget(world: TradeWorld, actor: int, slot: int) -> None:
    card = card_at(world, actor, slot)
    world.traders[actor].occupied &= ~(1 << slot)
    world.held[(actor - 1) * world.setup.slots + slot] = 0
    _mark_stale(world, actor, slot)
    _mark_links_stale(world, actor, card.ref)
    wipe(card)


@kernel
def _evict(world: TradeWorld, actor: int) -> int:
    """Free the slot of the oldest finished card, or else of the oldest expendable one."""
    chosen, rank = NO_SLOT, 0
    for slot in range(world.setup.slots):
        card = card_at(world, actor, slot)
        if expendable(card):
            age = world.header.sequence + 1 - card.shown + (1 << 32 if card.finished else 0)
            if age > rank:
                chosen, rank = slot, age
    if chosen != NO_SLOT:
        _forget(world, actor, chosen)
    return chosen


@kernel
def _claim_slot(world: TradeWorld, actor: int, ref: int) -> int:
    """A free slot drawn at random, so that position tells nothing."""
    free = ~world.traders[actor].occupied & ((1 << world.setup.slots) - 1)
    if free:
        bits = draw(world.header.world_key, Draw.SLOT, actor, free)
        for _ in range(between(bits, 0, count_bits(free) - 1)):
            free &= free - 1
    slot = lowest_bit(free) if free else _evict(world, actor)
    if slot != NO_SLOT:
        _mark_links_stale(world, actor, ref)
        world.traders[actor].occupied |= 1 << slot
        world.held[(actor - 1) * world.setup.slots + slot] = ref
    return slot


@kernel
def _write_card(world: TradeWorld, actor: int, ref: int, how: int, slot: int) -> None:
    """`slot` is where the actor already holds it, if anywhere."""
    fresh = world.glance
    was_read = slot != NO_SLOT and card_at(world, actor, slot).read
    if not describe(world, actor, ref, was_read or how == How.READ, fresh):
        return
    if how == How.GLIMPSE and was_read and fresh.version != card_at(world, actor, slot).version:
        describe(world, actor, ref, False, fresh)
    if slot == NO_SLOT:
        slot = _claim_slot(world, actor, ref)
    if slot != NO_SLOT:
        card = card_at(world, actor, slot)
        copy(card, fresh)
        card.shown = world.header.sequence
        _write_menu(world, actor, card)
        _mark_stale(world, actor, slot)


@kernel
def deliver_notices(world: TradeWorld) -> None:
    for index in range(world.setup.notices):
        notice = world.notices[index]
        actor, ref, how = notice.actor, notice.ref, notice.how
        wipe(notice)
        slot = slot_of(world, actor, ref)
        if how <= How.READ or (how == How.UPDATE and slot != NO_SLOT):
            _write_card(world, actor, ref, how, slot)
        elif slot != NO_SLOT:
            card = card_at(world, actor, slot)
            _mark_stale(world, actor, slot)
            if how == How.FORGET:
                _forget(world, actor, slot)
            elif how == How.UPDATE_PICKS:
                card.facts[ListingFact.PICKED] = picked(world, actor, row_of(ref))
            else:
                _write_menu(world, actor, card)
    world.setup.notices = 0
