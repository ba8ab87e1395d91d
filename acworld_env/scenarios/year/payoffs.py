"""Gains, welfare and prices in the year."""

from collections.abc import Sequence

from acworld_env.scenarios.payoffs import Payoffs, Row


def gain(metrics: Row) -> float:
    """A named buyer's surplus, or a merchant's profit since any `start_day`."""
    surplus: float | None = metrics.get("surplus")
    if surplus is not None:
        return surplus
    return float((metrics["profit_per_call"] or 0) * metrics["calls"])


def _market(rows: Sequence[Row]) -> dict[str, float | None]:
    """The price of a unit depends on what is sold, so the markup over its cost is given too."""

    def total(*names: str) -> float:
        return float(sum(row.get(name) or 0 for row in rows for name in names))

    revenue, units = total("revenue"), total("units_shipped")
    cost = total("spent_goods", "spent_fraud")
    return {
        "welfare": sum(map(gain, rows)),
        "price": revenue / units if units else None,
        "markup": revenue / cost if cost else None,
    }


PAYOFFS = Payoffs("gain in ¥", gain, _market, "profit")
