"""`acworld replay`."""

from pathlib import Path
from typing import Annotated

import typer

from acworld_env.cli.arguments import AsJson, parse_options
from acworld_env.cli.printing import console, print_json, print_results
from acworld_env.episodes.replay import replay_each


def replay(
    context: typer.Context,
    file: Annotated[Path, typer.Argument(help="An episode file.")],
    lineage: Annotated[bool, typer.Option("--lineage", help="Print every decision too.")] = False,
    as_json: AsJson = False,
) -> None:
    """Run an episode file again and check that it comes out the same.

    If a file that it was played on has moved, say where to: --market PATH or --catalog PATH.
    """
    (episode,) = replay_each([file], parse_options(context.args))
    if as_json:
        decisions = {"lineage": episode.lineage} if lineage else {}
        print_json({"digest": episode.digest(), "results": episode.results(), **decisions})
        return
    for decision in episode.lineage if lineage else ():
        line = "{sequence:>6} t={time} {actor}: {command} -> {verdict}".format(**decision)
        credits = [f"{name} {change:+.2f}" for name, change in decision["predicates"].items()]
        print(line, *credits, sep=", ")
    print_results(episode.results())
    console().print(f"replayed exactly; digest {episode.digest()}")
