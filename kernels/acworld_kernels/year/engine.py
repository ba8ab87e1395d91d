"""The year's engine, assembled."""

from acworld_kernels.chance import between, draw
from acworld_kernels.engine import Engine
from acworld_kernels.native import kernel, wipe
from acworld_kernels.tables import SYSTEM
from acworld_kernels.year.buyers.control import follow_buyer_plan, observe_buyer, read_buyer_plan
from acworld_kernels.year.buyers.days import measure_buyer
from acworld_kernels.year.buyers.needs import draw_shopper
from acworld_kernels.year.calendar import schedule_events
from acworld_kernels.year.clock import day_is_over
from acworld_kernels.year.codes import AccountKind, Do, Draw, Field, Happening, Noun, Purpose
from acworld_kernels.year.control.choices import read_action
from acworld_kernels.year.control.daily_calls import count_profits, work
from acworld_kernels.year.control.observe import observe_merchant
from acworld_kernels.year.control.warming import warm_own_rows, warm_parcels
from acworld_kernels.year.demand import draw_tastes
from acworld_kernels.year.economy import draw_economy
from acworld_kernels.year.metrics import measure_merchant
from acworld_kernels.year.path import VERBS, submit
from acworld_kernels.year.predicates import draw_mandate
from acworld_kernels.year.suppliers import cast_suppliers
from acworld_kernels.year.tables import YearWorld, in_business, is_merchant


@kernel
def begin(world: YearWorld) -> None:
    draw_economy(world)
    schedule_events(world)
    draw_tastes(world)
    cast_suppliers(world)
    for actor in range(1, len(world.actors)):
        if is_merchant(world, actor):
            draw_mandate(world, actor)
        else:
            draw_shopper(world, actor)


@kernel
def _take_turns(world: YearWorld, first: int, count: int) -> None:
    """Play the actors in a random order, skipping those that have ended their day."""
    turns, header = world.turns, world.header
    turns[0] = first
    for turn in range(1, count):
        place = between(draw(header.event_key, Draw.TURN_ORDER, first + turn, header.time), 0, turn)
        turns[turn] = turns[place]
        turns[place] = first + turn
    for turn in range(count):
        actor = world.turns[turn]
        if in_business(world, actor) and not day_is_over(world.clocks[actor]):
            if is_merchant(world, actor):
                work(world, actor)
            else:
                follow_buyer_plan(world, actor)
            submit(world, actor, Do.END_DAY)


@kernel
def _play_day(world: YearWorld) -> None:
    """Named buyers go first, so that the shelves are still as they observed them."""
    merchants, playing = world.rules.merchants, 0
    if world.rules.buyers:
        _take_turns(world, merchants + 1, world.rules.buyers)
    _take_turns(world, 1, merchants)
    for actor in range(1, merchants + 1):
        playing |= in_business(world, actor) << actor
    submit(world, SYSTEM, Do.NIGHT)
    for actor in range(1, merchants + 1):
        if playing >> actor & 1:
            count_profits(world, actor)
            warm_parcels(world, actor)


@kernel
def play(world: YearWorld) -> None:
    for actor in range(1, len(world.actors)):
        if is_merchant(world, actor):
            warm_own_rows(world, actor)
            read_action(world, actor)
        else:
            read_buyer_plan(world, actor)
    for _ in range(world.rules.days_per_step):
        if world.header.playing:
            _play_day(world)
            if world.header.time == world.rules.start_day:
                return


@kernel
def observe(world: YearWorld, rewrite_all: bool) -> None:
    if rewrite_all:
        wipe(world.masked_choices)
        wipe(world.buyer_masked_choices)
    for actor in range(1, len(world.actors)):
        if is_merchant(world, actor):
            observe_merchant(world, actor, rewrite_all)
        else:
            observe_buyer(world, actor)


@kernel
def measure(world: YearWorld) -> None:
    for actor in range(1, len(world.actors)):
        if is_merchant(world, actor):
            measure_merchant(world, actor)
        else:
            measure_buyer(world, actor)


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
