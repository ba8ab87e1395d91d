"""Filling in a template, with all text escaped."""

from pathlib import Path
from typing import Any

from acworld_env.core.formatting import number
from acworld_tasks.advice import needing_extra

with needing_extra("plot"):
    import jinja2


def render(template: str, **values: Any) -> str:
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent / "templates"),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters["number"] = number
    return templates.get_template(template).render(**values)
