"""Observations and masks, from a seat's own mandate and cards. Only changed slots are rewritten."""

from acworld_kernels.native import apart, kernel, lowest_bit, span, wipe
from acworld_kernels.reasons import Reason
from acworld_kernels.schema import Int8, Table
from acworld_kernels.tables import Side, Stop
from acworld_kernels.trade.codes import ATTRIBUTES, NOUNS, noun_of
from acworld_kernels.trade.control import operation_count
from acworld_kernels.trade.notices import card_at, mask_at, slot_of, view_at
from acworld_kernels.trade.registry import move_code, permits
from acworld_kernels.trade.rows import FACTS
from acworld_kernels.trade.tables import Card, Operation, TradeWorld
from acworld_kernels.trade.views import (
    CENTS,
    CHOICES,
    COUNT,
    FACT,
    GOAL_BITS,
    GRID_UNIT,
    LEVELS,
    NOUN_COLUMNS,
    PRICE_GRID,
    WISHES,
    SlotView,
)
from acworld_kernels.trade.warming import warm_cards


@kernel
def _write_mandate(world: TradeWorld, actor: int) -> None:
    mandate, view = world.mandates[actor], world.mandate_views[actor - 1]
    view.selling = 1.0 if world.actors[actor].side == Side.MERCHANT else 0.0
    view.limit = mandate.limit * CENTS
    for bit in range(GOAL_BITS):
        view.goal[bit] = mandate.goal >> bit & 1
    for attribute in range(ATTRIBUTES):
        view.bounds[attribute] = mandate.bounds[attribute] * FACT
        view.weights[attribute] = mandate.weights[attribute] * FACT
    for wish in range(WISHES):
        view.wishes[wish] = mandate.wishes[wish] * COUNT
    for constant in range(len(view.policy)):
        view.policy[constant] = mandate.policy[constant] * FACT


@kernel
def _write_card(world: TradeWorld, actor: int, card: Card, view: SlotView) -> None:
    noun = noun_of(card.ref)
    view.noun[min(noun, NOUN_COLUMNS) - 1] = 1.0
    if noun > NOUN_COLUMNS:
        view.noun[noun - NOUN_COLUMNS - 1] = 1.0
    view.kind, view.state, view.party = card.kind * COUNT, card.state * COUNT, card.party * COUNT
    view.part = int(card.part == Side.BUYER) - int(card.part == Side.MERCHANT)
    view.turn, view.read, view.finished = card.turn, card.read, card.finished
    view.subject = (slot_of(world, actor, card.subject) + 1) * FACT
    view.other = (slot_of(world, actor, card.other) + 1) * FACT
    view.quantity, view.time = card.quantity * COUNT, card.time * FACT
    view.amount, view.base, view.extra = card.amount * CENTS, card.base * CENTS, card.extra * CENTS
    for fact in range(FACTS):
        view.facts[fact] = card.facts[fact] * FACT
    view.choice_count = card.choice_count * COUNT
    for choice in range(CHOICES):
        view.choices[choice] = card.choices[choice] * CENTS


@apart
@kernel
def _allows(operation: Operation, card: Card) -> bool:
    return permits(move_code(operation.verb, noun_of(card.ref)), card, operation.mode) == Reason.OK


@kernel
def _write_slot(world: TradeWorld, actor: int, slot: int) -> None:
    card, view = card_at(world, actor, slot), view_at(world, actor, slot)
    allowed = mask_at(world, actor, slot)
    wipe(view)
    wipe(allowed)
    if card.ref == 0:
        return
    _write_card(world, actor, card, view)
    noun = noun_of(card.ref)
    fitting = world.fitting_operations[world.actors[actor].side * NOUNS + noun]
    while fitting:
        index = lowest_bit(fitting)
        fitting &= fitting - 1
        allowed[index] = _allows(world.slot_operations[index], card)


@kernel
def _reset_observation(world: TradeWorld, actor: int, mask: Table[Int8]) -> None:
    slots, operations = world.setup.slots, operation_count(world)
    _write_mandate(world, actor)
    for level in range(LEVELS):
        world.menu_views[actor - 1].ratios[level] = PRICE_GRID[level] / GRID_UNIT
    wipe(span(world.slot_views, (actor - 1) * slots, slots))
    wipe(mask)
    mask[0] = 1
    for index in range(len(world.free_operations)):
        mask[1 + index] = world.free_operations[index].nouns[world.actors[actor].side] & 1
    for index in range(operations, len(mask)):
        mask[index] = 1
    world.redraw[actor - 1] = world.traders[actor].occupied


@kernel
def observe(world: TradeWorld, rewrite_all: bool) -> None:
    seats = len(world.outcomes)
    width = len(world.masks) // seats
    for actor in range(1, seats + 1):
        mask = span(world.masks, (actor - 1) * width, width)
        if rewrite_all:
            _reset_observation(world, actor, mask)
        elif world.traders[actor].remandated:
            _write_mandate(world, actor)
        warm_cards(world, actor)
        status = world.status_views[actor - 1]
        status.time = world.header.time * FACT
        status.steps_left = (world.setup.step_limit - world.header.time) * FACT
        status.cash = world.accounts[actor].balance * CENTS * COUNT
        status.refusal = world.traders[actor].last_refusal * FACT
        redraw = world.redraw[actor - 1]
        world.redraw[actor - 1] = 0
        while redraw:
            _write_slot(world, actor, lowest_bit(redraw))
            redraw &= redraw - 1
        if world.actors[actor].stop != Stop.NONE:
            wipe(span(mask, 1, operation_count(world) - 1))
