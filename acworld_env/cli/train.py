"""`acworld train`."""

import math
from pathlib import Path
from typing import Annotated, Any

import typer
from rich.console import Console
from rich.progress import Progress
from typer import Option

from acworld_env.cli.arguments import AsJson, EnvId, parse_options
from acworld_env.cli.printing import console, print_json
from acworld_env.core.formatting import number
from acworld_env.learning.saved import MAX_WIDTH, checkpoints, load_policy
from acworld_tasks.registry import find_spec

_MINUTES = 10
_WIDTH = 32
_SHOWN = ("score", "final_assets", "efficiency")
_LINE_SECONDS = 10


def _describe(row: dict[str, float]) -> str:
    shown = [f"{k} {number(value)}" for k, value in row.items() if k.partition("/")[2] in _SHOWN]
    return ", ".join([f"{row['seconds']:.0f} s", f"{row['steps']:,} steps", *shown])


def train(
    context: typer.Context,
    env_id: EnvId,
    out: Annotated[Path | None, Option(help="The run's folder; by default runs/ID.")] = None,
    minutes: Annotated[
        float | None, Option(min=0.01, help=f"Of the whole run; {_MINUTES} without --steps.")
    ] = None,
    steps: Annotated[int | None, Option(min=1, help="Of the whole run.")] = None,
    resume: Annotated[bool, Option("--resume", help="Go on from the last checkpoint.")] = False,
    runners: Annotated[int, Option(min=0, max=1024, help="Processes that sample.")] = 0,
    ray_address: Annotated[str | None, Option(help="HOST:PORT of a Ray cluster to use.")] = None,
    seed: Annotated[int, Option(help="For the weights and the episodes.")] = 0,
    width: Annotated[
        int | None, Option(min=1, max=MAX_WIDTH, help=f"Of the layers; {_WIDTH} by default.")
    ] = None,
    start_from: Annotated[
        Path | None, Option("--from", help="A checkpoint whose weights a new run starts from.")
    ] = None,
    device: Annotated[str, Option(help="Where the learner runs, such as cuda.")] = "cpu",
    as_json: AsJson = False,
) -> None:
    """Train a policy for each role with RLlib's PPO.

    The id's own options follow as --name value. The year's --days-per-step is 7 unless given.
    """
    spec, given = find_spec(env_id), parse_options(context.args)
    folder = out or Path("runs", spec.name)
    options: dict[str, Any] = {"days_per_step": 7} if "days" in spec.options.model_fields else {}
    if resume and checkpoints(folder) and (saved := load_policy(folder).recipe).is_for(env_id):
        options, width = saved.options, width or saved.width
        if env_id == spec.name:  # a run stays on the version that it began with
            spec = find_spec(env_id := saved.env_id)
    elif start_from is not None:
        width = width or load_policy(start_from).recipe.width
    spec.parse(options := options | given)
    most_steps, most_minutes = steps or math.inf, minutes or (math.inf if steps else _MINUTES)

    from acworld_env import rllib
    from acworld_env.rllib.training import check_folder

    rllib.quieten()
    config = rllib.ppo_config(
        env_id, runners=runners, seed=seed, width=width or _WIDTH, device=device, **options
    )
    check_folder(config, folder, resume)
    rllib.start_ray(ray_address, cpus=runners + 1)
    latest: dict[str, float] = {}
    with Progress(console=Console(stderr=True, highlight=False), transient=True) as bar:
        task, printed_at = bar.add_task("Training", total=1), -math.inf
        rows = rllib.train(
            config,
            folder,
            steps=most_steps,
            minutes=most_minutes,
            resume=resume,
            start_from=start_from,
        )
        for row in rows:
            latest |= row
            done = max(row["steps"] / most_steps, row["seconds"] / 60 / most_minutes)
            bar.update(task, completed=done)
            if done >= 1 or row["seconds"] - printed_at >= _LINE_SECONDS:
                bar.console.print(_describe(latest), soft_wrap=True)
                printed_at = row["seconds"]
    checkpoint = checkpoints(folder)[-1]
    if as_json:
        print_json({"checkpoint": checkpoint, "progress": latest})
    elif latest:
        line = f"Saved {checkpoint}. To test it: acworld eval {spec.name} --policy {folder}"
        console().print(line, soft_wrap=True)
    else:
        console().print(f"{folder} has had its budget; give more --minutes or --steps to go on")
