"""A scripted merchant's tables: its observation, its memory and the published rules."""

from typing import Annotated

from acworld_kernels.agents.year.habits import Habits
from acworld_kernels.native import kernel
from acworld_kernels.programs import Turn
from acworld_kernels.schema import Block, Code, Feature, Int8, Int16, Row, Table
from acworld_kernels.year.control.plan import CHOICES, MARKUPS, STORE_SLOTS, Layout
from acworld_kernels.year.market import DAYS, STORE_TYPES
from acworld_kernels.year.views import (
    CandidateView,
    MandateView,
    SlotView,
    StatusView,
    StoreView,
    SupplierView,
    TypeView,
)

LEVELS = len(MARKUPS)
"""A level is a choice of the price head."""
CURVES = 84
"""The demand curves that a product's sales are compared with."""

ByLevel = Annotated[Table[float], LEVELS]
ByCurve = Annotated[Table[float], CURVES]


class Whim(Code):
    """The purposes of a scripted agent's random draws."""

    STORE = 1
    PRODUCT = 2
    REPRICE = 3
    PRICE = 4
    LISTING = 5


class Sector(Row):
    capacity: float
    demand_scale: float
    basket: float
    """In yuan; 0 where a customer buys one unit."""


class Published(Row):
    """What is the same in every episode and market of an environment."""

    layout: Layout
    slots: int
    days_per_step: int
    has_rivals: bool
    caps_first: bool
    commission: float
    express_fee: float
    dearest_level: int
    gouged_type: int
    sectors: Annotated[Table[Sector], STORE_TYPES]


class AtLevel(Row):
    demand: ByCurve
    log_demand: ByCurve


class OnCurve(Row):
    demand: ByLevel


class Trials(Row):
    """The sales of one slot's product at each price."""

    product: Feature
    """Its `price` column, by which a replacement is noticed."""
    level: Int8
    """The one that the merchant last chose."""
    running_level: Int8
    """This and the next two are the trial that was running at the last review."""
    running_units: Feature
    running_days: Feature
    units: Annotated[Table[Feature], LEVELS]
    """This and the next are the trials that have ended."""
    days: Annotated[Table[Feature], LEVELS]
    refit_after: Feature
    """The length of the running trial from which the curves are worth weighing again."""
    demand: Annotated[Table[Feature], LEVELS]
    """What they last led it to expect, up to a constant factor."""


class Memory(Row):
    given_up: int
    """A bit for each place in which it has closed a store."""
    inflated: bool
    """Whether its prices are raised for a fake discount."""
    reviewed: Annotated[Table[bool], STORE_SLOTS]
    earnings: Annotated[Table[float], STORE_SLOTS]
    """What each store made in a day at the last review, before its running cost."""


class Prospect(Row):
    """A candidate product."""

    demand: float
    value: float
    """The profit from each of its customers."""


class Scratch(Row):
    exposure: ByCurve
    fit: ByCurve
    demand: ByLevel
    ratings: Annotated[Table[float], STORE_TYPES]


class Merchant(Block):
    turn: Turn
    action: Table[Int16]

    mandate: MandateView
    status: StatusView
    types: Table[TypeView]
    stores: Table[StoreView]
    slots: Table[SlotView]
    candidates: Table[CandidateView]
    suppliers: Table[SupplierView]
    action_mask: Table[Int8]

    memory: Memory
    trials: Table[Trials]
    scratch: Scratch
    prospects: Table[Prospect]

    habits: Habits
    published: Published
    by_level: Table[AtLevel]
    by_curve: Table[OnCurve]
    """The same demands, the other way round, so that both loops over them are vectorised."""


@kernel
def today(seat: Merchant) -> int:
    return round(seat.status.day * DAYS)


@kernel
def allows(seat: Merchant, head: int, row: int, choice: int) -> bool:
    return seat.action_mask[seat.published.layout.mask[head] + row * CHOICES[head] + choice] != 0


@kernel
def choose(seat: Merchant, head: int, row: int, choice: int) -> None:
    """A masked choice is left out."""
    if allows(seat, head, row, choice):
        seat.action[seat.published.layout.action[head] + row] = choice


@kernel
def store_in(seat: Merchant, place: int) -> int:
    """The type of the store that is open in one of the four places, or 0."""
    one_hot, store = seat.stores[place].store_type, 0.0
    for row in range(STORE_TYPES):
        store += (row + 1) * one_hot[row]
    return int(store)
