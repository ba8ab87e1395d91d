"""What self-play and best responses share: their options, settings and first weights."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import fields, replace
from itertools import chain
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter, ValidationError

from acworld_env.core.batch import Batch
from acworld_env.environments import make_batch
from acworld_env.learning.saved import SavedPolicy, load_policy
from acworld_env.learning.settings import Settings, tuning_for
from acworld_env.multiagent.table import Entrant, Table
from acworld_env.scenarios.network_policy import NetworkFactory
from acworld_tasks.advice import needing_extra, suggestion
from acworld_tasks.atomic import check_target
from acworld_tasks.registry import find_spec

with needing_extra("train"):
    from acworld_env.learning.cloning import PolicyTeacher
    from acworld_env.learning.networks import Network, make_networks, network_with
    from acworld_env.learning.ppo import train

__all__ = [
    "Network",
    "batch_of",
    "check_out",
    "first_networks",
    "frozen",
    "settings_for",
    "train",
    "training_table",
]

_YEAR_SEATS, _TRADE_SEATS, _CLONING_SEATS = 128, 256, 64
"""About how many seats of one role play at once."""
_LONGEST_ROLLOUT = 257
_CLONING_STEPS = 100_000
"""The most agent-steps of one role."""
_DAGGER = 0.75
"""A clone that sees only its teacher's play misses rare moves, such as accepting at a deadline."""
_YEAR_CLONING = ((14, 6_000), (365, 10_000))
"""The most days in an episode, and weeks of play. Short episodes come first, as stores and
products are chosen at the start."""


def _has_days(env_id: str) -> bool:
    return "days_per_step" in find_spec(env_id).options.model_fields


def check_out(
    out: str | Path, table: Table, roles: Sequence[str], others: Iterable[Entrant]
) -> Path:
    """A slip must not overwrite another kind of file, an opponent or another role's network."""
    check_target(path := Path(out))
    if path.suffix != ".npz":
        raise ValueError(f"cannot write {path}: a policy file's name ends in .npz")
    if not path.exists():
        return path
    try:
        before = load_policy(path)
    except ValueError as error:
        raise ValueError(f"{error}; name a new file") from None
    for other in chain(others, *table.fixed.values()):
        if isinstance(other, SavedPolicy) and other.path.resolve() == path.resolve():
            raise ValueError(f"this would overwrite the frozen policy {path}; name a new file")
    if lost := [role for role in before.roles if role not in roles]:
        raise ValueError(f"{path} holds a {lost[0]}, which this would not keep; name a new file")
    return path


def training_table(env_id: str, options: Mapping[str, Any]) -> Table:
    """The year takes weekly steps unless told otherwise, as in `acworld train`."""
    return Table(env_id, ({"days_per_step": 7} if _has_days(env_id) else {}) | dict(options))


def batch_of(table: Table, opponents: Mapping[str, Any], seats: int | None = None) -> Batch:
    """With as many worlds as give the largest role that many learning seats."""
    seats = seats or (_YEAR_SEATS if _has_days(table.env_id) else _TRADE_SEATS)
    options: dict[str, Any] = table.options | {"opponents": {**table.fixed, **opponents}}
    learning = (sum(not opponents.get(agent) for agent in own) for own in table.seats.values())
    return make_batch(table.env_id, max(1, seats // max(learning)), copy=False, **options)


def _trade_settings(table: Table, from_policy: bool) -> Settings:
    """A trader that is rewarded for an estimate learns to take the first offer, since the critic
    undervalues waiting on a good one. So nothing is discounted, a rollout holds a market's whole
    episode and its reset, and a policy that already knows to wait is given its true returns."""
    options = table.env.scenario.options
    steps = getattr(options, "periods", 1) * getattr(options, "period_steps", 64)
    whole = Settings(horizon=min(steps + 1, _LONGEST_ROLLOUT), gamma=1)
    if from_policy:
        return replace(whole, minibatch=13, lr=0.003, gae_lambda=1, ent_coef=0.01)
    return replace(whole, minibatch=4, lr=0.004, gae_lambda=0.97, ent_coef=0.005)


def settings_for(table: Table, from_policy: bool, changes: Mapping[str, float] | None) -> Settings:
    """Slower than `tuning_for`'s, and they end higher."""
    if _has_days(table.env_id):
        quick = tuning_for(table.env).settings
        settings = replace(quick, horizon=18, minibatch=1, epochs=2, lr=0.004, ent_coef=0.001)
    else:
        settings = _trade_settings(table, from_policy)
    known = [field.name for field in fields(Settings)]
    for name in changes or ():
        if name not in known:
            raise ValueError(f"PPO has no setting {name!r}; {suggestion(name, known)}")
    try:
        return TypeAdapter(Settings).validate_python(vars(settings) | dict(changes or {}))
    except ValidationError as error:
        first = error.errors()[0]
        cause = first.get("ctx", {}).get("error") or f"{first['loc'][0]}: {first['msg']}"
        raise ValueError(f"PPO's {cause}") from None


def _clone(
    table: Table, networks: Mapping[str, Network], policy: Entrant, budget: int, seed: int
) -> None:
    """The entropy bonus keeps some chance on actions that the policy never takes. A trader gets
    none, since it would spoil a wait of many steps."""
    settings = replace(settings_for(table, True, None), lr=0.01, minibatch=4, epochs=3, ent_coef=0)
    lessons, dagger = [(table, _CLONING_STEPS)], _DAGGER
    if _has_days(table.env_id):
        settings, dagger = replace(settings, minibatch=1, epochs=4, ent_coef=0.25), 0
        year = table.env.scenario.options
        lessons = [
            (table.with_options(days=min(year.days, days)), 7 * weeks // year.days_per_step)
            for days, weeks in _YEAR_CLONING
        ]
    learners = dict.fromkeys(agent for role in networks for agent in table.seats[role])
    seats = max(len(table.seats[role]) for role in networks)
    for number, (lesson, most) in enumerate(lessons, start=seed + 1):
        batch = batch_of(lesson, lesson.filled_with(policy) | learners, _CLONING_SEATS)
        teacher = PolicyTeacher(lesson.factory(policy), lesson.env, batch)
        steps = max(1, min(budget, most) // seats)
        for _ in train(
            batch, networks, steps, settings, seed=number, teacher=teacher, dagger=dagger
        ):
            pass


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
    if start is not None:
        _clone(table, networks, start, budget, seed)
    return networks


def frozen(network: Network) -> Network:
    return network_with(network.architecture, network.arrays())
