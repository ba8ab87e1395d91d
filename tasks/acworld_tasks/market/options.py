"""The market's options and mandates. Money is in currency units, and the going price is 100."""

from typing import Annotated, Any, Literal, Self

from pydantic import Field, ValidationInfo, field_validator, model_validator

from acworld_tasks.options import Options, Strict

MAX_TRADERS = 256
MAX_UNITS = 8
MAX_PERIODS = 60
MAX_PERIOD_STEPS = 2000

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


_MANDATE_OF: dict[str, type[Strict]] = {"buyer": BuyerMandate, "merchant": SellerMandate}


def seat_names(role: str, count: int) -> tuple[str, ...]:
    return tuple(f"{role}_{number}" for number in range(count))


class MarketOptions(Options):
    buyers: int = Field(5, ge=1, le=MAX_TRADERS)
    """The number of buyers."""
    merchants: int = Field(5, ge=1, le=MAX_TRADERS)
    """The number of merchants, each with one listing."""
    periods: int = Field(1, ge=1, le=MAX_PERIODS)
    """Needs, cash and stock arrive afresh in each. Stock, money and reputation carry over."""
    period_steps: int = Field(64, ge=8, le=MAX_PERIOD_STEPS)
    """Steps in a period."""
    instance: Literal["generated", "paper"] = "generated"
    """`paper` fixes the values, floors and prices at those of ACWorld's five-by-five market."""
    mandates: dict[str, BuyerMandate | SellerMandate] = Field(default_factory=dict)
    """By agent: a `BuyerMandate`, a `SellerMandate`, or a dict of its fields."""

    @field_validator("mandates", mode="before")
    @classmethod
    def _by_role(cls, mandates: Any, info: ValidationInfo) -> Any:
        """The seat says which kind a dict of fields is."""
        if not isinstance(mandates, dict) or not {"buyers", "merchants"} <= info.data.keys():
            return mandates
        counts = {role: info.data[f"{role}s"] for role in _MANDATE_OF}
        roles = {seat: role for role, count in counts.items() for seat in seat_names(role, count)}
        checked = {}
        for agent, mandate in mandates.items():
            if agent not in roles:
                seats = " and ".join(f"{role}_0 to {role}_{n - 1}" for role, n in counts.items())
                raise ValueError(f"there is no seat {agent!r}, only {seats}")
            kind = _MANDATE_OF[roles[agent]]
            if not isinstance(mandate, dict | kind):
                raise ValueError(f"{agent} takes a {kind.__name__} or a dict of its fields")
            checked[agent] = kind.model_validate(mandate)
        return checked

    @model_validator(mode="after")
    def _sizes_agree(self) -> Self:
        if self.instance == "paper" and (self.buyers, self.merchants) != (5, 5):
            raise ValueError("the paper's instance has 5 buyers and 5 merchants")
        for agent, mandate in self.mandates.items():
            values = mandate.value if isinstance(mandate, BuyerMandate) else None
            if isinstance(values, tuple) and len(values) != self.merchants:
                raise ValueError(
                    f"{agent} needs one value, or one for each of the {self.merchants} merchants"
                )
        return self
