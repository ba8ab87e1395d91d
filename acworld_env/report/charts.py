"""Plotly figures, as the plain dicts that the page's script draws."""

import html
from collections.abc import Mapping, Sequence
from typing import Any

from acworld_env.core.colours import BLUE, PALETTE, RED

Figure = dict[str, Any]

_LONGEST_LABEL = 44


def label(text: str) -> str:
    """Plotly reads tags in its labels, so a user's text has to be escaped."""
    short = text if len(text) <= _LONGEST_LABEL else f"{text[: _LONGEST_LABEL - 1]}…"
    return html.escape(short, quote=False)


def figure(traces: Sequence[Figure], x: str, y: str, height: int = 360, **layout: Any) -> Figure:
    def axis(title: str) -> Figure:
        return {"title": {"text": title}, "automargin": True, "gridcolor": "#e8e8e8"}

    shared = {
        "height": height,
        "margin": {"t": 30, "r": 10, "b": 10, "l": 10},
        "colorway": PALETTE,
        "legend": {"orientation": "h", "y": 1.02, "yanchor": "bottom"},
        "xaxis": axis(x) | layout.pop("xaxis", {}),
        "yaxis": axis(y) | layout.pop("yaxis", {}),
    }
    return {"data": list(traces), "layout": shared | layout}


def line(name: str, x: Sequence[Any], y: Sequence[float], **style: Any) -> Figure:
    return {"mode": "lines", "name": label(name), "x": list(x), "y": list(y), "line": style}


def bars(values: Sequence[tuple[str, float]], x: str, colour: str = BLUE) -> Figure:
    """Horizontal, the first on top. Two bars may have the same name."""
    names, lengths = [label(name) for name, _ in values], [length for _, length in values]
    trace = {
        "type": "bar",
        "orientation": "h",
        "x": lengths,
        "y": list(range(len(values))),
        "marker": {"color": [colour if length >= 0 else RED for length in lengths]},
        "hovertemplate": "%{x:,.0f}<extra></extra>",
    }
    rows: Figure = {"tickvals": trace["y"], "ticktext": names, "autorange": "reversed"}
    rows |= {"showgrid": False, "ticklabelstandoff": 6}
    return figure([trace], x, "", height=110 + 24 * len(values), yaxis=rows)


def curves(series: Mapping[str, tuple[Sequence[Any], Sequence[float]]], x: str, y: str) -> Figure:
    traces = [line(name, *points, shape="hv") for name, points in series.items()]
    return figure(traces, x, y, showlegend=True)
