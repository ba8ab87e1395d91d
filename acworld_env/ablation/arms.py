"""An arm is one of the rewards that a study compares, with any PPO settings of its own."""

import inspect
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from typing import Any

from pydantic import TypeAdapter, ValidationError

from acworld_env.ablation.fingerprints import fingerprint
from acworld_env.learning.settings import Settings
from acworld_tasks.options import first_problem
from acworld_tasks.predicate import Predicate

SETTINGS = tuple(setting.name for setting in fields(Settings))


@dataclass(frozen=True)
class Arm:
    weights: dict[str, Any] = field(default_factory=dict)
    predicates: tuple[Predicate, ...] = ()
    """The user's own, among `weights`."""
    function: Any = None
    """Pays in place of `weights`."""
    settings: dict[str, Any] = field(default_factory=dict)
    comparisons: bool = True
    """Whether the network is given its comparison features."""

    def options(self) -> dict[str, Any]:
        """A function replaces `final`, under which no slot of the year is credited with profit."""
        return {"reward": self.weights or "final", "predicates": self.predicates}

    def amend(self, settings: Settings) -> Settings:
        try:
            amended = TypeAdapter(Settings).validate_python(vars(settings) | self.settings)
        except ValidationError as error:
            raise ValueError(": ".join(filter(None, first_problem(error)[:2]))) from None
        for name, value in vars(amended).items():
            most = 1 if name in ("gamma", "gae_lambda") else 1e6
            if not 0 <= value <= most:
                raise ValueError(f"{name} must be from 0 to {most:,.0f}, not {value}")
        return amended

    def record(self, settings: Settings) -> dict[str, Any]:
        """What must not change while a study is resumed."""
        functions = {predicate.name: predicate.check for predicate in self.predicates}
        functions |= {"reward": self.function} if self.function else {}
        return {
            "reward": {name: float(weight) for name, weight in self.weights.items()},
            "code": {name: fingerprint(function) for name, function in functions.items()},
            "comparisons": self.comparisons,
            **vars(self.amend(settings)),
        }


def parse_arms(arms: Mapping[str, Any] | Iterable[str], own: Sequence[Predicate]) -> dict[str, Arm]:
    if not (isinstance(own, Sequence) and all(isinstance(each, Predicate) for each in own)):
        raise ValueError("predicates takes a list, such as [acworld_env.Predicate(name, function)]")
    if not isinstance(arms, Mapping):
        listed = [arms] if isinstance(arms, str) else list(arms)
        if not all(isinstance(arm, str) for arm in listed):
            raise ValueError('give each arm a name, as in arms={"mine": {"process": 1}}')
        arms = {text: text for text in listed}
    if not arms or not all(isinstance(name, str) and name.isprintable() and name for name in arms):
        raise ValueError("give at least one arm, and name each with one line of text")
    return {name: _parse_arm(name, arm, own) for name, arm in arms.items()}


def _parse_arm(name: str, arm: Any, own: Sequence[Predicate]) -> Arm:
    if callable(arm):
        try:
            inspect.signature(arm).bind("info", "stopped")
        except TypeError:
            raise ValueError(
                f"the function of the arm {name!r} must take (info, stopped)"
            ) from None
        return Arm(function=arm)
    if isinstance(arm, str):
        arm = _terms(arm)
    if not isinstance(arm, Mapping):
        kinds = 'a preset, a function, or weights such as {"process": 1, predicate: 0.2}'
        raise ValueError(f"the arm {name!r} must be {kinds}")
    known = {each.name: each for each in (*own, *arm) if isinstance(each, Predicate)}
    terms = {key.name if isinstance(key, Predicate) else key: value for key, value in arm.items()}
    predicates = tuple(known[key] for key in terms if key in known)
    settings = {key: terms.pop(key) for key in SETTINGS if key in terms and key not in known}
    parsed = Arm(terms, predicates, settings=settings)
    if "comparisons" in terms and "comparisons" not in known:
        parsed = replace(parsed, comparisons=bool(terms.pop("comparisons")))
    if not terms:
        raise ValueError(f"the arm {name!r} has no reward; add one, as in process,gamma=1")
    return parsed


def _terms(text: str) -> dict[str, float]:
    """A name alone has the weight 1, and `no-NAME` is `process` without it."""
    terms: dict[str, float] = {}
    for term in text.split(","):
        name, joined, number = (part.strip() for part in term.partition("="))
        if name.startswith("no-") and not joined:
            terms = {"process": 1.0} | terms | {name.removeprefix("no-"): 0.0}
            continue
        try:
            terms[name] = float(number) if joined else 1.0
        except ValueError:
            raise ValueError(f"in the arm {text!r}, {name} needs a number") from None
    return terms
