"""A league's page. Its heat maps are plain tables, so it needs no script and no network."""

from collections.abc import Callable, Mapping
from pathlib import Path

from acworld_env import report
from acworld_env.core.colours import BLUE, ORANGE
from acworld_env.core.formatting import number
from acworld_env.multiagent.standings import Cell, Standings
from acworld_tasks.advice import needing_extra

with needing_extra("league"):
    import jinja2

_DEEPEST = 150
"""Of 255. Black text stays readable on a colour that is this opaque."""


def _shading(table: Mapping[str, Mapping[str, Cell]]) -> Callable[[Cell], str]:
    """Blue where a policy gains more than the reference in its place, and orange where less."""
    largest = max(abs(cell.over_reference.mean) for row in table.values() for cell in row.values())

    def shade(cell: Cell) -> str:
        share = cell.over_reference.mean / (largest or 1)
        return f"{BLUE if share > 0 else ORANGE}{round(_DEEPEST * abs(share)):02x}"

    return shade


def league_page(standings: Standings) -> str:
    folders = Path(__file__).parent, Path(report.__file__).with_name("templates")
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(folders),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters["number"] = number
    return templates.get_template("league.html").render(standings=standings, shading=_shading)
