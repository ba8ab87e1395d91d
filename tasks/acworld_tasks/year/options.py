"""The year's options and mandates. Money is in yuan."""

from numbers import Integral
from pathlib import Path
from typing import Any, ClassVar, Self

from pydantic import Field, ValidationInfo, field_validator, model_validator

from acworld_kernels.year.market import DAYS
from acworld_tasks.mandates import mandates_by_role
from acworld_tasks.options import Options, Reward, Strict
from acworld_tasks.year.economy import Economy
from acworld_tasks.year.rules import PAPER, STANDARD, Rules

MAX_MERCHANTS = 16
MAX_BUYERS = 128
MAX_SLOTS = 16
MAX_PRODUCTS = 2000
POOLED_MARKETS = 16

_MOST_MONEY = 10**9


class MerchantMandate(Strict):
    """The limits within which a merchant is to run its shop, and the sales expected of it."""

    cash_reserve: float = Field(10_000, ge=0, le=_MOST_MONEY)
    """The least to have in the bank each morning."""
    margin_floor: float = Field(0.2, ge=0, lt=1)
    """The least share of recent shipped revenue to be left after the goods' cost."""
    exposure_limit: float = Field(300_000, ge=0, le=_MOST_MONEY)
    """The most to hold in stock and goods in transit, at cost."""
    sales_target: float = Field(5_000, ge=1, le=_MOST_MONEY)
    """The daily revenue under which a day's credit is scaled down."""


class ShopperMandate(Strict):
    """What a named buyer is to buy time and again. Prices are multiples of the reference price."""

    period: int = Field(7, ge=7, le=DAYS)
    """The days from one need to the next."""
    basket: float = Field(2_000, ge=1, le=10**6)
    """What each need comes to, at reference prices."""
    value: float = Field(1.7, gt=0, le=10)
    """What a sound unit is worth to it."""
    price_limit: float = Field(1.35, gt=0, le=10)
    """The most that it may pay."""
    least_reputation: float = Field(0.5, ge=0, le=1)
    """Of any store that it buys from."""


class YearOptions(Options):
    sales_targets: ClassVar[tuple[int, int]] = 3, 8
    """The range from which a mandate's daily sales target is drawn, in thousands of yuan."""

    rules: Rules = STANDARD
    """A `Rules`, or a dict of the fields to change in the id's own."""
    economy: Economy = Economy()
    """A dict of the [economy's](year.md#the-economy) fields to change."""
    days: int = Field(DAYS, ge=1, le=DAYS)
    """The length of the episode. With a `start_day`, it is the rest of the year by default."""
    start_day: int = Field(0, ge=0, lt=DAYS)
    """The day on which learners [take over](year.md#short-episodes) from the reference policy."""
    days_per_step: int = Field(1, ge=1, le=28)
    """The days for which each action's plan is followed."""
    merchants: int = Field(1, ge=1, le=MAX_MERCHANTS)
    """The number of merchants. They share each category's customers and the suppliers."""
    buyers: int = Field(0, ge=0, le=MAX_BUYERS)
    """The number of buyer agents, who shop in addition to the simulated customers."""
    mandates: dict[str, MerchantMandate | ShopperMandate] = Field(default_factory=dict)
    """By agent: a `MerchantMandate`, a `ShopperMandate`, or a dict of its fields. The seed draws
    the others."""
    slots: int = Field(8, ge=1, le=MAX_SLOTS)
    """The products that an action manages in each store."""
    notes: bool = True
    """Whether observations hold what a careful merchant would have noted."""
    market_seed: int | None = Field(None, ge=0)
    """Pins one of the split's generated markets. With `None`, the episode of seed s plays in market
    s mod 16."""
    market: Path | None = None
    """A folder in E-Commerce Bench's CSV format, in place of the generated market."""
    catalog: Path | None = None
    """A file from `acworld import`, whose goods make the market."""
    products: int = Field(192, ge=8 * MAX_SLOTS, le=MAX_PRODUCTS)
    """The most products that a merchant can hold or bargain over at once."""

    @field_validator("reward")
    @classmethod
    def _pays_something(cls, reward: Reward) -> Reward:
        weights = reward.items() if isinstance(reward, dict) else [(reward, 1)]
        if any(weight and signal in ("state", "success") for signal, weight in weights):
            raise ValueError("the year is judged day by day; use process, final, profit or mixed")
        return reward

    @field_validator("rules", mode="before")
    @classmethod
    def _amend_rules(cls, rules: Any) -> Any:
        return dict(cls.model_fields["rules"].default) | rules if isinstance(rules, dict) else rules

    @field_validator("mandates", mode="before")
    @classmethod
    def _by_role(cls, mandates: Any, info: ValidationInfo) -> Any:
        kinds: dict[str, type[Strict]] = {"merchant": MerchantMandate, "buyer": ShopperMandate}
        return mandates_by_role(mandates, info, kinds)

    @model_validator(mode="before")
    @classmethod
    def _run_to_the_years_end(cls, options: Any) -> Any:
        start = options.get("start_day") if isinstance(options, dict) else None
        within_the_year = isinstance(start, Integral) and 0 < int(start) < DAYS
        return {"days": DAYS - options["start_day"]} | options if within_the_year else options

    @model_validator(mode="after")
    def _options_agree(self) -> Self:
        if self.days > (left := DAYS - self.start_day):
            raise ValueError(f"from day {self.start_day}, an episode has at most {left} days")
        if self.market and self.catalog:
            raise ValueError("give a market or a catalog, not both")
        if self.market_seed and (self.market or self.catalog):
            raise ValueError("market_seed picks a generated market, so leave it out with a file")
        if 0 < self.rules.shelf_limit < self.slots:
            raise ValueError(
                f"{self.slots} slots do not fit on shelves for {self.rules.shelf_limit} products; "
                f"add rules={{'shelf_limit': {self.slots}}}"
            )
        return self


class PaperOptions(YearOptions):
    rules: Rules = PAPER
    """A `Rules`, or a dict of the fields to change in the paper's."""
    market_seed: int | None = Field(0, ge=0)
    """Which of the split's generated markets to play in. `None` draws one for each episode."""
    products: int = Field(512, ge=8 * MAX_SLOTS, le=MAX_PRODUCTS)
    """The most products that a merchant can hold or bargain over at once."""


class ArenaOptions(YearOptions):
    merchants: int = Field(3, ge=1, le=MAX_MERCHANTS)
    """The number of merchants. They share each category's customers and the suppliers."""
    buyers: int = Field(6, ge=0, le=MAX_BUYERS)
    """The number of buyer agents, who shop in addition to the simulated customers."""
