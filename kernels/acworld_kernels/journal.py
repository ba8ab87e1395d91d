"""The journal: every command, its effects and its verdict, under one running hash."""

from acworld_kernels.chance import fold
from acworld_kernels.native import inlined, kernel, rarely, span, wipe, wrapping_product
from acworld_kernels.schema import Code
from acworld_kernels.tables import Command, Entry, World


class Line(Code):
    """The kinds of journal line. A command's effects stand between it and its verdict."""

    COMMAND = 1
    VERDICT = 2
    MONEY = 3
    STOCK = 4
    CREATE = 5
    CHANGE = 6
    READ = 7
    CREDIT = 8
    EVENT = 9
    STEP = 10
    RESEED = 11
    BALANCE = 12
    HOLDING = 13


FIELDS = {
    Line.COMMAND: ("actor", "verb", "ref", "mode", "aux", "quantity", "amount", "key"),
    Line.VERDICT: ("reason", "time", "hash"),
    Line.MONEY: ("payer", "payee", "amount", "purpose", "subject"),
    Line.STOCK: ("stock", "source", "target", "units", "subject"),
    Line.CREATE: ("noun", "row", "buyer", "seller", "subject"),
    Line.CHANGE: ("noun", "row", "field", "before", "after"),
    Line.READ: ("actor", "noun", "row", "version"),
    Line.CREDIT: ("predicate", "before", "after"),
    Line.EVENT: ("event", "actor", "subject", "quantity", "amount"),
    Line.STEP: ("step",),
    Line.RESEED: ("seed",),
    Line.BALANCE: ("account", "owner", "kind", "balance"),
    Line.HOLDING: ("stock", "owner", "item", "place", "units"),
}
"""The names of each line's values. Nouns, fields, purposes and events are an engine's own codes."""


@kernel
def _blend(a: int, b: int, c: int, d: int, e: int) -> int:
    """Combine five values so that a change in one shows. The five products run in parallel."""
    return (
        wrapping_product(a, 0x6A09E667F3BCC909)
        ^ wrapping_product(b, 0x3C6EF372FE94F82B)
        ^ wrapping_product(c, 0x510E527FADE682D1)
        ^ wrapping_product(d, 0x1F83D9ABFB41BD6B)
        ^ wrapping_product(e, 0x5BE0CD19137E2179)
    )


@kernel
def _claim_line(world: World) -> bool:
    """Reserve the next line, if any is left. It counts past the end, so Python sees an overflow."""
    world.registers.entries += 1
    return world.registers.entries <= len(world.journal)


@kernel
def _latest(world: World) -> Entry:
    return world.journal[world.registers.entries - 1]


@kernel
def note(world: World, kind: int, a: int, b: int = 0, c: int = 0, d: int = 0, e: int = 0) -> None:
    """Write a line that the hash does not cover, because the hashed lines determine it."""
    if rarely(len(world.journal) > 0) and _claim_line(world):
        entry = _latest(world)
        entry.kind = kind
        values = entry.values
        values[0], values[1], values[2], values[3], values[4] = a, b, c, d, e
        wipe(span(values, 5, 3))


@kernel
def record(world: World, kind: int, a: int, b: int = 0, c: int = 0, d: int = 0, e: int = 0) -> None:
    """Write an effect, and fold it into the running hash."""
    world.header.hash = fold(world.header.hash, kind << 56 ^ _blend(a, b, c, d, e))
    note(world, kind, a, b, c, d, e)


@inlined
@kernel
def hash_command(state: int, command: Command) -> int:
    who = _blend(command.actor, command.verb, command.ref, command.mode, command.aux)
    return fold(fold(state, who), _blend(command.quantity, command.amount, command.key, 0, 0))


@inlined
@kernel
def record_command(world: World, command: Command) -> None:
    world.header.hash = hash_command(world.header.hash, command)
    world.header.sequence += 1
    if rarely(len(world.journal) > 0) and _claim_line(world):
        entry = _latest(world)
        entry.kind = Line.COMMAND
        values = entry.values
        values[0], values[1], values[2] = command.actor, command.verb, command.ref
        values[3], values[4], values[5] = command.mode, command.aux, command.quantity
        values[6], values[7] = command.amount, command.key


@kernel
def record_verdict(world: World, reason: int) -> None:
    world.header.hash = fold(world.header.hash, reason)
    note(world, Line.VERDICT, reason, world.header.time, world.header.hash)
