"""What the scenarios' `economy` options share: a field that is a number or a range."""

from collections.abc import Mapping
from numbers import Real
from typing import Any, TypeAlias, TypeVar

import numpy as np
from pydantic import BeforeValidator, ValidationError

from acworld_tasks.options import Strict, first_problem

E = TypeVar("E", bound=Strict)

NumberOrRange: TypeAlias = float | tuple[float, float]
"""Each episode draws uniformly from a range, by its seed. Annotate a field with `within`."""


def within(least: float, most: float) -> BeforeValidator:
    """The limits of a `NumberOrRange`, as in `Annotated[NumberOrRange, within(0, 1)]`."""

    def check(value: Any) -> Any:
        value = value.tolist() if isinstance(value, np.ndarray | np.generic) else value
        is_range = isinstance(value, list | tuple)
        ends = tuple(value) if is_range else (value, value)
        if len(ends) != 2 or any(isinstance(e, bool) or not isinstance(e, Real) for e in ends):
            raise ValueError("give a number, or a range as (low, high)")
        if not all(least <= end <= most for end in ends):
            raise ValueError(f"it must be from {least:,} to {most:,}")
        if ends[0] > ends[1]:
            raise ValueError("a range starts with its lower end")
        return ends if is_range else value

    return BeforeValidator(check)


def ends_of(value: NumberOrRange) -> tuple[float, float]:
    return value if isinstance(value, tuple) else (value, value)


def amended(economy: E, changes: Any) -> E:
    """With the fields that the reset option `economy` gives."""
    if not isinstance(changes, Mapping | None):
        raise ValueError(f"the reset option economy takes a dictionary, not {changes!r:.60}")
    try:
        return economy.model_validate({**dict(economy), **(changes or {})})
    except ValidationError as error:
        field, cause, _ = first_problem(error)
    raise ValueError(f"bad reset option economy{field and '.'}{field}: {cause}")
