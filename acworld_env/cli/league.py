"""`acworld league`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from acworld_env.cli.arguments import AsJson, EnvId, Seeds, parse_id_options, parse_policy
from acworld_env.cli.printing import console, interval, print_json, print_table, progress_bar
from acworld_env.core.formatting import number
from acworld_tasks.registry import find_spec

if TYPE_CHECKING:
    from acworld_env.multiagent.standings import Standings


def _by_name(texts: list[str]) -> dict[str, str]:
    entrants = {}
    for text in texts:
        name, joined, policy = text.partition("=")
        if not (name and joined) or Path(text).exists():
            name = policy = text
        if name in entrants:
            raise ValueError(f"two policies are called {name!r}; give each a name of its own")
        entrants[name] = policy
    return entrants


def _print_role(standings: "Standings", role: str) -> None:
    table, among = standings.table(role), standings.among_population(role)
    others = list(next(iter(table.values())))
    rows = [[name, *(interval(row[each].gain) for each in others)] for name, row in table.items()]
    title = f"One {role}'s {standings.gain_name}, when the column's policy plays the other seats"
    print_table(title, ["", *others], rows)
    market = list(dict.fromkeys(name for cell in among.values() for name in cell.market))
    rows = []
    for name, rating in standings.ratings[role].items():
        rows.append([name, f"{rating.mu:.1f} ± {rating.sigma:.1f}"])
        if cell := among.get(name):
            means = {measure: value.mean for measure, value in cell.market.items()}
            rows[-1] += [interval(cell.over_reference), number(cell.score.mean)]
            rows[-1] += [number(means.get(measure)) for measure in market]
    headings = ["over the reference", "score", *market] if among else []
    title = f"Ratings as a {role}, and results among the {standings.split} split's population"
    print_table(title, ["", "rating", *headings], rows)


def league(
    context: typer.Context,
    env_id: EnvId,
    policy: Annotated[
        list[str],
        typer.Option(
            help="A name, a checkpoint, or module:factory. Repeat it for each policy. "
            "NAME=POLICY gives one a name for the tables."
        ),
    ],
    seeds: Seeds = 50,
    out: Annotated[
        Path | None, typer.Option(help="The league's folder; by default leagues/ID.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Play policies among each other and among the held-out population, in every seat.

    The id's own options follow as --name value; the split is test unless given. Run the same
    command again to resume.
    """
    from acworld_env.multiagent.league import PAGE
    from acworld_env.multiagent.league import league as play_league

    options, typed = parse_id_options(env_id, context.args), _by_name(policy)
    entrants = {name: parse_policy(text) for name, text in typed.items()}
    # Two factories of a module may have been made by one function, and so have the same name.
    versions = {name: text for name, text in typed.items() if callable(entrants[name])}
    folder = out or Path("leagues", find_spec(env_id).name)
    with progress_bar("Playing") as show:
        standings = play_league(
            env_id,
            entrants,
            range(seeds),
            out=folder,
            versions=versions,
            on_progress=show,
            **options,
        )
    if as_json:
        print_json(standings.as_json())
        return
    for role in standings.ratings:
        _print_role(standings, role)
    console().print(f"Heat maps, with welfare and prices: {folder / PAGE}", soft_wrap=True)
