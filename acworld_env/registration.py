"""The ids: listing them, adding to them, and making them known to PettingZoo and Gymnasium."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

import gymnasium
import pettingzoo

from acworld_kernels.tables import Side
from acworld_tasks.capabilities.family import Capability, Family, Generator
from acworld_tasks.capabilities.scenario import MAX_DIFFICULTY
from acworld_tasks.capabilities.versions import V0
from acworld_tasks.registry import SPECS, Spec, find_spec, newest_specs, task_spec


def ids() -> list[str]:
    """Every id by its bare name, which stands for its newest version."""
    return list(newest_specs())


def capabilities(env_id: str) -> list[str]:
    """The values of an id's `capability` option; empty if it is not a task."""
    spec = find_spec(env_id)
    return spec.build(spec.options()).capability_names()


def register_task(
    name: str,
    generator: Generator,
    *,
    role: Literal["buyer", "merchant"] = "buyer",
    sizes: Sequence[int] = (1,),
) -> str:
    """Add a task written with the built-in tasks' builder, and return its id, `task-<name>`.

    `sizes` are the values of `task.size` at each difficulty. Provisional: the builder may change.
    """
    env_id = f"task-{name.removeprefix('task-')}"
    if not re.fullmatch(r"[a-z0-9][a-z0-9_-]*", name):
        raise ValueError(f"a task's name is lower-case letters, digits, - and _; got {name!r}")
    if env_id in newest_specs():
        raise ValueError(f"{env_id} is already registered; choose another name")
    if role not in ("buyer", "merchant") or not 1 <= len(sizes) <= MAX_DIFFICULTY:
        raise ValueError(f"a task needs the role buyer or merchant and 1 to {MAX_DIFFICULTY} sizes")
    capability = Capability(name, name, Side[role.upper()], 0, "size", tuple(sizes), generator)
    family = Family(name, 0, capability.brief, capabilities=[capability])
    spec = task_spec(env_id, 0, replace(V0, capabilities={name: (name,)}), {name: family})
    SPECS[spec.id] = spec
    _publish(spec)
    return env_id


def _publish(spec: Spec) -> None:
    arguments = {"env_id": spec.id}
    pettingzoo.register(
        "parallel", spec.id, entry_point="acworld_env.environments:make", kwargs=arguments
    )
    gymnasium.register(
        spec.id,
        entry_point="acworld_env.gym:SingleSeatEnv",
        vector_entry_point="acworld_env.gym:SingleSeatVectorEnv",
        kwargs=arguments,
    )


for _spec in SPECS.values():
    _publish(_spec)
