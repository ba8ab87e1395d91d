"""What self-play and best responses share: their options, settings and first weights."""

from collections.abc import Mapping, Sequence
from dataclasses import fields, replace
from typing import Any

from pydantic import TypeAdapter, ValidationError

from acworld_env.core.batch import Batch
from acworld_env.environments import make_batch
from acworld_env.learning.settings import Settings, Tuning, tuning_for
from acworld_env.multiagent.table import Entrant, Table
from acworld_env.scenarios.network_policy import NetworkFactory
from acworld_tasks.advice import needing_extra, suggestion
from acworld_tasks.registry import find_spec

with needing_extra("train"):
    from acworld_env.learning.cloning import PolicyTeacher
    from acworld_env.learning.networks import Network, make_networks, network_with
    from acworld_env.learning.ppo import train

__all__ = [
    "ONE_SEAT_WORLDS",
    "Network",
    "batch_of",
    "fine_tuning",
    "first_networks",
    "frozen",
    "train",
    "training_table",
]

_CLONING_STEPS, _CLONING_SEATS = 100_000, 64
"""The most agent-steps of one role, and how many of its seats play at once."""
_DAGGER = 0.75
"""A clone that sees only its teacher's play misses rare moves, such as accepting at a deadline."""
ONE_SEAT_WORLDS = 256
"""For a batch in which one seat of a role learns."""


def _has_days(env_id: str) -> bool:
    return "days_per_step" in find_spec(env_id).options.model_fields


def training_table(env_id: str, options: Mapping[str, Any]) -> Table:
    """The year takes weekly steps unless told otherwise, as in `acworld train`."""
    return Table(env_id, ({"days_per_step": 7} if _has_days(env_id) else {}) | dict(options))


def batch_of(table: Table, opponents: Mapping[str, Any], worlds: int) -> Batch:
    options: dict[str, Any] = table.options | {"opponents": {**table.fixed, **opponents}}
    return make_batch(table.env_id, worlds, copy=False, **options)


def fine_tuning(table: Table, changes: Mapping[str, float] | None) -> Tuning:
    """Gentler than the settings for learning from nothing. A market is not discounted, since
    discounting would teach a trader to take the first offer."""
    quick, worlds = tuning_for(table.env)
    settings = replace(quick, horizon=18, minibatch=2, lr=0.0015, ent_coef=0)
    if not _has_days(table.env_id):
        settings = replace(settings, horizon=64, minibatch=4, lr=0.002, gamma=1, gae_lambda=0.9)
    known = [field.name for field in fields(Settings)]
    for name in changes or ():
        if name not in known:
            raise ValueError(f"PPO has no setting {name!r}; {suggestion(name, known)}")
    try:
        changed = TypeAdapter(Settings).validate_python(vars(settings) | dict(changes or {}))
    except ValidationError as error:
        (first, *_), names = error.errors(), ", ".join(changes or ())
        raise ValueError(f"PPO cannot take this {names}: {first['msg']}") from None
    return Tuning(changed, worlds)


def first_networks(
    table: Table, roles: Sequence[str], start: Entrant | None, budget: int, seed: int
) -> dict[str, Network]:
    """New ones, or else `start` itself: its weights if it has any, and otherwise a clone.

    A small `budget` for the training that follows shortens the cloning too.
    """
    factory = None if start is None else table.factory(start)
    if isinstance(factory, NetworkFactory):
        return {
            role: network_with(*factory.fitted(table.env, table.seats[role][0])) for role in roles
        }
    networks = {
        role: each for role, each in make_networks(table.env, seed).items() if role in roles
    }
    if start is not None and factory is not None:
        learners = [agent for role in roles for agent in table.seats[role]]
        seats = max(len(table.seats[role]) for role in roles)
        worlds, steps = (
            max(1, _CLONING_SEATS // seats),
            max(1, min(budget, _CLONING_STEPS) // seats),
        )
        batch = batch_of(table, table.filled_with(start) | dict.fromkeys(learners), worlds)
        settings = replace(fine_tuning(table, None).settings, epochs=3, lr=0.01)
        teacher = PolicyTeacher(factory, table.env, batch)
        for _ in train(
            batch, networks, steps, settings, seed=seed, teacher=teacher, dagger=_DAGGER
        ):
            pass
    return networks


def frozen(network: Network) -> Network:
    return network_with(network.architecture, network.arrays())
