"""An id with its options, and the seats that are free for the policies under study."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from acworld_env.core.policy import Factory
from acworld_env.core.simulation import check_seed
from acworld_env.environments import make
from acworld_env.evaluation import Evaluation, evaluate
from acworld_env.policies import find_factory, saved_policy
from acworld_env.scenarios import parts_of
from acworld_env.scenarios.network_policy import can_play
from acworld_tasks.advice import suggestion
from acworld_tasks.options import Player, paths_as_text
from acworld_tasks.registry import find_spec

Entrant = Player | Path
"""A policy's name, a checkpoint's path or a factory."""


def pinned(policy: Entrant) -> Entrant:
    """A checkpoint is read once, since training may write newer weights there meanwhile."""
    return (saved_policy(policy) if isinstance(policy, str | Path) else None) or policy


def check_seeds(seeds: Iterable[int]) -> list[int]:
    if not isinstance(seeds, Iterable):
        raise TypeError(f"seeds takes a list or a range, such as range({seeds})")
    checked = [check_seed(seed) for seed in seeds]
    if len(checked) < 2 or len(set(checked)) < len(checked):
        raise ValueError("an interval needs at least two seeds, and none of them twice")
    return checked


class Table:
    def __init__(self, env_id: str, options: Mapping[str, Any]) -> None:
        self.env_id, self.options = find_spec(env_id).id, dict(options)
        self.env = env = make(env_id, **options)
        self.parts = parts_of(env.scenario)
        self.seats = {
            role.name: free
            for role in env.scenario.roles
            if (free := [agent for agent in role.agents if agent in env.possible_agents])
        }
        """By role, the seats that the option `opponents` leaves free."""
        self.fixed = {
            agent: [*map(pinned, players)] for agent, players in env.game.opponents.items()
        }
        """The other seats."""

    def with_options(self, **changes: Any) -> "Table":
        return Table(self.env_id, self.options | changes)

    def check_roles(self, roles: Iterable[str] | str | None) -> list[str]:
        """None stands for every role that has a free seat."""
        named = [roles] if isinstance(roles, str) else list(dict.fromkeys(roles or self.seats))
        for role in named:
            if role not in self.seats:
                raise ValueError(f"no free seat is a {role!r}; {suggestion(role, self.seats)}")
        return named

    def factory(self, policy: Entrant) -> Factory:
        return find_factory(policy, self.env)

    def roles_of(self, policy: Entrant) -> list[str]:
        """The roles that a policy can play. One that can play none is refused."""
        factory = self.factory(policy)
        roles = [role for role, own in self.seats.items() if can_play(factory, self.env, own[0])]
        for role in roles or self.seats:
            factory(self.env, self.seats[role][0], 0)  # raises with the reason, before any work
        return roles

    def filled_with(self, policy: Entrant) -> dict[str, Player]:
        """A policy in every free seat, but for the reference in a role that it cannot play."""
        roles = self.roles_of(policy)
        return {
            agent: paths_as_text(policy) if role in roles else "reference"
            for role, agents in self.seats.items()
            for agent in agents
        }

    def play(self, lineup: Mapping[str, Any], seeds: Iterable[int]) -> Evaluation:
        """The rows are those of all seats, fixed ones too, since welfare counts everyone."""
        options: dict[str, Any] = self.options | {"opponents": {}}
        return evaluate(self.env_id, {**self.fixed, **lineup}, seeds, progress=False, **options)
