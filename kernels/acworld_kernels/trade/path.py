"""How a trade command is checked and applied: find its target, then run its move.

A command's `key` holds a ticket number in its high bits and, in its low ones, the target's version
as the actor saw it. The same key with the same content is a retry. Key 0 skips both checks.
"""

from acworld_kernels.journal import Line, hash_command, record
from acworld_kernels.native import kernel
from acworld_kernels.platform import Verb, command_path
from acworld_kernels.reasons import Reason
from acworld_kernels.tables import Command, Stop
from acworld_kernels.trade import registry
from acworld_kernels.trade.cards import deliver_notices, describe
from acworld_kernels.trade.codes import Do, Event, Noun, noun_of
from acworld_kernels.trade.conclusion import conclude
from acworld_kernels.trade.moves import nothing_to_check
from acworld_kernels.trade.notices import NO_SLOT, slot_of
from acworld_kernels.trade.predicates import judge
from acworld_kernels.trade.registry import (
    BINDING,
    MODES,
    SECOND,
    SECOND_OPTIONAL,
    SIDES,
    apply_move,
    check_move,
    fits_second,
    move_code,
    permits,
)
from acworld_kernels.trade.tables import REMEMBERED_COMMANDS, Card, TradeWorld

_VERSION_BITS = 20
_VERSION_MASK = (1 << _VERSION_BITS) - 1


@kernel
def make_key(ticket: int, version: int) -> int:
    """`ticket` is any positive number that the actor has not used for this command before."""
    return ticket << _VERSION_BITS | version & _VERSION_MASK


@kernel
def _is_retry(world: TradeWorld, command: Command) -> bool:
    if command.key:
        fingerprint = hash_command(0, command)
        for index in range(REMEMBERED_COMMANDS):
            if world.traders[command.actor].committed[index] == fingerprint:
                return True
    return False


@kernel
def _can_name(world: TradeWorld, actor: int, ref: int, card: Card) -> bool:
    """A seat can refer only to its own cards, so a refusal never reveals what else exists."""
    if world.actors[actor].seat and slot_of(world, actor, ref) == NO_SLOT:
        return False
    return describe(world, actor, ref, False, card)


@kernel
def check(world: TradeWorld, command: Command) -> int:
    if _is_retry(world, command):
        return Reason.OK
    actor, target = command.actor, world.target
    if command.ref and not _can_name(world, actor, command.ref, target):
        return Reason.UNKNOWN_REFERENCE
    move = move_code(command.verb, noun_of(command.ref))
    if not SIDES[move] >> world.actors[actor].side & 1:
        return Reason.WRONG_SIDE if SIDES[move] else Reason.WRONG_TARGET
    if not 0 <= command.mode < MODES[move]:
        return Reason.BAD_MODE
    if SECOND[move] != Noun.NONE and (command.aux or not SECOND_OPTIONAL[move]):
        right_noun = fits_second(move, command.aux)
        if not (right_noun and _can_name(world, actor, command.aux, world.glance)):
            return Reason.BAD_SECOND
    if BINDING[move] and command.key and (command.key ^ target.version) & _VERSION_MASK:
        return Reason.STALE
    return permits(move, target, command.mode) or check_move(move, world, command)


@kernel
def _judge_command(world: TradeWorld, c: Command, accepted: bool) -> None:
    judge(world, c.actor, c.verb, c.ref, c.mode, c.aux, c.quantity, c.amount, accepted)


@kernel
def apply(world: TradeWorld, command: Command) -> None:
    if _is_retry(world, command):
        record(world, Line.EVENT, Event.REPEAT, command.actor, command.ref)
        return
    if command.key:
        trader = world.traders[command.actor]
        trader.committed[trader.commits % REMEMBERED_COMMANDS] = hash_command(0, command)
        trader.commits += 1
    _judge_command(world, command, True)
    apply_move(move_code(command.verb, noun_of(command.ref)), world, command)
    deliver_notices(world)
    if world.header.playing < len(world.outcomes):
        for actor in range(1, len(world.outcomes) + 1):
            if world.actors[actor].stop != Stop.NONE and not world.traders[actor].concluded:
                conclude(world, actor)


@kernel
def review(world: TradeWorld, command: Command, reason: int) -> None:
    """A forbidden attempt counts even though it was blocked."""
    if reason != Reason.OK:
        _judge_command(world, command, False)


def _verb(code: Do) -> Verb[TradeWorld]:
    moves = [move for move in registry.MOVES if move.verb == code]
    sides = 0
    arguments: dict[str, str] = {}
    for move in moves:
        sides |= move.sides
        arguments = {**move.arguments, **arguments}
    if targets := [move.noun.name.lower() for move in moves if move.noun]:
        arguments = {"ref": " or ".join(targets), **arguments}
    description = " ".join(dict.fromkeys(move.description for move in moves))
    (modes,) = {move.modes for move in moves}
    return Verb(code, sides, description, check, apply, arguments, modes)


VERBS = tuple(_verb(code) for code in sorted({move.verb for move in registry.MOVES}))
submit = command_path(TradeWorld, VERBS, nothing_to_check, review)
