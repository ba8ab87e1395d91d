"""Events and promotions as the year passes."""

from acworld_kernels.chance import between, draw
from acworld_kernels.journal import Line, note
from acworld_kernels.native import kernel
from acworld_kernels.tables import SYSTEM
from acworld_kernels.year.codes import Draw, Happening
from acworld_kernels.year.market import DAYS, NEVER, STORE_TYPES
from acworld_kernels.year.tables import YearWorld

_NOTICE = 7


@kernel
def schedule_events(world: YearWorld) -> None:
    shift = world.rules.event_shift
    for index in range(1, len(world.events)):
        moved = between(draw(world.header.world_key, Draw.EVENT_SHIFT, index), -shift, shift)
        world.timings[index].first_day = world.events[index].first_day + moved
    _change_climate(world)


@kernel
def _change_climate(world: YearWorld) -> None:
    climate, today = world.climate, world.header.time
    climate.next_change = NEVER
    for store in range(1, STORE_TYPES + 1):
        climate.demand[store] = climate.delay[store] = 1.0
    for index in range(1, len(world.events)):
        event, start = world.events[index], world.timings[index].first_day
        if today < start:
            climate.next_change = min(climate.next_change, start)
        elif today < start + event.days:
            climate.next_change = min(climate.next_change, start + event.days)
            for store in range(1, STORE_TYPES + 1):
                climate.demand[store] *= event.demand[store]
                climate.delay[store] = max(climate.delay[store], event.delay[store])
            if today == start and today > 0:
                note(world, Line.EVENT, Happening.NEWS, SYSTEM, index)


@kernel
def turn_calendar(world: YearWorld) -> None:
    """Switch to the new day's events, and post the news."""
    today = world.header.time
    if today >= world.climate.next_change:
        _change_climate(world)
    if len(world.journal):
        for index in range(1, len(world.promotions)):
            if world.promotions[index].first_day == today + _NOTICE:
                note(world, Line.EVENT, Happening.PROMOTION_ANNOUNCED, SYSTEM, index)


@kernel
def next_promotion(world: YearWorld, day: int) -> int:
    return world.next_promotions[day] if day < DAYS else 0
