"""A user's own predicate."""

import pickle
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import cloudpickle

UNSAVED = "custom"
"""What a file says in place of a function."""


@dataclass(frozen=True)
class Predicate:
    """A check that is made after every step, for all worlds at once. It never enters the score.

    `check(facts)` returns pass rates from 0 to 1, as [worlds, seats]. To be paid, its name needs a
    weight in `reward=`. Without a `role`, it judges every role.
    """

    name: str
    check: Callable[[Mapping[str, Any]], Any] | str
    role: str | None = None

    def __post_init__(self) -> None:
        if not (isinstance(self.name, str) and self.name.isidentifier()):
            raise ValueError(f"a predicate's name is letters, digits and _, not {self.name!r:.60}")
        if not (callable(self.check) or self.check == UNSAVED):
            raise ValueError(f"the predicate {self.name} needs a function that takes `facts`")

    def __reduce__(self) -> tuple[Any, ...]:
        """Plain pickle refuses a lambda, and workers in other processes need the check."""
        return _unpickle, (self.name, cloudpickle.dumps(self.check), self.role)

    def __deepcopy__(self, memo: Any) -> "Predicate":
        return self


def _unpickle(name: str, check: bytes, role: str | None) -> Predicate:
    return Predicate(name, pickle.loads(check), role)
