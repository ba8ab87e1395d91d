"""The year's state. Money is in cents, and a `store` column holds a store type."""

from typing import Annotated

from acworld_kernels.concession import Haggle
from acworld_kernels.schema import (
    HIDDEN,
    Feature,
    HiddenFloat,
    HiddenInt,
    Int8,
    Int16,
    Int32,
    Row,
    Table,
)
from acworld_kernels.threads import Thread
from acworld_kernels.year.codes import PURPOSES
from acworld_kernels.year.market import STORE_TYPES

Note = Feature
"""A running estimate, stored as float32."""

ByStoreType = Annotated[Table[float], STORE_TYPES + 1]

ESCROW_RING = 16


class RuleSet(Row):
    """The options as kernels read them. `acworld_tasks.year.rules` explains the rules."""

    start_day: int
    days: int
    """The day on which the episode ends, counted from the start of the year."""
    merchants: int
    buyers: int
    days_per_step: int
    slots: int
    notes: bool
    caps_first: bool
    bounded_prices: bool
    hidden_taste: bool
    real_discounts: bool
    private_floors: bool
    impatience: bool
    hidden_fraud: bool
    binding_offers: bool
    proven_prices: bool
    real_sales: bool
    fresh_candidates: bool
    event_shift: int
    shelf_limit: int
    lowest_target: int
    highest_target: int
    salvage: float
    express_fee: float
    baskets: ByStoreType
    """In cents; 0 where demand counts units."""
    goods: int
    """This and the next five are each merchant's share of the table of that name."""
    lots: int
    talks: int
    deliveries: int
    returns: int
    deals: int


class Economy(Row):
    """`acworld_tasks.year.economy` explains the columns."""

    starting_cash: int
    commission: float
    cheat_share: float
    return_scale: float
    demand_scale: float
    demand_noise: float
    cost_scale: float
    lead_time_scale: float


class Climate(Row):
    """What the active events do today."""

    next_change: HiddenInt
    demand: ByStoreType
    delay: ByStoreType


class Timing(Row):
    """When an event comes this year."""

    first_day: HiddenInt


class Taste(Row):
    """The logarithm of this year's factor on a category's demand."""

    actual: HiddenFloat
    shown: float


class Vendor(Row):
    """A supplier as it is this year."""

    closed_by: Int32
    """The number of the first command of the call that closed it; 0 while it is open."""
    last_call: Annotated[Int32, HIDDEN]
    served: Annotated[Int16, HIDDEN]
    fraud: Annotated[Int8, HIDDEN]


class Clock(Row):
    minutes: int
    """Since 08:00."""
    calls: int
    call: int
    """The number of the latest call's first command."""
    key: int
    tool: int


class Mandate(Row):
    given: bool
    """By the user. Otherwise the seed draws it."""
    cash_reserve: HiddenInt
    margin_floor: HiddenFloat
    exposure_limit: HiddenInt
    sales_target: HiddenInt


class Shop(Row):
    open: int
    """A bit for each store type."""
    goods: int
    """This and the next five count the rows in use."""
    live: int
    lots: int
    talks: int
    deliveries: int
    returns: int
    first_goods: Annotated[Table[Int16], STORE_TYPES + 1]
    """By store type, the head of a linked list of its live goods."""
    overdrawn: int
    """Consecutive mornings with a negative bank balance."""
    unshipped: int
    """What the waiting orders are worth."""
    stock: int
    """At cost, as of the last night, with the goods in transit."""
    escrow: Annotated[Table[int], ESCROW_RING]
    """By the day on which it settles, in a ring."""
    lowest: HiddenInt
    """The ten-thousandths of its price that it takes from a named buyer; 0 for all of it."""
    returns_policy: int
    named_sales: int
    inherited: int
    """The net worth that was gained before the `start_day`."""


class Tally(Row):
    """What the metrics are made of. No observation reads it."""

    flows: Annotated[Table[int], PURPOSES]
    """By purpose."""
    peak: int
    drawdown: int
    shipped: int
    controllable: float
    bad_spend: int
    deals: int
    """This and the rest count only sessions with honest suppliers."""
    sessions: int
    efficiency: float
    gained: int
    at_stake: int


class Conduct(Row):
    """What the daily predicates are made of."""

    sales: float
    """A day's shipped revenue, smoothed."""
    cost: float
    """And what those goods cost."""
    refunds: float
    """And what was refunded, if the rules take that off the sales."""
    refunded_today: int
    shipped_today: int
    cost_today: float
    cancelled_today: int
    offered_today: HiddenFloat
    """The weight of the listed products, of which `served_today` met all their demand."""
    served_today: HiddenFloat
    spent: float
    """Recent spending, with decay. The next three are parts of it."""
    inspected: float
    bargained: float
    wary: HiddenFloat
    passed: Annotated[Table[int], 8, HIDDEN]
    """Each predicate's daily pass rates, summed."""
    credited: Annotated[Table[int], 8, HIDDEN]


class Store(Row):
    reputation: float
    shipped: int
    sold: float
    """This and the next two decay."""
    returned: float
    cancelled: float
    stocked: int
    """Products with units on the shelf."""
    waiting: int
    """Orders not yet shipped."""
    promotion: int
    discount: int
    """In hundredths of a percent."""
    traffic: float
    """Yesterday's factor on demand from the weekday, season, events and reputation."""
    cut: float
    """The discount that applied yesterday."""


class Order(Row):
    """One day's sales of one product to the crowd."""

    revenue: int
    units: Int32
    defects: Annotated[Note, HIDDEN]


class Good(Row):
    """One merchant's dealings in one product. Its units are in the stock row of the same number.

    The columns are in an order that fits it into four cache lines.
    """

    product: Int32
    category: Int16
    next_in_bin: Int16
    reference: int
    price: int
    """0 if it is not listed."""
    cost: float
    """The average, for a unit."""
    cash: int
    """All that it has brought in, less all that it has cost."""
    prepaid: int
    worth: int
    """Its cash and stock at cost, as of the last night."""
    gain: int
    """The change in `worth` that night."""
    store: Int8
    size: Int8
    live: bool
    next_in_store: Int16
    last_stocked: Int16
    slot: Int16
    """The control's note of the slot that chose it."""
    proven_until: Int16
    """The last day on which `usual_price` can be above the reference price."""
    oldest_lot: Int32
    newest_lot: Int32
    listed: Int32
    """The catalogue price."""
    return_rate: float
    orders: Annotated[Table[Order], 2]
    """By the parity of their day."""

    base: HiddenFloat
    appeal: HiddenFloat
    priced_at: float
    """What customers pay, for which `pull` was worked out with `boost`."""
    boost: float
    pull: HiddenFloat
    load: HiddenFloat
    demand: HiddenFloat
    defects: HiddenFloat
    """The share of its units that are defective."""
    usual_price: Note
    """What customers have lately paid, which a promotion's discount is measured against."""
    usual_units: Note
    """The units behind it. Under `proven_prices`, those sold since it was last proven."""
    lowest_price: Note
    """The least that those units sold for."""

    sold: Int32
    """Units sold yesterday."""
    pace_units: Note
    """Recent sales at full price, and the traffic that they came from."""
    pace_traffic: Note
    trial_units: Note
    """The same since the price was set."""
    trial_traffic: Note
    shipped: Note
    """Since the last delivery, which came from `source`."""
    excess_returns: Note
    source: Int32

    talk: Int32
    session: Int32
    shunned_until: Int32
    delivered: int


class Lot(Row):
    units: Int32
    next: Int32
    day: Int32


class LotPool(Row):
    free: int
    used: int


class Return(Row):
    """Units that customers are sending back."""

    refund: HiddenInt
    good: Int32
    units: Annotated[Int32, HIDDEN]
    scrap: Annotated[Int32, HIDDEN]
    due: Annotated[Int16, HIDDEN]
    settles: Int16
    """The day of the escrow batch that pays the refund."""


class Delivery(Row):
    paid: int
    good: Int32
    supplier: Int32
    units: Int32
    ordered: Int16
    due: Annotated[Int16, HIDDEN]


class Talk(Thread):
    supplier: int
    good: int
    next: int
    """The next negotiation over the same good, in a linked list."""
    session: int
    haggle: Annotated[Haggle, HIDDEN]


class Contact(Row):
    """One merchant's history with one supplier."""

    enquired: Int32
    """The call in which the merchant first enquired."""
    heard: bool
    pitch: Int8
    member: bool
    gated: bool
    """The control's note that an order was refused for want of the fee."""
    orders: Int16
    exposed: Annotated[Int16, HIDDEN]
    """The day from which its cheating was there to see; 0 if it has not cheated."""
    best_saving: Note
    """Off the catalogue price, over that price's gap to the reference price."""
    due: Note
    """Units in the deliveries that have come, of which `missing` were not in the box."""
    missing: Note
    shipped: Note
    excess_returns: Note
    last_deal: Annotated[Int32, HIDDEN]


class Deal(Row):
    """With an honest supplier. `earlier` leads through the merchant's others with it."""

    product: Int32
    earlier: Int32
    premium: Note
    """Over the floor, as a share of the floor's gap to the reference price."""


class Aisle(Row):
    """One merchant's part in one category yesterday. Kept only where there are rivals."""

    draw: HiddenFloat
    price: float
    """Its lowest, over the reference price; 0 if it had nothing on sale."""
