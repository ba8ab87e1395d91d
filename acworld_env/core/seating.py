"""Making any id single-agent."""

from collections.abc import Mapping
from typing import Any

from acworld_tasks.advice import suggestion
from acworld_tasks.registry import find_spec


def seat_one(env_id: str, agent: str | None, options: Mapping[str, Any]) -> dict[str, Any]:
    """The same options, with every agent but one played by the reference policy."""
    spec = find_spec(env_id)
    parsed = spec.parse(options)
    seats = [seat for role in spec.build(parsed).roles for seat in role.agents]
    free = [seat for seat in seats if parsed.opponents.get(seat) is None]
    if agent is not None and agent not in free:
        raise ValueError(f"{spec.name} has no free seat {agent!r}; {suggestion(agent, free)}")
    others = [seat for seat in free if seat != (agent or free[0])]
    return {**options, "opponents": parsed.opponents | dict.fromkeys(others, "reference")}
