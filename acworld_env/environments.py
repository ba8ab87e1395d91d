"""Making an environment from an id: a single one, a batch, or one that is played in text."""

from typing import Any, Literal, overload

import numpy as np

from acworld_env.core.batch import Batch
from acworld_env.core.env import CommerceEnv
from acworld_env.core.flat import Flattening
from acworld_env.core.flat_batch import FlatBatch
from acworld_env.core.flat_env import FlatEnv
from acworld_env.core.level_pools import DEFAULT_LEVELS
from acworld_env.policies import find_factory
from acworld_env.scenarios import parts_of
from acworld_env.text.dialect import Voice
from acworld_env.text.env import TextEnv
from acworld_tasks.registry import Spec, find_spec

MAX_WORLDS = 1 << 16
MAX_THREADS = 256


def _flattening(spec: Spec, flat: bool, options: dict[str, Any]) -> Flattening | None:
    """With `flat`, the id's flat view. It adds that view's defaults to `options`."""
    if not isinstance(flat, bool | np.bool_):
        raise ValueError(f"flat must be True or False, not {flat!r}")
    if not flat:
        return None
    scenario = spec.build(spec.options())
    parts = parts_of(scenario)
    parts.flat(scenario, scenario.roles[0])  # an id without one is refused before any work
    options |= {**parts.flat_defaults, **options}
    return parts.flat


@overload
def make(
    env_id: str, *, render_mode: str | None = ..., flat: Literal[False] = ..., **options: Any
) -> CommerceEnv: ...
@overload
def make(
    env_id: str, *, render_mode: str | None = ..., flat: Literal[True], **options: Any
) -> FlatEnv: ...
def make(
    env_id: str, *, render_mode: str | None = None, flat: bool = False, **options: Any
) -> CommerceEnv | FlatEnv:
    """A PettingZoo parallel environment. `ids()` lists the ids, and the manual their options.

    With `flat=True`, an agent observes one vector and makes a few choices, as a plain MLP needs.
    """
    spec = find_spec(env_id)
    flattening = _flattening(spec, flat, options)
    env = CommerceEnv(spec, spec.parse(options), find_factory, render_mode)
    return FlatEnv(env, flattening) if flattening else env


def make_batch(
    env_id: str,
    worlds: int = 256,
    *,
    threads: int = 1,
    copy: bool = True,
    flat: Any = False,
    **options: Any,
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
    arguments = find_factory, int(worlds), int(threads), copy
    if flattening := _flattening(spec, flat, options):
        return FlatBatch(spec, spec.parse(options), flattening, *arguments)
    return Batch(spec, spec.parse(options), *arguments)


def make_text(env_id: str, *, voice: Voice | None = None, **options: Any) -> TextEnv:
    """An id played through text and tool calls. It takes the same options as `make`.

    In `ecom-*` ids, `voice` may reword suppliers' messages, unless it changes their numbers.
    """
    if not (voice is None or callable(voice)):
        raise TypeError(f"voice takes a function from text to text, not {type(voice).__name__}")
    if options.get("flat"):
        raise ValueError("flat=True is for networks; text has its own tools, so leave it out")
    env = make(env_id, **options)
    return TextEnv(env, parts_of(env.scenario).dialect(env, voice))
