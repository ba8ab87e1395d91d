"""Making an environment from an id: a single one, a batch, or one that is played in text."""

from typing import Any

import numpy as np

from acworld_env.core.batch import Batch
from acworld_env.core.env import CommerceEnv
from acworld_env.core.level_pools import DEFAULT_LEVELS
from acworld_env.policies import find_factory
from acworld_env.scenarios import parts_of
from acworld_env.text.dialect import Voice
from acworld_env.text.env import TextEnv
from acworld_tasks.registry import find_spec

MAX_WORLDS = 1 << 16
MAX_THREADS = 256


def make(env_id: str, *, render_mode: str | None = None, **options: Any) -> CommerceEnv:
    """A PettingZoo parallel environment. `ids()` lists the ids, and the manual their options."""
    spec = find_spec(env_id)
    return CommerceEnv(spec, spec.parse(options), find_factory, render_mode)


def make_batch(
    env_id: str, worlds: int = 256, *, threads: int = 1, copy: bool = True, **options: Any
) -> Batch:
    """`worlds` copies of an id, which takes the same options as in `make`.

    With `copy=False`, results are read-only views that the next step overwrites. Tasks are drawn
    from a pool of 4,096 unless `levels` says otherwise.
    """
    for name, value, most in (("worlds", worlds, MAX_WORLDS), ("threads", threads, MAX_THREADS)):
        if not isinstance(value, int | np.integer) or not 1 <= value <= most:
            raise ValueError(f"{name} must be a whole number from 1 to {most}, not {value!r}")
    spec = find_spec(env_id)
    if "levels" in spec.options.model_fields and options.get("levels") is None:
        options["levels"] = DEFAULT_LEVELS
    return Batch(spec, spec.parse(options), find_factory, int(worlds), int(threads), copy)


def make_text(env_id: str, *, voice: Voice | None = None, **options: Any) -> TextEnv:
    """An id played through text and tool calls. It takes the same options as `make`.

    In `ecom-*` ids, `voice` may reword suppliers' messages, unless it changes their numbers.
    """
    if not (voice is None or callable(voice)):
        raise TypeError(f"voice takes a function from text to text, not {type(voice).__name__}")
    env = make(env_id, **options)
    return TextEnv(env, parts_of(env.scenario).dialect(env, voice))
