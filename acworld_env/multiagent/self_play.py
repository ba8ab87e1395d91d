"""Self-play, either plain or against a pool of other policies and one's own earlier weights."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from acworld_env.core.simulation import check_seed
from acworld_env.learning.acting import Networks, as_policy
from acworld_env.learning.saved import Recipe, SavedPolicy, load_policy, save_policy
from acworld_env.multiagent.learners import (
    batch_of,
    check_out,
    first_networks,
    frozen,
    settings_for,
    train,
    training_table,
)
from acworld_env.multiagent.table import Entrant, Table, pinned
from acworld_tasks.options import paths_as_text

PAST = "past"
"""In a pool, it stands for the learner's own earlier checkpoints."""

_CHECKPOINTS = 20


class _Past:
    """One opponent, whose weights are drawn again and again from all checkpoints so far."""

    def __init__(self, networks: Networks, seed: int) -> None:
        self._networks, self._rng = networks, np.random.default_rng([seed, 2])
        self._playing = {role: frozen(network) for role, network in networks.items()}
        self._kept: list[Networks] = []
        self.policy = as_policy(self._playing)

    def keep(self) -> None:
        self._kept.append({role: frozen(network) for role, network in self._networks.items()})

    def draw(self) -> None:
        for role, network in self._kept[self._rng.integers(len(self._kept))].items():
            self._playing[role].load_state_dict(network.state_dict())


def _opponents(table: Table, roles: Sequence[str], pool: Sequence[Entrant]) -> dict[str, Any]:
    """With a pool, the first seat of each learning role learns, and the pool plays the others."""
    plays = [(paths_as_text(member), table.roles_of(member)) for member in pool]
    opponents: dict[str, Any] = {}
    for role, agents in table.seats.items():
        members = [member for member, own in plays if role in own]
        learning = 0 if role not in roles else 1 if members else len(agents)
        opponents |= dict.fromkeys(agents[learning:], members or "reference")
    if pool and not opponents:
        raise ValueError("a pool has no seat to play, since no role has two free seats")
    return opponents


def self_play(
    env_id: str,
    out: str | Path,
    steps: int,
    *,
    pool: Sequence[Entrant] = (),
    start: Entrant | None = None,
    roles: Iterable[str] | None = None,
    settings: Mapping[str, float] | None = None,
    seed: int = 0,
    on_progress: Callable[[int, Mapping[str, float]], None] = lambda steps, gains: None,
    **options: Any,
) -> SavedPolicy:
    """Train a network for each role with the compact PPO, and write them to the file `out`.

    Without a `pool`, every seat learns. With one, a seat of each role does, and each other seat
    draws a member for each episode. `steps` counts over all worlds. `settings` changes fields
    of PPO's `Settings`. `on_progress` gets the steps so far, and each role's recent mean gain.
    """
    if steps < 1:
        raise ValueError(f"steps must be at least 1, not {steps}")
    if start == PAST:
        raise ValueError(f"{PAST!r} can only be in a pool; to resume, start from the saved file")
    table, seed = training_table(env_id, options), check_seed(seed)
    roles, tuned = table.check_roles(roles), settings_for(table, start is not None, settings)
    pool = [pool] if isinstance(pool, str | Path) else pool
    pool = [member if member == PAST else pinned(member) for member in pool]
    out = check_out(out, table, roles, pool)
    for member in pool:
        if member != PAST:
            table.roles_of(member)
    networks = first_networks(table, roles, start, steps, seed)
    past = _Past(networks, seed)
    members = [past.policy if member == PAST else member for member in pool]
    batch = batch_of(table, _opponents(table, roles, members))
    recipe = Recipe.of(table.env_id, table.options, networks[roles[0]].architecture.width)
    gains: dict[str, list[float]] = {role: [] for role in roles}
    kept = 0
    past.keep()
    for done, outcomes in train(batch, networks, steps, tuned, seed=seed):
        for role, columns in outcomes.items():
            rows = zip(*columns.values(), strict=True)
            gains[role] += [
                table.parts.payoffs.gain(dict(zip(columns, row, strict=True))) for row in rows
            ]
        if (due := done * _CHECKPOINTS // steps) > kept:
            kept = due
            past.keep()
            save_policy(out, recipe, {role: own.arrays() for role, own in networks.items()})
            on_progress(done, {role: float(np.nanmean(own)) for role, own in gains.items() if own})
            gains = {role: [] for role in roles}
        past.draw()
    return load_policy(out)
