"""What is kept for one agent outside the world. No rule reads any of it."""

from collections import Counter
from dataclasses import dataclass, field


@dataclass
class Takings:
    """One day's figures, by product. Money is in cents."""

    sold: Counter[int] = field(default_factory=Counter)
    revenue: Counter[int] = field(default_factory=Counter)
    returned: Counter[int] = field(default_factory=Counter)
    refunds: Counter[int] = field(default_factory=Counter)
    freight: Counter[int] = field(default_factory=Counter)
    """By store type."""


@dataclass
class Notebook:
    key: int = 1
    """The next call's id. A call cut off at 18:00 keeps it, so its retry takes no more time."""
    reward: float = 0.0
    """Earned, and not yet reported."""
    notifications: list[str] = field(default_factory=list)
    new_day: bool = False
    """Whether a night has passed since the notifications were last handed over."""

    memos: dict[str, str] = field(default_factory=dict)
    chats: dict[int, list[dict[str, str]]] = field(default_factory=dict)
    """By supplier."""
    stores: list[int] = field(default_factory=list)
    """The type of each store ever opened, in order."""
    shipments: dict[int, tuple[int, int]] = field(default_factory=dict)
    """By id, the product and the day of each sale in the last two days."""
    last_shipment: int = 0

    today: Takings = field(default_factory=Takings)
    yesterday: Takings = field(default_factory=Takings)
    sold: Counter[int] = field(default_factory=Counter)
    """This and the next two are by product, over the whole year."""
    returned: Counter[int] = field(default_factory=Counter)
    delivered: dict[int, Counter[int]] = field(default_factory=dict)
    """Units, by supplier."""

    def store_id(self, kind: int) -> str:
        """Of the latest store of a type."""
        return numbered_store(len(self.stores) - self.stores[::-1].index(kind))


def numbered_store(number: int) -> str:
    return f"store_{number:03}"
