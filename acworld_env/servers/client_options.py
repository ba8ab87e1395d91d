"""The options of a session that a client asks for. None may name a file or code."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, get_args

from pydantic import BaseModel

from acworld_env.core.seating import assign_seats
from acworld_env.scenarios import PARTS
from acworld_tasks.advice import suggestion
from acworld_tasks.registry import Spec


def _takes_path(annotation: Any) -> bool:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        return any(_takes_path(field.annotation) for field in annotation.model_fields.values())
    return annotation is Path or any(map(_takes_path, get_args(annotation)))


def _check(spec: Spec, asked: Mapping[str, Any]) -> None:
    """Before anything parses them, so that no reply can tell whether a file exists."""
    spec.check_names(asked)
    for name, value in asked.items():
        if value is not None and _takes_path(spec.options.model_fields[name].annotation):
            raise ValueError(f"a client cannot name a file; start the server with --{name} FILE")
    built_in = sorted({name for parts in PARTS.values() for name in parts.policies})
    if not isinstance(opponents := asked.get("opponents", {}), dict):
        raise ValueError("opponents takes a policy's name for each seat")
    for given in opponents.values():
        for who in given if isinstance(given, list) else [given]:
            if who is not None and who not in built_in:
                advice = suggestion(str(who)[:60], built_in)
                raise ValueError(f"a client's opponent must be a built-in policy; {advice}")


def session_options(
    spec: Spec, asked: Mapping[str, Any], seats: Sequence[str] | None, defaults: Mapping[str, Any]
) -> dict[str, Any]:
    """`defaults` hold for any id that has them. The reference fills the other free seats."""
    _check(spec, asked)
    known = spec.options.model_fields
    options = {name: value for name, value in defaults.items() if name in known} | dict(asked)
    parsed = spec.parse(options)
    if seats is None:
        return options
    roles = spec.build(parsed).roles
    every_seat = [seat for role in roles for seat in role.agents]
    for seat in seats:
        if seat not in every_seat:
            raise ValueError(f"{spec.name} has no seat {seat!r}; {suggestion(seat, every_seat)}")
    taken = assign_seats(roles, parsed.opponents)
    filled = {seat: "reference" for seat in every_seat if seat not in {*taken, *seats}}
    freed = {seat: None for seat in seats if seat in taken}
    return options | {"opponents": parsed.opponents | filled | freed}
