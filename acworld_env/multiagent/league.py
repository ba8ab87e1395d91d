"""Cross-play: every policy in every role, among every other, on the same seeds."""

import hashlib
import json
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import chain
from pathlib import Path
from types import CellType, FunctionType
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from pydantic_core import to_jsonable_python

from acworld_env.evaluation import Interval
from acworld_env.multiagent.folder import LeagueFolder
from acworld_env.multiagent.matches import Episodes, by_seed, play_lineup
from acworld_env.multiagent.page import league_page
from acworld_env.multiagent.standings import POPULATION, REFERENCE, Cell, Seating, Standings, rate
from acworld_env.multiagent.table import Entrant, Table, check_seeds, pinned
from acworld_env.scenarios.network_policy import NetworkFactory
from acworld_tasks.options import paths_as_text

MAX_POLICIES = 64
PAGE, RESULTS = "league.html", "league.json"

Lineup = tuple[tuple[str, str], ...]
"""The name of each free seat's policy."""


class _Pairing(NamedTuple):
    role: str
    seats: Seating
    policy: str
    others: str


class _Values(NamedTuple):
    """By seed."""

    gains: NDArray[np.float64]
    scores: NDArray[np.float64]
    market: dict[str, NDArray[np.float64]]


def _name_of(policy: Any) -> str:
    if not callable(policy):
        return str(policy)
    named = policy if hasattr(policy, "__qualname__") else type(policy)
    return str(getattr(policy, "path", f"{named.__module__}:{named.__qualname__}"))


def _named(table: Table, policies: Sequence[Entrant] | Mapping[str, Entrant]) -> dict[str, Entrant]:
    if isinstance(policies, str | Path):
        raise TypeError(f"policies takes a list or a dict, such as [{str(policies)!r}]")
    if not 1 <= len(policies) <= MAX_POLICIES:
        raise ValueError(f"a league takes 1 to {MAX_POLICIES} policies, not {len(policies)}")
    if not isinstance(policies, Mapping):
        names = list(map(_name_of, policies))
        if twice := [name for name in names if names.count(name) > 1]:
            raise ValueError(f"two policies are called {twice[0]!r}; give each a name of its own")
        policies = dict(zip(names, policies, strict=True))
    for name in (REFERENCE, POPULATION):
        if policies.get(name, name) != name:
            raise ValueError(f"the name {name!r} is kept for the built-in policy")
    for name in chain(table.seats, *table.seats.values()):
        if name in policies:
            raise ValueError(f"a policy plays every role in a league, so do not call one {name!r}")
    return {name: pinned(policy) for name, policy in policies.items()} | {REFERENCE: REFERENCE}


def _described(policy: Any) -> str:
    """With its plain bound values, since all that one function or class makes share a name."""
    if isinstance(policy, partial):
        name, bound = _described(policy.func), [*policy.args, *chain(*policy.keywords.items())]
    elif isinstance(policy, FunctionType):
        cells = policy.__closure__ or ()
        enclosed = (cell.cell_contents for cell in cells if cell != CellType())  # if assigned
        name, bound = _name_of(policy), [*enclosed, *(policy.__defaults__ or ())]
    else:
        name, bound = _name_of(policy), [*getattr(policy, "__dict__", {}).values()]
    plain = [value for value in bound if isinstance(value, str | int | float | Path)]
    return f"{name} {plain}" if plain else name


def _fingerprint(table: Table, policy: Entrant) -> str:
    """A network is known by its weights, since a run's folder may hold newer ones by now."""
    factory, digest = table.factory(policy), hashlib.sha256()
    if not isinstance(factory, NetworkFactory):
        return _described(policy)
    for role in table.env.scenario.roles:
        if factory.fits(table.env, role.agents[0]):
            for _, array in sorted(factory.fitted(table.env, role.agents[0])[1].items()):
                digest.update(array.tobytes())
            digest.update(b"greedy" * factory.is_greedy(role.name))
    return digest.hexdigest()


def _settings(
    table: Table, entrants: Mapping[str, Entrant], seeds: list[int], versions: Mapping[str, str]
) -> dict[str, Any]:
    options = table.env.scenario.options.model_copy(update={"opponents": {}})
    return {
        "id": table.env_id,
        "options": to_jsonable_python(options, fallback=_name_of),
        "files": table.env.scenario.external(),
        "opponents": {
            agent: [_fingerprint(table, player) for player in players]
            for agent, players in table.fixed.items()
        },
        "policies": {
            name: _fingerprint(table, policy) + versions.get(name, "")
            for name, policy in entrants.items()
        },
        "seeds": seeds,
    }


def _schedule(
    table: Table, entrants: Sequence[str], roles: Mapping[str, Sequence[str]]
) -> Iterator[tuple[_Pairing, dict[str, Lineup]]]:
    """Each pairing, with the lineup in which each seat of its role is judged. `roles` says what
    each policy can play, and has the entrants and the population."""
    for role, own in table.seats.items():
        seatings: tuple[Seating, ...] = ("one", "all") if len(own) > 1 else ("one",)
        for others in roles:
            around = {
                agent: others if each in roles[others] else REFERENCE
                for each, agents in table.seats.items()
                for agent in agents
            }
            for policy in (name for name in entrants if role in roles[name]):
                for seats in seatings:
                    taken = {seat: [seat] if seats == "one" else own for seat in own}
                    lineups = {
                        seat: tuple((around | dict.fromkeys(agents, policy)).items())
                        for seat, agents in taken.items()
                    }
                    yield _Pairing(role, seats, policy, others), lineups


def _values(played: Mapping[str, Episodes]) -> _Values:
    names = next(iter(played.values())).market
    return _Values(
        by_seed(episodes.gains[seat] for seat, episodes in played.items()),
        by_seed(episodes.scores[seat] for seat, episodes in played.items()),
        {
            name: by_seed(np.array(each.market[name], float) for each in played.values())
            for name in names
        },
    )


def _cell(pairing: _Pairing, own: _Values, reference: _Values) -> Cell:
    known = {name: values[~np.isnan(values)].tolist() for name, values in own.market.items()}
    return Cell(
        *pairing,
        gain=Interval.of(own.gains.tolist()),
        score=Interval.of(own.scores.tolist()),
        over_reference=Interval.of((own.gains - reference.gains).tolist()),
        market={name: Interval.of(values) for name, values in known.items() if values},
    )


def _standings(table: Table, values: Mapping[_Pairing, _Values]) -> Standings:
    cells = [
        _cell(pairing, own, values[pairing._replace(policy=REFERENCE)])
        for pairing, own in values.items()
    ]
    gains: dict[str, dict[str, list[NDArray[np.float64]]]] = {role: {} for role in table.seats}
    for pairing in sorted(values):
        if pairing.seats == "one":
            gains[pairing.role].setdefault(pairing.policy, []).append(values[pairing].gains)
    ratings = {role: rate(own) for role, own in gains.items()}
    split = table.env.scenario.options.split
    return Standings(table.env_id, split, table.parts.payoffs.name, cells, ratings)


def league(
    env_id: str,
    policies: Sequence[Entrant] | Mapping[str, Entrant],
    seeds: Iterable[int] = range(50),
    *,
    out: str | Path | None = None,
    versions: Mapping[str, str] | None = None,
    on_progress: Callable[[int, int], None] = lambda played, lineups: None,
    **options: Any,
) -> Standings:
    """Play each policy in each role, among each of the others and among the population.

    A dict gives the policies names. The reference always takes part, and the split is `test`
    unless an option says otherwise. The folder `out` gets the results, a page, and all that the
    same call needs in order to resume. `versions` gives a policy's name any text, such as a
    commit, that must be the same on resuming.
    """
    table, seeds = Table(env_id, {"split": "test", **options}), check_seeds(seeds)
    if sum(map(len, table.seats.values())) < 2:
        advice = "use market-5x5 or ecom-arena, or compare policies with `acworld eval`"
        raise ValueError(f"a league needs at least two free seats; {advice}")
    entrants = _named(table, policies)
    players = entrants | ({POPULATION: POPULATION} if POPULATION in table.parts.policies else {})
    roles = {name: table.roles_of(policy) for name, policy in players.items()}
    folder = None
    if out is not None:
        folder = LeagueFolder(Path(out), _settings(table, entrants, seeds, versions or {}))
    schedule = dict(_schedule(table, list(entrants), roles))
    lineups = dict.fromkeys(lineup for own in schedule.values() for lineup in own.values())
    played: dict[Lineup, Episodes] = {}
    for lineup in lineups:
        seated = {seat: paths_as_text(players[name]) for seat, name in lineup}
        play = partial(play_lineup, table, seated, seeds)
        played[lineup] = folder.kept(dict(lineup), play) if folder else play()
        on_progress(len(played), len(lineups))
    values = {
        pairing: _values({seat: played[lineup] for seat, lineup in own.items()})
        for pairing, own in schedule.items()
    }
    standings = _standings(table, values)
    if folder:
        folder.write(RESULTS, json.dumps(standings.as_json(), indent=1))
        folder.write(PAGE, league_page(standings))
    return standings
