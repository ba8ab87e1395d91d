"""What a league found: a payoff table, and ratings."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from acworld_env.evaluation import Interval
from acworld_tasks.advice import needing_extra

with needing_extra("league"):
    from openskill.models import PlackettLuce

Seating = Literal["one", "all"]
"""Whether a policy plays one seat of its role, each in turn, or all of them at once."""

POPULATION, REFERENCE = "population", "reference"


class Cell(NamedTuple):
    """How `policy` does in `role` when `others` plays the remaining seats."""

    role: str
    seats: Seating
    policy: str
    others: str
    gain: Interval
    """Of one seat that the policy plays, as is the score."""
    score: Interval
    over_reference: Interval
    """Its gain less the reference's in its place, paired by seed."""
    market: dict[str, Interval]
    """Welfare and prices, over all agents."""


class Rating(NamedTuple):
    """A Plackett-Luce skill and its standard deviation. A newcomer has 25 and 8.3."""

    mu: float
    sigma: float


def rate(gains: Mapping[str, Sequence[NDArray[np.float64]]]) -> dict[str, Rating]:
    """Each policy has an array by seed for each set of others. As in duplicate bridge, a match
    ranks the policies by what they gained from the same seats, seed and others."""
    model, names = PlackettLuce(tau=0), sorted(gains)
    teams = [[model.rating()] for _ in names]
    for match in np.transpose([gains[name] for name in names]).reshape(-1, len(names)):
        if len(names) > 1:
            teams = model.rate(teams, scores=match.tolist())
    rated = {
        name: Rating(team[0].mu, team[0].sigma) for name, team in zip(names, teams, strict=True)
    }
    return dict(sorted(rated.items(), key=lambda item: -item[1].mu))


@dataclass(frozen=True)
class Standings:
    env_id: str
    split: str
    gain_name: str
    cells: list[Cell]
    ratings: dict[str, dict[str, Rating]]
    """By role and policy, the best first."""

    def table(self, role: str, seats: Seating = "one") -> dict[str, dict[str, Cell]]:
        """By policy, the best rated first, and then by the others' policy."""
        rows: dict[str, dict[str, Cell]] = {policy: {} for policy in self.ratings[role]}
        for cell in self.cells:
            if (cell.role, cell.seats) == (role, seats):
                rows[cell.policy][cell.others] = cell
        return {policy: row for policy, row in rows.items() if row}

    def among_population(self, role: str) -> dict[str, Cell]:
        """By policy. On the test split, none of the members is in the training population."""
        table = self.table(role)
        return {policy: row[POPULATION] for policy, row in table.items() if POPULATION in row}

    def as_json(self) -> dict[str, Any]:
        plain: dict[str, Any] = with_field_names(vars(self))
        return plain


def with_field_names(value: Any) -> Any:
    """Named tuples as dicts, at any depth, since JSON would write them as lists."""
    if hasattr(value, "_asdict"):
        value = value._asdict()
    if isinstance(value, dict):
        return {key: with_field_names(each) for key, each in value.items()}
    return list(map(with_field_names, value)) if isinstance(value, list) else value
