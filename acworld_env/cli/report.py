"""`acworld report`."""

from pathlib import Path
from typing import Annotated

import typer

from acworld_env.episodes.replay import replay_each
from acworld_env.scenarios import report_section
from acworld_tasks.atomic import replacing

Moved = Annotated[Path | None, typer.Option(help="Where it is now, if it has moved.")]


def report(
    files: Annotated[list[Path], typer.Argument(help="Episode files; several are compared.")],
    out: Annotated[Path, typer.Option(help="The page to write.")] = Path("run.html"),
    market: Moved = None,
    catalog: Moved = None,
) -> None:
    """Draw episode files as one HTML page that works offline."""
    from acworld_env.report.page import report_page

    if out.resolve() in map(Path.resolve, files):
        raise ValueError(f"{out} is one of the episode files; choose another --out")
    moved = {name: path for name, path in (("market", market), ("catalog", catalog)) if path}
    distinct = len({file.name for file in files}) == len(files)
    names = [file.name if distinct else str(file) for file in files]
    page = report_page(list(zip(names, replay_each(files, moved), strict=True)), report_section)
    with replacing(out) as file:
        file.write(page.encode(errors="replace"))
    print(f"wrote {out}")
