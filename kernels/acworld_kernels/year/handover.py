"""Episodes with a `start_day`: what came before it counts for nothing."""

from acworld_kernels.native import kernel, wipe
from acworld_kernels.year.buyers.needs import shopper_of
from acworld_kernels.year.metrics import tally_total
from acworld_kernels.year.tables import YearWorld, contact_of, is_merchant, money


@kernel
def _clear_records(world: YearWorld, actor: int) -> None:
    world.clocks[actor].calls = 0
    wipe(world.tallies[actor])
    if is_merchant(world, actor):
        tally_total(world.tallies[actor], money(world, actor))
        conduct = world.conducts[actor]
        conduct.spent = conduct.inspected = conduct.bargained = conduct.wary = 0.0
        for supplier in range(1, len(world.suppliers)):
            contact_of(world, actor, supplier).last_deal = 0
    else:
        shopper = shopper_of(world, actor)
        shopper.bids = shopper.spent = shopper.refunded = 0


@kernel
def discount_lead_in(world: YearWorld) -> None:
    """After each night up to the start. Nobody goes bankrupt, so every seat is there to take."""
    for actor in range(1, len(world.actors)):
        if is_merchant(world, actor):
            world.shops[actor].inherited += world.actors[actor].profit
            world.shops[actor].overdrawn = 0
        world.actors[actor].profit = 0
        if world.header.time == world.rules.start_day:
            _clear_records(world, actor)
