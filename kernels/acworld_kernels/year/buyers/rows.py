"""A named buyer's state, observation and metrics. Prices are over the reference price."""

from typing import Annotated

from acworld_kernels.schema import Code, Feature, HiddenFloat, HiddenInt, Row, Table
from acworld_kernels.year.rows import Order, Return

WINDOW = 2
"""The listings of each merchant that a buyer is shown."""


class OrderState(Code):
    NONE = 0
    WAITING = 1
    ON_ITS_WAY = 2
    ARRIVED = 3


class Shopper(Row):
    given: bool
    """Whether the user gave the mandate, which is the next five."""
    period: HiddenInt
    basket: HiddenInt
    value: HiddenFloat
    price_limit: HiddenFloat
    least_reputation: HiddenFloat

    wants: HiddenInt
    """The store type of this period's need; 0 until some store has goods."""
    filled: HiddenInt
    """How much of the basket is ordered."""
    lapses: HiddenInt
    """A bit for each predicate that this period has broken."""
    held_over: bool
    """Whether the last need waits for its order to close. The next two are that need's."""
    held_filled: HiddenInt
    held_lapses: HiddenInt
    informed_until: int
    next_bid: int
    declined: bool
    """Whether its last bid was declined."""

    state: int
    merchant: int
    good: int
    order: Order
    fills: HiddenInt
    """The part of `filled` that is this order."""
    worth: HiddenInt
    """Of the whole order, were it sound."""
    due: HiddenInt
    """The morning on which the order leaves its state."""
    faulty: HiddenInt
    cost: HiddenFloat
    """The merchant's, for a unit, when the order was shipped."""
    parcel: Return

    judged: int
    met: float
    bids: int
    spent: int
    refunded: int


class Sighting(Row):
    """A listing as a buyer was shown it."""

    merchant: int
    good: int
    price: int


class BuyerPlan(Row):
    """The settings that a buyer's actions change."""

    chosen: Sighting
    bid: int
    returning: int
    checking: bool


class BuyerMandateView(Row):
    period: Feature
    """Days from one need to the next, / 28."""
    basket: Feature
    """What each need comes to at reference prices, / ¥10,000."""
    value: Feature
    """What a sound unit is worth."""
    price_limit: Feature
    """The most to pay."""
    least_reputation: Feature
    """Of any store to buy from."""


class BuyerStatusView(Row):
    day: Feature
    """/ 365."""
    days_to_order: Feature
    """Left for this need, / 28; 0 if an order would no longer count."""
    lacking: Feature
    """The share of the basket that is not yet ordered."""
    order: Annotated[Table[Feature], len(OrderState) - 1]
    """One-hot: waiting, on its way, arrived. All zero without an open order."""
    faulty: Feature
    """The share of the units that arrived."""
    declined: Feature
    """1 if the last bid was turned down."""
    cash: Feature
    """/ ¥100,000."""
    informed: Feature
    """1 if the sellers were checked in the last two weeks."""
    bid: Feature
    """The setting, as a share of the price."""
    returning: Feature
    """The setting: 0 for nothing, 0.5 for faulty units and 1 for all."""
    checking: Feature
    """1 if that setting is on."""


class ListingView(Row):
    """Each merchant's two cheapest for the need. The rows are zero unless a bid can be made."""

    present: Feature
    """1 if the row holds a listing."""
    markup: Feature
    """The price after any discount, at most 5."""
    fills: Feature
    """The share of what is lacking that it can supply."""
    return_rate: Feature
    """Of sound units at the reference price."""
    reputation: Feature
    """The store's; 0 unless the buyer is informed."""
    refuses_returns: Feature
    """1 if the merchant does, and the buyer is informed."""


class BuyerMetrics(Row):
    surplus: float
    """What the units that it kept were worth to it, less what it paid."""
    needs_met: float
    """The mean share of its baskets that it ordered and kept."""
    spent: float
    """On orders that were not cancelled."""
    refunded: float
    """For returns."""
    bids: float
    """Accepted or not."""
