"""The year's engine, assembled."""

from acworld_kernels.chance import between, draw
from acworld_kernels.engine import Engine
from acworld_kernels.native import kernel
from acworld_kernels.tables import SYSTEM
from acworld_kernels.year.calendar import schedule_events
from acworld_kernels.year.clock import day_is_over
from acworld_kernels.year.codes import AccountKind, Do, Field, Happening, Luck, Noun, Purpose
from acworld_kernels.year.control.choices import read_action
from acworld_kernels.year.control.chores import count_profits, work
from acworld_kernels.year.control.observe import observe_merchant
from acworld_kernels.year.demand import draw_tastes
from acworld_kernels.year.metrics import measure_merchant
from acworld_kernels.year.path import VERBS, submit
from acworld_kernels.year.predicates import draw_mandate
from acworld_kernels.year.suppliers import cast_suppliers
from acworld_kernels.year.tables import YearWorld, in_business


@kernel
def begin(world: YearWorld) -> None:
    schedule_events(world)
    draw_tastes(world)
    cast_suppliers(world)
    for actor in range(1, world.rules.merchants + 1):
        draw_mandate(world, actor)


@kernel
def _play_day(world: YearWorld) -> None:
    """A seat that has already ended its day, through commands of its own, is passed over."""
    merchants, today = world.rules.merchants, world.header.time
    actor = between(draw(world.header.luck, Luck.TURN_ORDER, 0, today), 1, merchants)
    playing = 0
    for _ in range(merchants):
        actor = actor + 1 if actor < merchants else 1
        if in_business(world, actor):
            playing |= 1 << actor
            if not day_is_over(world.clocks[actor]):
                work(world, actor)
                submit(world, actor, Do.END_DAY)
    submit(world, SYSTEM, Do.NIGHT)
    for actor in range(1, merchants + 1):
        if playing >> actor & 1:
            count_profits(world, actor)


@kernel
def play(world: YearWorld) -> None:
    for actor in range(1, world.rules.merchants + 1):
        read_action(world, actor)
    for _ in range(world.rules.days_per_step):
        if world.header.playing:
            _play_day(world)


@kernel
def observe(world: YearWorld, afresh: bool) -> None:
    for actor in range(1, world.rules.merchants + 1):
        observe_merchant(world, actor, afresh)


@kernel
def measure(world: YearWorld) -> None:
    for actor in range(1, world.rules.merchants + 1):
        measure_merchant(world, actor)


_TARGETS = {int(verb.code): verb.arguments.get("ref", "").removeprefix("the ") for verb in VERBS}

YEAR = Engine(
    "year",
    YearWorld,
    VERBS,
    submit,
    begin,
    play,
    observe,
    measure,
    packages=("year",),
    vocabulary={
        "noun": Noun,
        "purpose": Purpose,
        "event": Happening,
        "kind": AccountKind,
        "field": Field,
    },
    name_target=lambda verb, ref: f"{_TARGETS.get(verb, '')} {ref}".strip(),
)
