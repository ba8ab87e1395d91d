"""Assembling the page."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import islice
from pathlib import Path

from acworld_env.core.formatting import number, result_cells
from acworld_env.episodes.replay import Episode
from acworld_env.report import charts
from acworld_env.report.section import Chart, Curve, Reporter
from acworld_tasks.advice import needing_extra

with needing_extra("plot"):
    import jinja2
    from plotly.offline import get_plotlyjs

_MOST_AGENTS = 12
"""Of one episode, in the table of results and in a chart."""


def report_page(episodes: Sequence[tuple[str, Episode]], reporter: Reporter) -> str:
    """One episode in full or, given several, all of them side by side and then each in full."""
    sections = []
    columns: dict[str, dict[str, str]] = {}
    curves: defaultdict[Chart, dict[str, Curve]] = defaultdict(dict)
    for name, episode in episodes:
        results, prefix = episode.results(), f"{name}: " if len(episodes) > 1 else ""
        shown, first = dict(islice(results.items(), _MOST_AGENTS)), next(iter(results.values()))
        section = reporter(episode, shown)
        columns |= {prefix + agent: result_cells(result) for agent, result in shown.items()}
        curves[section.chart] |= {prefix + agent: line for agent, line in section.curves.items()}
        sections.append(
            {
                "name": name,
                "about": {"id": first.env_id, "seed": first.seed, **first.labels},
                "digest": episode.digest(),
                "unlisted": len(results) - len(shown),
                "transcripts": episode.transcripts,
                **section.content,
            }
        )
    overview = {
        chart.title: charts.curves(lines, chart.x_label, chart.y_label)
        for chart, lines in curves.items()
        if len(lines) >= chart.min_curves
    }
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent / "templates"),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters["number"] = number
    return templates.get_template("page.html").render(
        sections=sections,
        columns=columns,
        measures=dict.fromkeys(name for cells in columns.values() for name in cells),
        overview=overview,
        plotly=get_plotlyjs(),
    )
