"""An engine: a world's tables, commands, actions and observations behind one entry point."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Generic, TypeVar

from acworld_kernels.chance import draw, next_seed
from acworld_kernels.journal import Line, record
from acworld_kernels.ledger import open_books
from acworld_kernels.levels import unpack_level
from acworld_kernels.native import compile_entry, kernel, prefetch_next, span, wipe
from acworld_kernels.native.entry import Entry
from acworld_kernels.platform import Submit, Verb, specialised
from acworld_kernels.programs import sources
from acworld_kernels.schema import Code
from acworld_kernels.scoring import pay, report_standing
from acworld_kernels.tables import World

W = TypeVar("W", bound=World)

_WORLD_KEY, _EVENT_KEY = 1, 2


class Op(Code):
    RESET = 0
    """Start the episode of `registers.seed`."""
    STEP = 1
    """Play the actions in the action buffers. If the episode is over, start the next instead."""
    SUBMIT = 2
    """Send `world.command`, and leave its verdict in the registers."""
    PAY = 3
    """End a step that was played through `SUBMIT`."""
    REFRESH = 4
    """Rewrite every observation and mask from the state, as after a restore."""
    MEASURE = 5
    """Write the metrics as they stand."""
    RESEED = 6
    """Resample future random events from `registers.seed`."""


@kernel
def _load_level(world: World, seed: int) -> None:
    unpack_level(world, seed)
    header = world.header
    header.seed = seed
    header.world_key = draw(seed, _WORLD_KEY, header.split)
    header.event_key = draw(seed, _EVENT_KEY, header.split)
    header.playing = len(world.outcomes)
    world.registers.entries = 0
    open_books(world)


@kernel
def _prefetch_next_world(world: World) -> None:
    prefetch_next(world.header, world.state)
    prefetch_next(span(world.actors, 0, len(world.outcomes) + 1), world.state)
    prefetch_next(world.outcomes, world.outcomes)
    prefetch_next(world.command, world.command)
    prefetch_next(world.accounts, world.state)


@dataclass(frozen=True, eq=False)
class Engine(Generic[W]):
    name: str
    block: type[W]
    verbs: tuple[Verb[W], ...]
    submit: Submit[W]
    begin: Callable[[W], None]
    """Samples the seed-dependent parts of a newly loaded initial state. It submits no command."""
    play: Callable[[W], None]
    """Turns the actions into commands and submits them, then those of scripts and the clock."""
    observe: Callable[[W, bool], None]
    """Writes observations and masks. If its flag is false, it may write only what changed."""
    measure: Callable[[W], None]
    """Writes the metrics; NaN stands for one without a denominator."""
    packages: tuple[str, ...]
    """The subpackages that hold its kernels, whose sources key its cache."""
    vocabulary: Mapping[str, type[Code]]
    """The codes behind the journal's `noun`, `purpose`, `event`, `field` and `kind` values."""
    name_target: Callable[[int, int], str] = lambda verb, ref: str(ref)
    """A command's `ref` in words."""

    @cached_property
    def operate(self) -> Callable[[W, int], None]:
        """Runs one `Op` on one world."""
        begin, play, submit = self.begin, self.play, self.submit
        observe, measure = self.observe, self.measure

        @specialised(self.block)
        def operate(world: W, op: int) -> None:
            prefetch_next(world, world)  # its directory, whose size depends on the engine
            _prefetch_next_world(world)
            starts = op == Op.RESET or (op == Op.STEP and world.header.playing == 0)
            if starts:
                seed = world.registers.seed if op == Op.RESET else next_seed(world.header.seed)
                _load_level(world, seed)
                begin(world)
            elif op == Op.STEP:
                play(world)
            elif op == Op.SUBMIT:
                command = world.command
                world.registers.verdict = submit(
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
            elif op == Op.RESEED:
                seed, header = world.registers.seed, world.header
                header.event_key = draw(seed, _EVENT_KEY, header.split, header.sequence + 1)
                record(world, Line.RESEED, seed)

            rewrite_all = starts or op == Op.REFRESH
            if rewrite_all:
                wipe(world.outcomes)
                for seat in range(len(world.outcomes)):
                    report_standing(world.actors[seat + 1], world.outcomes[seat])
            elif op == Op.STEP or op == Op.PAY:
                pay(world)
            if rewrite_all or op == Op.STEP:
                observe(world, rewrite_all)
            if op == Op.MEASURE or (op == Op.STEP and world.header.playing == 0):
                measure(world)

        return operate

    @cached_property
    def entry(self) -> Entry:
        return compile_entry(self.name, self.operate, sources(self.packages))
