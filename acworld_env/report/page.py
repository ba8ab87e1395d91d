"""Assembling the page of one or more episode files."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import islice

from acworld_env.core.formatting import result_cells
from acworld_env.episodes.replay import Episode
from acworld_env.report import charts
from acworld_env.report.rendering import render
from acworld_env.report.seats import MOST_AGENTS, SeatView, seat_views
from acworld_env.report.section import Chart, Curve, Reporter
from acworld_tasks.advice import needing_extra

with needing_extra("plot"):
    from plotly.offline import get_plotlyjs


def report_page(episodes: Sequence[tuple[str, Episode]], reporter: Reporter) -> str:
    """One episode in full or, given several, all of them side by side and then each in full."""
    sections = []
    columns: dict[str, dict[str, str]] = {}
    headlines: dict[str, dict[str, str]] = {}
    curves: defaultdict[Chart, dict[str, Curve]] = defaultdict(dict)
    for name, episode in episodes:
        results, prefix = episode.results(), f"{name}: " if len(episodes) > 1 else ""
        shown, first = dict(islice(results.items(), MOST_AGENTS)), next(iter(results.values()))
        section, seats = reporter(episode, shown), seat_views(episode, shown)
        columns |= {prefix + agent: result_cells(result) for agent, result in shown.items()}
        for agent, seat in seats.items():
            headlines[prefix + agent] = _headline(seat, section.headlines[agent])
        curves[section.chart] |= {prefix + agent: line for agent, line in section.curves.items()}
        sections.append(
            {
                "name": name,
                "about": {"id": first.env_id, "seed": first.seed, **first.labels},
                "digest": episode.digest(),
                "unlisted": len(results) - len(shown),
                "seats": seats,
                **section.content,
            }
        )
    overview = {
        chart.title: charts.curves(lines, chart.x_label, chart.y_label)
        for chart, lines in curves.items()
        if len(lines) >= chart.min_curves
    }
    return render(
        "page.html",
        sections=sections,
        headlines=headlines,
        columns=columns,
        overview=overview,
        plotly=get_plotlyjs(),
    )


def _headline(seat: SeatView, own: Mapping[str, str]) -> dict[str, str]:
    count = len(seat.result.predicates)
    return {
        "Score": f"{seat.result.score:.2f} of 1",
        **own,
        "Predicates with full credit": f"{count - len(seat.missed)} of {count}",
        "Ending": seat.ending,
    }
