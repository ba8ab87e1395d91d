"""How capabilities are declared."""

import inspect
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from acworld_kernels.tables import Side
from acworld_tasks.capabilities.reforms import Reform
from acworld_tasks.capabilities.task import Task

Generator = Callable[[Task], None]

PAYOUT_LIMIT = "limit"
"""The `limit_name` of a merchant whose limit is the most that it may pay out."""

_FAMILY_SIZE = 16


@dataclass(frozen=True)
class Capability:
    name: str
    family: str
    side: Side
    goal: int
    """The number of its brief, which the mandate shows."""
    axis: str
    """What grows with the difficulty."""
    settings: tuple[int, ...]
    """The axis's value at each difficulty, from 1."""
    generate: Generator
    language: str = ""
    """For a capability that involves language: what the numeric observations cannot test."""
    counterparty: str = ""
    """In a two-sided family: the brief of a learner who plays the other side."""
    limit_name: str = ""
    """What the mandate's limit is called, if it is neither a budget nor a lowest price."""
    wording: str = ""
    """The brief, if it is not the generator's docstring."""
    amendments: dict[Reform, Mapping[str, Any]] = field(default_factory=dict, compare=False)
    """The fields that each reform replaces."""

    def reformed(self, reforms: Collection[Reform]) -> "Capability":
        capability = self
        for reform, fields in self.amendments.items():
            if reform in reforms:
                capability = replace(capability, **fields)
        return capability

    @property
    def brief(self) -> str:
        """The goal and the policy, as the agent is told them: never the procedure or the answer."""
        return " ".join((self.wording or inspect.getdoc(self.generate) or "").split())

    @property
    def role(self) -> str:
        return self.side.name.lower()


@dataclass(frozen=True)
class Family:
    name: str
    number: int
    description: str
    two_sided: bool = False
    """Whether every task has a counterparty with predicates, so that a learner can play it."""
    capabilities: list[Capability] = field(default_factory=list)

    def capability(
        self,
        side: Side,
        limit_name: str = "",
        /,
        *,
        language: str = "",
        counterparty: str = "",
        **axis: tuple[int, ...],
    ) -> Callable[[Generator], Generator]:
        """Declare a generator. Its name is the capability's, and its docstring is the brief.

        The one keyword names the difficulty axis and gives its settings. Briefs are numbered in
        the order of declaration, so new ones go last.
        """
        ((label, settings),) = axis.items()
        texts = language, counterparty, limit_name

        def declare(generate: Generator) -> Generator:
            goal = self.number * _FAMILY_SIZE + len(self.capabilities)
            declared = Capability(
                generate.__name__, self.name, side, goal, label, settings, generate, *texts
            )
            self.capabilities.append(declared)
            return generate

        return declare

    def amend(self, name: str, reform: Reform, **fields: Any) -> None:
        """Give a capability other fields in the versions that have a reform."""
        (capability,) = (each for each in self.capabilities if each.name == name)
        capability.amendments[reform] = fields
