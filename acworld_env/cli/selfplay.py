"""`acworld selfplay`."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated

import typer

from acworld_env.cli.arguments import (
    EnvId,
    PpoSettings,
    Roles,
    TrainingSeed,
    parse_id_options,
    parse_policy,
    parse_settings,
)
from acworld_env.cli.printing import console
from acworld_env.core.formatting import number


def _print_progress(steps: int, gains: Mapping[str, float]) -> None:
    if gains:
        means = ", ".join(f"{role} {number(gain)}" for role, gain in gains.items())
        console().print(f"{steps:,} steps, mean gain: {means}", soft_wrap=True)


def selfplay(
    context: typer.Context,
    env_id: EnvId,
    out: Annotated[Path, typer.Option(help="The .npz file to write, now and then.")],
    steps: Annotated[int, typer.Option(min=1, help="Over all worlds.")] = 300_000,
    pool: Annotated[
        list[str] | None,
        typer.Option(help="An opponent: any policy, or past for earlier checkpoints. Repeat it."),
    ] = None,
    start: Annotated[
        str | None, typer.Option("--from", help="A policy to start from; a script is cloned.")
    ] = None,
    role: Roles = None,
    ppo: PpoSettings = None,
    seed: TrainingSeed = 0,
) -> None:
    """Train a network for each role with the compact PPO, alone or against a pool.

    The id's own options follow as --name value. The year's --days-per-step is 7 unless given.
    """
    from acworld_env.multiagent.self_play import self_play

    self_play(
        env_id,
        out,
        steps,
        pool=[parse_policy(member) for member in pool or ()],
        start=None if start is None else parse_policy(start),
        roles=role,
        settings=parse_settings(ppo),
        seed=seed,
        on_progress=_print_progress,
        **parse_id_options(env_id, context.args),
    )
    console().print(f"Saved {out}. It can be given wherever a policy can.", soft_wrap=True)
