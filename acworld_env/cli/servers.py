"""`acworld mcp` and `acworld serve`."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from acworld_env.cli.arguments import EnvId, Seed, parse_options
from acworld_env.servers.seat import Seat

Agent = Annotated[str | None, typer.Option(help="The seat to offer; by default the first.")]
Save = Annotated[Path | None, typer.Option(help="Write the episode to this file when it ends.")]


@contextmanager
def _saving(seat: Seat) -> Iterator[None]:
    """Save the episode however the server ends. Harnesses and containers stop one with SIGTERM."""

    def save_and_die(number: int, _: object) -> None:
        seat.save()
        signal.signal(number, signal.SIG_DFL)
        signal.raise_signal(number)

    signal.signal(signal.SIGTERM, save_and_die)
    try:
        yield
    finally:
        seat.save()


def mcp(
    context: typer.Context, env_id: EnvId, seed: Seed = 0, agent: Agent = None, save: Save = None
) -> None:
    """Offer one episode as an MCP server, over standard input and output."""
    from acworld_env.servers.mcp import serve_stdio

    seat = Seat(env_id, parse_options(context.args), seed=seed, agent=agent, save=save)
    with _saving(seat):
        serve_stdio(seat)


def serve(
    context: typer.Context,
    env_id: EnvId,
    seed: Seed = 0,
    agent: Agent = None,
    save: Save = None,
    host: str = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free one.")] = 8765,
    token: Annotated[
        str | None, typer.Option(envvar="ACWORLD_TOKEN", help="By default, a random one.")
    ] = None,
) -> None:
    """Offer one episode over HTTP, by E-Commerce Bench's protocol for outside agents."""
    from acworld_env.servers.http import serve_http

    seat = Seat(env_id, parse_options(context.args), seed=seed, agent=agent, save=save)
    with _saving(seat):
        serve_http(seat, host, port, token)
