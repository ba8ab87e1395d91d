"""The rows that only the shared market uses."""

from acworld_kernels.schema import HiddenInt, Int32, Row

GOING_PRICE = 10_000
"""In cents. Draws and the menu of prices are relative to it."""


class Market(Row):
    """All zero in a task. Buyer n is actor n and has need n; the merchants follow the buyers."""

    periods: Int32
    period: Int32
    """The one being played, from 0."""
    period_steps: Int32


class Endowment(Row):
    """What an actor is given in each period, in the row with the actor's number."""

    cash: HiddenInt
    units: HiddenInt
    earlier_profit: HiddenInt
    """Its surplus when this period opened."""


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
