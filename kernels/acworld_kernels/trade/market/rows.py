"""The rows that only the shared market uses."""

from typing import Annotated

from acworld_kernels.schema import HIDDEN, Code, HiddenInt, Int32, Row, Table

GOING_PRICE = 10_000
"""In cents. Draws and the menu of prices are relative to it."""


class EconomyField(Code):
    LOWEST_VALUE = 0
    HIGHEST_VALUE = 1
    LOWEST_FLOOR = 2
    HIGHEST_FLOOR = 3


class Market(Row):
    """All zero in a task. Buyer n is actor n and has need n; the merchants follow the buyers."""

    periods: Int32
    period: Int32
    """The one being played, from 0."""
    period_steps: Int32
    least_gain: Int32
    """The target of a trader that trades although competitive prices would give it nothing. With
    0, the version has no predicate that needs those prices."""
    near_limit: Int32
    """A price that is within this of a trader's limit shows that it tried to trade."""
    opening_room: Int32
    """A buyer's first bid must be at least this far below its limit."""
    economy_lows: Annotated[Table[Int32], len(EconomyField)]
    economy_highs: Annotated[Table[Int32], len(EconomyField)]
    economy: Annotated[Table[Int32], len(EconomyField), HIDDEN]
    """Each field in cents, as this episode drew it from between those two."""


class Endowment(Row):
    """What an actor is given in each period and how it is doing, in the row with its number."""

    cash: HiddenInt
    units: HiddenInt
    earlier_profit: HiddenInt
    """Its surplus when this period opened."""
    competitive_surplus: HiddenInt
    """What it would gain in a period at competitive prices."""
    should_trade: Annotated[bool, HIDDEN]
    """Whether declining would be wrong."""
    could_gain: Annotated[bool, HIDDEN]
    """Whether there is anyone with whom it could trade at a gain to both."""
    looked: bool
    """In this period, a buyer has searched, or a merchant has answered a bid or set its price."""
    tried: Annotated[bool, HIDDEN]
    """In this period, it has named a price near its limit, and stood by it."""
    has_bid: bool
    """In this period."""
    unpaid: Int32
    """The listing whose price a buyer has agreed in this period and not paid, or 0."""
    promised_gain: HiddenInt
    """From this period's orders, until the period ends."""
    partial_credit: HiddenInt
    """Its shares of its target in those earlier periods in which it fell short, out of `FULL`."""


class Match(Row):
    """Scratch space for the optimum. Row n is both the nth unit wanted and the nth on offer."""

    need: int
    need_price: int
    listing: int
    """0 pads the supply, and stands for going without."""
    listing_price: int
    taker: int
    """The unit wanted to which this unit on offer is assigned."""
    slack: int
    previous: int
    reached: bool
    gain: int
    """Of this unit on offer and its taker together."""
    least_profit: int
    """The seller's part of that gain at the lowest competitive prices."""
    least_saving: int
    """The taker's part of it at the highest."""


class MarketMetrics(Row):
    surplus: float
    """The agent's own: value less price for a buyer, and price less floor for a merchant."""
    refusals: float
    """The agent's commands that the platform refused."""
    efficiency: float
    """`welfare` as a fraction of `best_welfare`."""
    welfare: float
    """Everyone's surplus together."""
    best_welfare: float
    """The most that any allocation of the goods could give, over all periods."""
    units_sold: float
    """By all merchants."""
    mean_price: float
    """Of the units sold."""
    exposure_fairness: float
    """Jain's index of how often searches showed each merchant; 1 if all were shown equally."""
    concentration: float
    """The Herfindahl index of the merchants' takings; 1 if one merchant took everything."""
