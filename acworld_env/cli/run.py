"""`acworld run`."""

from pathlib import Path
from typing import Annotated

import typer

from acworld_env.cli.arguments import (
    AsJson,
    EnvId,
    Policies,
    Seed,
    parse_id_options,
    parse_policies,
)
from acworld_env.cli.printing import console, print_json, print_results
from acworld_env.environments import make
from acworld_env.evaluation import play
from acworld_tasks.atomic import check_target


def run(
    context: typer.Context,
    env_id: EnvId,
    policy: Policies = None,
    seed: Seed = 0,
    save: Annotated[Path | None, typer.Option(help="Write the episode to this file.")] = None,
    as_json: AsJson = False,
) -> None:
    """Play one episode. The id's own options follow as --name value, such as --days 90."""
    if save:
        check_target(save)
    env = make(env_id, **parse_id_options(env_id, context.args))
    play(env, parse_policies(policy or ["reference"]), seed)
    if save:
        env.save(save)
    if as_json:
        print_json({"digest": env.digest(), "results": env.results()})
    else:
        print_results(env.results())
        console().print(f"digest {env.digest()}")
