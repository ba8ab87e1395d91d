"""Cues: commands written into a task, each submitted once when its moment comes."""

from acworld_kernels.native import kernel
from acworld_kernels.schema import Code
from acworld_kernels.trade.cards import describe
from acworld_kernels.trade.notices import NO_SLOT, has_read, slot_of
from acworld_kernels.trade.path import submit
from acworld_kernels.trade.tables import Cue, TradeWorld

EVALUATED = 1
"""The actor whom a task is about."""


class Trigger(Code):
    START = 1
    HELD = 2
    """The evaluated actor holds the watched thing."""
    READ = 3
    """It has read the watched thing."""
    STATE = 4
    """The watched thing is in the given state."""
    LEFT_STATE = 5
    """The watched thing is in any other state."""


@kernel
def _triggered(world: TradeWorld, cue: Cue) -> bool:
    if cue.trigger == Trigger.START:
        return True
    if cue.trigger == Trigger.HELD:
        return slot_of(world, EVALUATED, cue.watched) != NO_SLOT
    if cue.trigger == Trigger.READ:
        return has_read(world, EVALUATED, cue.watched)
    if not describe(world, 0, cue.watched, False, world.glance):
        return False
    return (world.glance.state == cue.state) == (cue.trigger == Trigger.STATE)


@kernel
def play_cues(world: TradeWorld) -> None:
    for index in range(1, len(world.cues)):
        cue = world.cues[index]
        if cue.trigger == 0:
            break
        if cue.done or not _triggered(world, cue):
            continue
        cue.trigger = Trigger.START  # once triggered, only the delay is left
        cue.delay -= 1
        if cue.delay < 0:
            cue.done = True
            submit(world, cue.actor, cue.verb, cue.ref, cue.mode, cue.aux, cue.quantity, cue.amount)
