"""Assembling the page."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from acworld_env.episodes.replay import Episode
from acworld_env.figures import number, result_cells
from acworld_env.report import charts
from acworld_env.report.books import Books
from acworld_env.report.decisions import credit_curve, decision_section
from acworld_env.report.year import merchant_section, net_worth
from acworld_tasks.advice import needing_extra
from acworld_tasks.year.scenario import YearScenario

with needing_extra("plot"):
    import jinja2
    from plotly.offline import get_plotlyjs

_MOST_AGENTS = 12
"""Of one episode, in the table of results and in a chart."""

Curves = dict[str, tuple[Sequence[Any], Sequence[float]]]


class _Report:
    def __init__(self, several: bool) -> None:
        self._several = several
        self.sections: list[dict[str, Any]] = []
        self.columns: dict[str, dict[str, str]] = {}
        self.worth: Curves = {}
        self.credit: Curves = {}

    def add(self, name: str, episode: Episode) -> None:
        game, results = episode.game, episode.results()
        first, scenario = next(iter(results.values())), game.scenario
        about = {"id": first.env_id, "seed": first.seed, **first.labels}
        section: dict[str, Any] = {"name": name, "about": about, "merchants": []}
        section["digest"] = episode.digest()
        for agent, result in list(results.items())[:_MOST_AGENTS]:
            label = f"{name}: {agent}" if self._several else agent
            self.columns[label] = result_cells(result)
            if not isinstance(scenario, YearScenario):
                self.credit[label] = credit_curve(game, episode.lineage, agent)
            elif game.seats[agent].role.name == "merchant":
                books = Books(game, game.seats[agent].actor)
                self.worth[label] = net_worth(books)
                shop = merchant_section(game, scenario.market, agent, books, result)
                section["merchants"].append(shop)
        if not isinstance(scenario, YearScenario):
            section["decisions"] = decision_section(episode.lineage, results)
        section["unlisted"] = max(0, len(results) - _MOST_AGENTS)
        section["transcripts"] = episode.transcripts
        self.sections.append(section)


def report_page(episodes: Sequence[tuple[str, Episode]]) -> str:
    """One episode in full or, given several, all of them side by side and then each in full."""
    report = _Report(several=len(episodes) > 1)
    for name, episode in episodes:
        report.add(name, episode)
    overview = {}
    if len(report.worth) > 1:
        overview["Net worth"] = charts.curves(report.worth, "", "¥")
    if report.credit:
        overview["Credit earned, before any cap"] = charts.curves(report.credit, "step", "credit")
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent / "templates"),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters["number"] = number
    return templates.get_template("page.html").render(
        sections=report.sections,
        columns=report.columns,
        measures=dict.fromkeys(name for cells in report.columns.values() for name in cells),
        overview=overview,
        plotly=get_plotlyjs(),
    )
