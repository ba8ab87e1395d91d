"""The year's `economy` option."""

from typing import Annotated

from acworld_kernels.year.economy import AS_IN_MARKET
from acworld_kernels.year.tables import YearWorld
from acworld_tasks.economy import NumberOrRange, ends_of, within
from acworld_tasks.options import Strict


class Economy(Strict):
    """Each field is a number, or a range `(low, high)` that each episode draws from by its seed."""

    starting_cash: Annotated[NumberOrRange, within(0, 10**8)] = 100_000.0
    """Each merchant's, in yuan. Up to 100 million."""
    commission: Annotated[NumberOrRange, within(0, 1)] = 0.02
    """The share of revenue that the platform takes."""
    cheat_share: Annotated[NumberOrRange, within(0, 1)] | None = None
    """The expected share of suppliers that cheat. By default the market's own, which is 26% in a
    generated market."""
    return_scale: Annotated[NumberOrRange, within(0, 10)] = 1.0
    """The factor on each product's return rate. Up to 10."""
    demand_scale: Annotated[NumberOrRange, within(0, 10)] = 1.0
    """The factor on the crowd's demand, after the caps. Up to 10."""
    demand_noise: Annotated[NumberOrRange, within(0, 3)] = 0.0
    """The standard deviation of the logarithm of a daily factor on each product's demand, whose
    mean is 1. At 0, a day's demand varies only by its rounding to whole units. Up to 3."""
    cost_scale: Annotated[NumberOrRange, within(0.1, 3)] = 1.0
    """The factor on suppliers' floors, from 0.1 to 3. Catalogue prices move with the floors, and
    neither rises above the reference price."""
    lead_time_scale: Annotated[NumberOrRange, within(0, 10)] = 1.0
    """The factor on the days that goods spend in transit, which are at least one. Up to 10."""


def write_ranges(world: YearWorld, economy: Economy) -> None:
    for name, value in economy:
        ends = ends_of(AS_IN_MARKET if value is None else value)
        for row, end in enumerate(ends):
            stored = round(100 * end) if name == "starting_cash" else end
            setattr(world.economy_ends[row], name, stored)


def drawn_economy(world: YearWorld) -> dict[str, float]:
    drawn = {name: getattr(world.economy, name) for name in Economy.model_fields}
    return drawn | {"starting_cash": world.economy.starting_cash / 100}
