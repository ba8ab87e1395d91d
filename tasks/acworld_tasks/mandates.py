"""Seats' names, and the mandates that users give them."""

from collections.abc import Mapping
from typing import Any

from pydantic import ValidationInfo

from acworld_tasks.options import Strict


def seat_names(role: str, count: int) -> tuple[str, ...]:
    return tuple(f"{role}_{number}" for number in range(count))


def mandates_by_role(mandates: Any, info: ValidationInfo, kinds: Mapping[str, type[Strict]]) -> Any:
    """Validates `mandates=`, in which the seat says which kind a dict of fields is.

    The options that count each role's seats, such as `buyers`, must be declared before it.
    """
    if not isinstance(mandates, dict) or any(f"{role}s" not in info.data for role in kinds):
        return mandates
    counts = {role: count for role in kinds if (count := info.data[f"{role}s"])}
    roles = {seat: role for role, count in counts.items() for seat in seat_names(role, count)}
    checked = {}
    for agent, mandate in mandates.items():
        if agent not in roles:
            seats = " and ".join(
                f"{role}_0" + (f" to {role}_{n - 1}" if n > 1 else "") for role, n in counts.items()
            )
            raise ValueError(f"there is no seat {agent!r}, only {seats}")
        kind = kinds[roles[agent]]
        if not isinstance(mandate, dict | kind):
            raise ValueError(f"{agent} takes a {kind.__name__} or a dict of its fields")
        checked[agent] = kind.model_validate(mandate)
    return checked
