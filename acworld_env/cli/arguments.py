"""Arguments that several subcommands take."""

import importlib
import json
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

import typer

from acworld_env.evaluation.playing import Fixture, PolicyName, suite_fixtures
from acworld_tasks.options import Player
from acworld_tasks.registry import find_spec

TAKES_OPTIONS = {"allow_extra_args": True, "ignore_unknown_options": True}
"""Context settings under which `--days 90` reaches `parse_options`."""

EnvId = Annotated[str, typer.Argument(metavar="ID", help="An id from `acworld list`.")]
Seed = Annotated[int, typer.Option(help="The episode's seed.")]
Seeds = Annotated[int, typer.Option(min=1, max=1_000_000, help="Episodes of an id, from seed 0.")]
Suite = Annotated[str | None, typer.Option(help="Instead of an id: capability or catalog.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON instead of tables.")]
PolicyOption = Annotated[str, typer.Option(help="A name, a checkpoint, or module:factory.")]
Policies = Annotated[
    list[str] | None,
    typer.Option(
        help="A name, a checkpoint, or module:factory; by default, reference. "
        "Repeat it as ROLE=POLICY or SEAT=POLICY to give each its own."
    ),
]
Roles = Annotated[
    list[str] | None, typer.Option(help="A role that learns; by default, all. Repeat it.")
]
TrainingSeed = Annotated[int, typer.Option(min=0, help="For the weights and the episodes.")]
PpoSettings = Annotated[
    list[str] | None, typer.Option(help="A setting of PPO, such as lr=0.001. Repeat it.")
]


def parse_settings(texts: Sequence[str] | None) -> dict[str, float]:
    try:
        pairs = (text.partition("=")[::2] for text in texts or ())
        return {name: float(value) for name, value in pairs}
    except ValueError:
        raise ValueError("--ppo takes a name and a number, such as lr=0.001") from None


def parse_options(words: Sequence[str]) -> dict[str, Any]:
    """An id's options, from `--name value` or `--name=value`. A value may be JSON."""
    options, rest = {}, iter(words)
    for word in rest:
        if not word.startswith("--"):
            raise ValueError(f"unexpected {word!r}; options follow the id, as --name value")
        name, joined, value = word.removeprefix("--").partition("=")
        text = value if joined else next(rest, None)
        if text is None or (text.startswith("--") and not joined):
            raise ValueError(f"--{name} needs a value")
        key = name.replace("-", "_")
        try:
            options[key] = json.loads(text)
        except json.JSONDecodeError as error:
            if text.startswith("{") and text.endswith("}"):
                raise ValueError(f"--{name} is not valid JSON: {error}") from None
            options[key] = text
    return options


def parse_id_options(env_id: str, words: Sequence[str]) -> dict[str, Any]:
    """Only names that the id has, so that none is taken for another parameter of `make`."""
    options = parse_options(words)
    find_spec(env_id).check_names(options)
    return options


def parse_fixtures(
    words: Sequence[str], suite: str | None, seeds: int
) -> tuple[str, list[Fixture]]:
    """A title and the episodes for an id with its options, or for a suite."""
    names_id = bool(words) and not words[0].startswith("--")
    if names_id == (suite is not None):
        raise ValueError("give either an id, such as ecom-365, before its options, or --suite")
    if suite is not None:
        return f"the {suite} suite", suite_fixtures(suite, parse_options(words))
    env_id, options = words[0], parse_id_options(words[0], words[1:])
    return f"{env_id}, {seeds} seeds", [Fixture(env_id, options, seed) for seed in range(seeds)]


def parse_policies(texts: Sequence[str]) -> PolicyName:
    """Each is POLICY, ROLE=POLICY or SEAT=POLICY. Several for one seat are drawn from."""
    by_seat: dict[str, list[Player]] = {}
    for text in texts:
        seat, joined, name = text.partition("=")
        if not (joined and seat.isidentifier()) or Path(text).exists():
            seat, name = "", text
        by_seat.setdefault(seat, []).append(parse_policy(name))
    if "" in by_seat and len(by_seat) > 1:
        raise ValueError("give each policy its role or seat, as in --policy buyer=reference")
    return by_seat.get("", by_seat)


def parse_policy(text: str) -> Player:
    module, colon, name = text.partition(":")
    if not (colon and name.isidentifier()):
        return text
    if module.endswith(".py") or not all(part.isidentifier() for part in module.split(".")):
        advice = "name a module as Python imports it from here, such as my_policy:factory"
        raise ValueError(f"{module!r} is not a module's name; {advice}")
    sys.path.insert(0, str(Path.cwd()))
    factory: Player | None = getattr(importlib.import_module(module), name, None)
    if not callable(factory):
        raise ValueError(f"{module} has no policy factory {name!r}")
    return factory
