"""Decoding an action's four heads (operation, second reference, quantity, level) to a command.

The operation head's choices are, in order: wait; the operations that take no slot; then, slot by
slot, those that take one. The other heads are ignored if unused, and else mapped to a valid choice.
"""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from acworld_kernels.chance import between, draw
from acworld_kernels.native import copy, kernel, span, wipe
from acworld_kernels.platform import TRADERS
from acworld_kernels.schema import Int16, Table, dtype
from acworld_kernels.tables import Command, Side, Stop
from acworld_kernels.trade.codes import NOUNS, Draw, Noun, noun_of
from acworld_kernels.trade.moves import Move
from acworld_kernels.trade.notices import NO_SLOT, card_at, slot_of
from acworld_kernels.trade.path import make_key, submit
from acworld_kernels.trade.registry import (
    SECOND,
    SECOND_OPTIONAL,
    TAKES_AMOUNT,
    TAKES_QUANTITY,
    fits_second,
    fold_quantity,
    move_code,
)
from acworld_kernels.trade.tables import Operation, TradeWorld
from acworld_kernels.trade.views import GRID_UNIT, LEVELS, PRICE_GRID, QUANTITIES
from acworld_kernels.trade.warming import warm_offers, warm_seat

HEADS = 4


def operation_tables(moves: Iterable[Move]) -> dict[str, NDArray[Any]]:
    """The shared tables of an action space that offers these moves."""
    nouns: dict[tuple[bool, int, int], list[int]] = {}
    for move in moves:
        for mode in (move.modes or [0]) if move.sides & TRADERS else []:
            by_side = nouns.setdefault((move.noun != Noun.NONE, move.verb, mode), [0] * len(Side))
            for side in Side:
                by_side[side] |= (move.sides >> side & 1) << move.noun
    free, slotted = (
        [(*key[1:], by_side) for key, by_side in sorted(nouns.items()) if key[0] == takes_slot]
        for takes_slot in (False, True)
    )
    fitting = [
        sum((by_side[side] >> noun & 1) << index for index, (*_, by_side) in enumerate(slotted))
        for side in Side
        for noun in range(NOUNS)
    ]
    return {
        "free_operations": np.array(free, dtype(Operation)),
        "slot_operations": np.array(slotted, dtype(Operation)),
        "fitting_operations": np.array(fitting, np.int64),
    }


@kernel
def operation_count(world: TradeWorld) -> int:
    return 1 + len(world.free_operations) + world.setup.slots * len(world.slot_operations)


@kernel
def _head(action: Table[Int16], head: int, size: int) -> int:
    return action[head] if 0 <= action[head] < size else 0


@kernel
def _second(world: TradeWorld, actor: int, move: int, head: int) -> int:
    """The first card of the right noun at or after the chosen slot, wrapping around."""
    if head == 0 and SECOND_OPTIONAL[move]:
        return 0
    slots = world.setup.slots
    for step in range(slots):
        ref = world.held[(actor - 1) * slots + (max(0, head - 1) + step) % slots]
        if ref and fits_second(move, ref):
            return ref
    return 0


@kernel
def _decode_action(world: TradeWorld, actor: int, command: Command) -> None:
    """Leaves the verb at 0 for a wait."""
    wipe(command)
    command.actor = actor
    action = span(world.actions, (actor - 1) * HEADS, HEADS)
    index = _head(action, 0, operation_count(world)) - 1
    if index < 0 or world.actors[actor].stop != Stop.NONE:
        return
    if index < len(world.free_operations):
        operation = world.free_operations[index]
        command.verb, command.mode = operation.verb, operation.mode
        return
    slot, index = divmod(index - len(world.free_operations), len(world.slot_operations))
    operation, card = world.slot_operations[index], card_at(world, actor, slot)
    command.verb, command.mode, command.ref = operation.verb, operation.mode, card.ref
    command.key = make_key(world.header.steps + 1, card.version)
    move = move_code(operation.verb, noun_of(card.ref))
    if SECOND[move] != Noun.NONE:
        command.aux = _second(world, actor, move, _head(action, 1, world.setup.slots + 1))
    if TAKES_QUANTITY[move]:
        command.quantity = fold_quantity(move, card, _head(action, 2, QUANTITIES))
    if TAKES_AMOUNT[move]:
        level = _head(action, 3, LEVELS)
        if card.choice_count:
            command.amount = card.choices[level % card.choice_count]
        else:
            command.amount = (card.base * PRICE_GRID[level] + GRID_UNIT - 1) // GRID_UNIT


@kernel
def _take_text_command(world: TradeWorld, actor: int, command: Command) -> None:
    """Bind a command from a text tool to the card that its actor holds, as for an action."""
    dictated = world.dictated[actor - 1]
    copy(command, dictated)
    wipe(dictated)
    command.actor = actor
    slot = slot_of(world, actor, command.ref)
    if slot != NO_SLOT:
        command.key = make_key(world.header.steps + 1, card_at(world, actor, slot).version)


@kernel
def play_seats(world: TradeWorld) -> None:
    """Decode every action against its seat's last observation, then submit in random order."""
    pending = world.pending
    warm_offers(world)
    for seat in range(len(pending)):
        place = between(
            draw(world.header.event_key, Draw.TURN_ORDER, seat, world.header.time), 0, seat
        )
        copy(pending[seat], pending[place])
        if world.dictated[seat].verb:
            _take_text_command(world, seat + 1, pending[place])
        else:
            _decode_action(world, seat + 1, pending[place])
    for place in range(len(pending)):
        command = pending[place]
        warm_seat(world, command.actor)
        verdict = 0
        if command.verb:
            verdict = submit(
                world,
                command.actor,
                command.verb,
                command.ref,
                command.mode,
                command.aux,
                command.quantity,
                command.amount,
                command.key,
            )
        world.traders[command.actor].last_refusal = verdict
