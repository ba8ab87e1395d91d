"""`acworld ablate`."""

import pkgutil
import sys
from itertools import takewhile
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Option

from acworld_env import ablation
from acworld_env.ablation.plans import EPISODES, STEPS
from acworld_env.ablation.study import grouped
from acworld_env.cli.arguments import AsJson, parse_id_options
from acworld_env.cli.printing import print_json


def _load(text: str) -> Any:
    if ":" not in text:
        return text
    sys.path.insert(0, str(Path.cwd()))
    try:
        return pkgutil.resolve_name(text)
    except (ImportError, AttributeError, ValueError) as error:
        raise ValueError(f"cannot load the arm {text}: {error}") from None


def ablate(
    context: typer.Context,
    out: Annotated[Path, Option(help="The study's folder. It goes on from the runs in there.")],
    arm: Annotated[
        list[str],
        Option(
            help="Repeat it for each arm: a preset, no-NAME, weights and PPO settings such as "
            "evidence=2,choice=1,gamma=1, or module:name for an arm that is written in Python."
        ),
    ],
    seeds: Annotated[int, Option(min=1, max=1000, help="Training seeds for each arm.")] = 5,
    steps: Annotated[int, Option(min=1, help="Of each run.")] = STEPS,
    episodes: Annotated[int, Option(min=1, help="Of the test split, for each run.")] = EPISODES,
    worlds: Annotated[int | None, Option(min=1, help="By default, what suits the id.")] = None,
    as_json: AsJson = False,
) -> None:
    """Compare rewards: train each arm on each id, and judge all on the test split.

    Give one or more ids, and then their options as --name value.
    """
    ids = list(takewhile(lambda word: not word.startswith("--"), context.args))
    if not ids:
        raise ValueError("give at least one id, such as task-negotiation, before its options")
    options, *_ = (parse_id_options(env_id, context.args[len(ids) :]) for env_id in ids)
    arms = {text: _load(text) for text in arm}
    budget: dict[str, Any] = {"steps": steps, "episodes": episodes, "worlds": worlds}
    study = ablation.ablate(ids, arms, out, seeds=seeds, **budget, **options)
    if as_json:
        print_json({"runs": grouped(study.rows, "split")["test"]})
    else:
        print(study)
