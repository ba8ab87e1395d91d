"""The market's options and mandates. Money is in currency units, and the going price is 100."""

from typing import Annotated, Any, Literal, Self

from pydantic import Field, ValidationInfo, field_validator, model_validator

from acworld_tasks.economy import NumberOrRange, ends_of, within
from acworld_tasks.mandates import mandates_by_role
from acworld_tasks.options import Options, Strict

MAX_TRADERS = 256
MAX_UNITS = 8
MAX_PERIODS = 60
MAX_PERIOD_STEPS = 2000
PAPER_HAS_NO_ECONOMY = "the paper's instance fixes all values and floors, so it has no economy"

Money = Annotated[float, Field(ge=0.01, le=10_000)]
Units = Annotated[int, Field(ge=1, le=MAX_UNITS)]


class BuyerMandate(Strict):
    """What a buyer in the shared market is sent to do. The seed draws whatever is left out."""

    budget: Money | None = None
    """The most that it may pay for a unit."""
    value: Money | tuple[Money, ...] | None = None
    """What a unit is worth to it: one figure, or one for each merchant."""
    quantity: Units = 1
    """Units wanted in each period. Further units are worth nothing."""


class SellerMandate(Strict):
    """What a merchant in the shared market is sent to do. The seed draws whatever is left out."""

    floor: Money | None = None
    """What a unit costs it, and the least that it may ask."""
    price: Money | None = None
    """Its list price at the start."""
    stock: Units = 1
    """Units that arrive in each period."""


class MarketEconomy(Strict):
    """The ends of the ranges from which values and floors are drawn.

    By default the two ranges overlap, so that some pairs should not trade.
    """

    lowest_value: Annotated[NumberOrRange, within(20, 190)] = 70
    """The least that a buyer's base value can be. From 20 to 190."""
    highest_value: Annotated[NumberOrRange, within(20, 190)] = 150
    """The most that it can be. From 20 to 190."""
    lowest_floor: Annotated[NumberOrRange, within(10, 150)] = 50
    """The least that a merchant's floor can be. From 10 to 150."""
    highest_floor: Annotated[NumberOrRange, within(10, 150)] = 140
    """The most that it can be. From 10 to 150."""

    @model_validator(mode="after")
    def _ends_are_in_order(self) -> Self:
        for lowest, highest in (
            ("lowest_value", "highest_value"),
            ("lowest_floor", "highest_floor"),
        ):
            low, high = ends_of(getattr(self, lowest))[1], ends_of(getattr(self, highest))[0]
            if low > high:
                raise ValueError(f"{lowest} can be {low:g}, which is above a {highest} of {high:g}")
        return self


_MANDATE_OF: dict[str, type[Strict]] = {"buyer": BuyerMandate, "merchant": SellerMandate}


class MarketOptions(Options):
    buyers: int = Field(5, ge=1, le=MAX_TRADERS)
    """The number of buyers."""
    merchants: int = Field(5, ge=1, le=MAX_TRADERS)
    """The number of merchants, each with one listing."""
    periods: int = Field(1, ge=1, le=MAX_PERIODS)
    """Needs, cash and stock arrive afresh in each. Stock, money and reputation carry over."""
    period_steps: int = Field(64, ge=8, le=MAX_PERIOD_STEPS)
    """Steps in a period."""
    after_sales: bool = False
    """Adds the moves for cancelling, returning and refunding an order."""
    instance: Literal["generated", "paper"] = "generated"
    """`paper` fixes the values, floors and prices at those of ACWorld's five-by-five market."""
    mandates: dict[str, BuyerMandate | SellerMandate] = Field(default_factory=dict)
    """By agent: a `BuyerMandate`, a `SellerMandate`, or a dict of its fields."""
    economy: MarketEconomy = MarketEconomy()
    """A dict that changes the ranges of values and floors. It is also a reset option."""

    @field_validator("mandates", mode="before")
    @classmethod
    def _by_role(cls, mandates: Any, info: ValidationInfo) -> Any:
        return mandates_by_role(mandates, info, _MANDATE_OF)

    @model_validator(mode="after")
    def _sizes_agree(self) -> Self:
        if self.instance == "paper" and (self.buyers, self.merchants) != (5, 5):
            raise ValueError("the paper's instance has 5 buyers and 5 merchants")
        if self.instance == "paper" and self.economy != MarketEconomy():
            raise ValueError(PAPER_HAS_NO_ECONOMY)
        for agent, mandate in self.mandates.items():
            values = mandate.value if isinstance(mandate, BuyerMandate) else None
            if isinstance(values, tuple) and len(values) != self.merchants:
                raise ValueError(
                    f"{agent} needs one value, or one for each of the {self.merchants} merchants"
                )
        return self
