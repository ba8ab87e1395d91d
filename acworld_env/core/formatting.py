"""Numbers and results in words, for tables and pictures."""

from acworld_env.core.results import Result


def number(value: float | None) -> str:
    if value is None:
        return "n/a"
    if abs(value) >= 1000 or value == int(value):
        return f"{value:,.0f}"
    return f"{value:.2f}" if abs(value) >= 2 else f"{value:.3f}"


def result_cells(result: Result) -> dict[str, str]:
    return {
        "stop reason": result.stop_reason or "still playing",
        **{name: number(value) for name, value in result.metrics.items()},
        "score": number(result.score),
        **{f"  {name}": number(rate) for name, rate in result.predicates.items()},
    }
