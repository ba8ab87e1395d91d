"""`acworld mcp`, `acworld serve` and `acworld serve-many`."""

import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from acworld_env.cli.arguments import EnvId, parse_options
from acworld_env.servers.pool import Pool
from acworld_env.servers.solo import Solo
from acworld_tasks.advice import suggestion
from acworld_tasks.registry import SPECS

Seed = Annotated[
    int | None, typer.Option(help="By default the saved episode's, or else a secret random one.")
]
Agent = Annotated[str | None, typer.Option(help="The seat to offer; by default the first.")]
Save = Annotated[
    Path | None, typer.Option(help="Keep the episode in this file, and resume it from there.")
]
Port = Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free one.")]
Token = Annotated[
    str | None, typer.Option(envvar="ACWORLD_TOKEN", help="By default, a random one.")
]


@contextmanager
def _ending_with(last_act: Callable[[], None]) -> Iterator[None]:
    """A signal ends the process outright, since threads that compile or read cannot be stopped."""

    def die(number: int, _: object) -> None:
        signal.signal(number, signal.SIG_DFL)
        last_act()
        signal.raise_signal(number)

    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, die)
    try:
        yield
    finally:
        last_act()


def mcp(
    context: typer.Context, env_id: EnvId, seed: Seed = None, agent: Agent = None, save: Save = None
) -> None:
    """Offer one episode as an MCP server, over standard input and output."""
    solo = Solo(env_id, parse_options(context.args), seed=seed, agent=agent, save=save)
    with _ending_with(solo.flush):
        from acworld_env.servers.mcp import serve_stdio

        serve_stdio(solo)


def serve(
    context: typer.Context,
    env_id: EnvId,
    seed: Seed = None,
    agent: Agent = None,
    save: Save = None,
    host: str = "127.0.0.1",
    port: Port = 8765,
    token: Token = None,
) -> None:
    """Offer one episode over HTTP, by E-Commerce Bench's protocol for outside agents."""
    from acworld_env.servers.agent_routes import agent_app
    from acworld_env.servers.http import serve_http

    solo = Solo(env_id, parse_options(context.args), seed=seed, agent=agent, save=save)
    with _ending_with(solo.flush):
        solo.start()
        solo.keep_opening()
        serve_http(partial(agent_app, solo.session, solo.agent), host, port, token)


def serve_many(
    context: typer.Context,
    max_sessions: Annotated[int, typer.Option(min=1, help="Also the most snapshots.")] = 256,
    idle_seconds: Annotated[
        float, typer.Option(min=1, help="A session or snapshot unused for so long is dropped.")
    ] = 1800,
    host: str = "127.0.0.1",
    port: Port = 8765,
    token: Token = None,
) -> None:
    """Host many episodes of any id over HTTP. Other options are defaults for ids that have them."""
    from acworld_env.servers.http import serve_http
    from acworld_env.servers.trainer_routes import trainer_app

    defaults = parse_options(context.args)
    known = {name for spec in SPECS.values() for name in spec.options.model_fields}
    for name in defaults.keys() - known:
        raise ValueError(f"no id has an option {name!r}; {suggestion(name, sorted(known))}")
    with _ending_with(lambda: None):
        app = partial(trainer_app, Pool(max_sessions, idle_seconds), defaults)
        serve_http(app, host, port, token)
