"""Finding the policy that a name, a checkpoint's path or a factory stands for."""

import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Any

from acworld_env.core.batched import BatchedFactory, BatchedPolicy
from acworld_env.core.flat_env import FlatEnv
from acworld_env.core.policy import Factory, Policy
from acworld_env.core.simulation import check_seed
from acworld_env.learning.saved import SavedPolicy, load_policy
from acworld_env.scenarios import PARTS, parts_of
from acworld_tasks.advice import suggestion


def saved_policy(name: str | Path) -> SavedPolicy | None:
    """Load `name` if it is a checkpoint's path. A built-in policy's name never counts as one."""
    built_in = any(name in parts.policies for parts in PARTS.values())
    if built_in or not (Path(name).exists() or len(Path(name).parts) > 1):
        return None
    return load_policy(Path(name))


def _checked(factory: Callable[..., Any]) -> Factory:
    """A user's factory, with advice for the usual mistakes."""
    named = f"the policy factory {getattr(factory, '__name__', type(factory).__name__)}"
    is_class = isinstance(factory, type) and issubclass(factory, BatchedFactory | BatchedPolicy)
    if is_class or isinstance(factory, BatchedPolicy):
        raise ValueError(f"{named} must be an instance of a BatchedFactory, to play in batches")
    try:
        inspect.signature(factory).bind("env", "agent", "seed")
    except TypeError:
        advice = "wrap a plain policy as `lambda env, agent, seed: policy`"
        raise ValueError(f"{named} must take (env, agent, seed); {advice}") from None

    def make(env: Any, agent: str, seed: int) -> Policy:
        made: Policy = factory(env, agent, seed)
        if not callable(made):
            wanted = "a function from an observation to an action"
            raise ValueError(f"{named} must return {wanted}, not {type(made).__name__}")
        return made

    return make


def find_factory(name: str | Path | Callable[..., Any], env: Any) -> Factory:
    if callable(name) and not isinstance(name, BatchedFactory):
        return _checked(name)
    factory = name if isinstance(name, BatchedFactory) else _named_factory(name, env)
    parallel = getattr(env.unwrapped, "parallel_env", env.unwrapped)
    return parallel.baseline(name, factory) if isinstance(parallel, FlatEnv) else factory


def _named_factory(name: Any, env: Any) -> Factory:
    if not isinstance(name, str | Path):
        given = type(name).__name__
        raise TypeError(f"a policy is a name, a checkpoint's path or a factory, not {given}")
    factories = parts_of(env.unwrapped.scenario).policies
    factory = factories.get(str(name)) or saved_policy(name)
    if factory is None:
        raise ValueError(f"unknown policy {name!r}; {suggestion(name, factories)}")
    return factory


def policy(name: str | Path | Callable[..., Any], env: Any, agent: str, seed: int = 0) -> Policy:
    """A function from one agent's observations to its actions. Make a new one for each episode.

    `name` is "reference", "random", "idle" or another that the id's page lists, a checkpoint's
    path, or a factory `(env, agent, seed) -> policy`.
    """
    if not callable(name) and not hasattr(getattr(env, "unwrapped", None), "game"):
        advice = "in a batch, give it as one of the `opponents`, or use evaluate()"
        raise TypeError(f"policy() takes a single environment of numeric actions; {advice}")
    seed, factory = check_seed(seed), find_factory(name, env)
    if not callable(name):
        env = env.unwrapped
        env.game.seat(agent)  # refuses an unknown agent
    return factory(env, agent, seed)
