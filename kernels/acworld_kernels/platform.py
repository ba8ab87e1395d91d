"""The one path by which anything changes: command, check, commit, journal."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Generic, Protocol, TypeVar

from acworld_kernels.journal import record_command, record_verdict
from acworld_kernels.native import kernel, switch
from acworld_kernels.reasons import Reason
from acworld_kernels.schema import Code
from acworld_kernels.tables import SYSTEM, Command, Side, Stop, World

F = TypeVar("F", bound=Callable[..., Any])
W = TypeVar("W", bound=World)
W_contra = TypeVar("W_contra", bound=World, contravariant=True)

MAX_QUANTITY = 10**7
MAX_AMOUNT = 10**11
"""With `MAX_QUANTITY`, it keeps price times quantity inside 64 bits."""

BUYERS = 1 << Side.BUYER
MERCHANTS = 1 << Side.MERCHANT
TRADERS = BUYERS | MERCHANTS
WORLD = 1 << Side.NONE


@dataclass(frozen=True)
class Verb(Generic[W]):
    """A command's one declaration, from which dispatch, tools and manuals are derived."""

    code: Code
    sides: int
    """Who may send it: `BUYERS`, `MERCHANTS`, `TRADERS` or `WORLD`."""
    description: str
    check: Callable[[W, Command], int]
    """Returns a `Reason`, and writes nothing."""
    apply: Callable[[W, Command], None]
    """Runs only after the check has passed, and cannot fail."""
    arguments: Mapping[str, str] = field(default_factory=dict)
    """What each column of `Command` that it uses means."""
    modes: type[Code] | None = None


class Submit(Protocol[W_contra]):
    def __call__(
        self,
        world: W_contra,
        actor: int,
        verb: int,
        ref: int = 0,
        mode: int = 0,
        aux: int = 0,
        quantity: int = 0,
        amount: int = 0,
        key: int = 0,
    ) -> int: ...


@kernel
def _check_well_formed(world: World, command: Command, sides: int) -> int:
    if not 0 <= command.actor < len(world.actors):
        return Reason.UNKNOWN_ACTOR
    actor = world.actors[command.actor]
    if actor.side == Side.NONE and command.actor != SYSTEM:
        return Reason.UNKNOWN_ACTOR
    if sides == 0:
        return Reason.UNKNOWN_VERB
    if not sides >> actor.side & 1:
        return Reason.WRONG_SIDE
    if actor.stop != Stop.NONE or world.header.playing == 0:
        return Reason.STOPPED
    if not (0 <= command.quantity <= MAX_QUANTITY and 0 <= command.amount <= MAX_AMOUNT):
        return Reason.OUT_OF_RANGE
    return Reason.OK


def specialised(block: type[World]) -> Callable[[F], F]:
    """`kernel`, for a function whose `world` is annotated with a type variable."""

    def decorate(function: F) -> F:
        function.__annotations__["world"] = block
        return kernel(function)

    return decorate


def command_path(
    block: type[W],
    verbs: Iterable[Verb[W]],
    admit: Callable[[W, Command], int],
    review: Callable[[W, Command, int], None],
) -> Submit[W]:
    """Build an engine's `submit`, which returns the verdict.

    `admit` sees each well-formed command before its verb does; it charges time, and may refuse.
    `review` sees it afterwards with its verdict, refused or not, and updates the predicates.
    Only action decoders and scripts submit, never a verb, so replaying commands rebuilds the world.
    """
    declared = {int(verb.code): verb for verb in verbs}
    sides = tuple(declared[c].sides if c in declared else 0 for c in range(max(declared) + 1))
    codes = len(sides)
    any_verb = next(iter(declared.values()))  # never called: unknown codes are refused first
    check = switch({code: verb.check for code, verb in declared.items()}, any_verb.check)
    apply = switch({code: verb.apply for code, verb in declared.items()}, any_verb.apply)

    @specialised(block)
    def submit(
        world: W,
        actor: int,
        verb: int,
        ref: int = 0,
        mode: int = 0,
        aux: int = 0,
        quantity: int = 0,
        amount: int = 0,
        key: int = 0,
    ) -> int:
        command = world.command
        command.actor, command.verb, command.ref, command.mode = actor, verb, ref, mode
        command.aux, command.quantity, command.amount, command.key = aux, quantity, amount, key
        record_command(world, command)
        reason = _check_well_formed(world, command, sides[verb] if 0 <= verb < codes else 0)
        if reason == Reason.OK:
            reason = admit(world, command)
            if reason == Reason.OK:
                reason = check(verb, world, command)
            if reason == Reason.OK:
                apply(verb, world, command)
            review(world, command, reason)
        if reason != Reason.OK and reason != Reason.UNKNOWN_ACTOR:
            world.actors[actor].refusal = reason
            world.actors[actor].refusals += 1
        record_verdict(world, reason)
        return reason

    return submit
