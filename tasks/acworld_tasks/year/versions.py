"""The versions of the `ecom-*` ids. Never edit a released one: append a changed copy.

A version of a year is a class of options, whose defaults hold its rules.
"""

from pydantic import Field

from acworld_tasks.options import Reward
from acworld_tasks.year.options import ArenaOptions, PaperOptions, YearOptions
from acworld_tasks.year.rules import Rules

_RULES_V0 = Rules(
    binding_offers=False, proven_prices=False, real_sales=False, fresh_candidates=False
)


class YearV0(YearOptions):
    rules: Rules = _RULES_V0
    market_seed: int | None = Field(0, ge=0)


class YearV1(YearOptions):
    reward: Reward = "profit"
    """A preset, or a weight for each signal."""


class PaperV1(PaperOptions):
    # Shops sell far more under these rules, so that a tiny one would meet the usual target.
    sales_targets = 28, 42


class ArenaV0(ArenaOptions):
    rules: Rules = _RULES_V0
    market_seed: int | None = Field(0, ge=0)


VERSIONS: dict[str, tuple[str, list[type[YearOptions]]]] = {
    "ecom-365": ("Run up to four online stores for a year, from ¥100,000.", [YearV0, YearV1]),
    "ecom-365-paper": (
        "The same year under E-Commerce Bench's own rules, loopholes included.",
        [PaperOptions, PaperV1],
    ),
    "ecom-arena": (
        "The year with three rival merchants and six named buyers.",
        [ArenaV0, ArenaOptions],
    ),
}
