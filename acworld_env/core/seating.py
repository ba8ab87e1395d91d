"""Who plays which seat."""

import zlib
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from acworld_kernels.chance import fold
from acworld_tasks.advice import suggestion
from acworld_tasks.options import Player
from acworld_tasks.registry import find_spec
from acworld_tasks.scenario import Role

Candidates = dict[str, tuple[Player, ...]]
"""For each seat that a policy plays, the policies from which each episode draws one."""

_MULTIPLIER = np.uint64(0xD6E8FEB86659FD93)


def assign_seats(roles: Sequence[Role], players: Mapping[str, Any]) -> Candidates:
    """`players` is keyed by seat or by role. A seat overrides its role, and None leaves it free."""
    known = [name for role in roles for name in (*role.agents, role.name)]
    for name, given in players.items():
        if name not in known:
            raise ValueError(
                f"there is no seat {name!r}, nor such a role; {suggestion(name, known)}"
            )
        if isinstance(given, list | tuple) and (not given or None in given):
            raise ValueError(f"the list for {name} must hold one or more policies, and no None")
    seats = {
        agent: players.get(agent, players.get(role.name)) for role in roles for agent in role.agents
    }
    return {
        agent: tuple(given) if isinstance(given, list | tuple) else (given,)
        for agent, given in seats.items()
        if given is not None
    }


def draw_candidate(agent: str, seeds: NDArray[np.int64], count: int) -> NDArray[np.intp]:
    """Which of a seat's `count` candidates plays the episode of each seed."""
    bits = (seeds ^ fold(1, zlib.crc32(agent.encode()))).astype(np.uint64)
    for _ in range(3):
        bits = (bits ^ bits >> np.uint64(32)) * _MULTIPLIER
    return (bits >> np.uint64(33)).astype(np.intp) % count


def seat_one(env_id: str, agent: str | None, options: Mapping[str, Any]) -> dict[str, Any]:
    """The same options, with one learner. The reference policy plays any other free seat."""
    spec = find_spec(env_id)
    parsed = spec.parse(options)
    roles = spec.build(parsed).roles
    taken = assign_seats(roles, parsed.opponents)
    seats = [seat for role in roles for seat in role.agents]
    free = [seat for seat in seats if seat not in taken]
    by_role = {seat for role in roles if parsed.opponents.get(role.name) for seat in role.agents}
    free.sort(key=lambda seat: seat not in by_role)  # one that None took from its role comes first
    eligible = free + [seat for seat in taken if seat not in parsed.opponents]
    if not eligible:
        raise ValueError("every seat has an opponent; leave one for the learner")
    if (learner := agent or eligible[0]) not in eligible:
        raise ValueError(f"{spec.name} has no free seat {agent!r}; {suggestion(learner, eligible)}")
    others = {seat: "reference" for seat in free if seat != learner}
    freed = {learner: None} if learner in taken else {}
    return {**options, "opponents": parsed.opponents | others | freed}
