"""`acworld report`."""

from pathlib import Path
from typing import Annotated

import typer

from acworld_env.episodes.replay import replay_each
from acworld_env.scenarios import report_section
from acworld_tasks.atomic import check_kind, replacing

Moved = Annotated[Path | None, typer.Option(help="Where it is now, if it has moved.")]


def report(
    files: Annotated[
        list[Path], typer.Argument(help="Episode files, or folders of `acworld llm`.")
    ],
    out: Annotated[Path, typer.Option(help="The page to write.")] = Path("run.html"),
    market: Moved = None,
    catalog: Moved = None,
) -> None:
    """Draw episode files, or rank runs of `acworld llm`, as one HTML page that works offline."""
    if out.is_file() and out.resolve() in map(Path.resolve, files):
        raise ValueError(f"{out} is one of the episode files; choose another --out")
    check_kind(out, "a page", b"<!doctype html>")
    moved = {name: path for name, path in (("market", market), ("catalog", catalog)) if path}
    distinct = len({file.name for file in files} - {""}) == len(files)
    names = [file.name if distinct else str(file) for file in files]
    page = (_ranking if any(map(Path.is_dir, files)) else _episodes)(names, files, moved)
    with replacing(out) as file:
        file.write(page.encode(errors="replace"))
    print(f"wrote {out}")


def _episodes(names: list[str], files: list[Path], moved: dict[str, Path]) -> str:
    from acworld_env.report.page import report_page

    return report_page(list(zip(names, replay_each(files, moved), strict=True)), report_section)


def _ranking(names: list[str], folders: list[Path], moved: dict[str, Path]) -> str:
    from acworld_env.llm.ranking import ranking_page
    from acworld_env.llm.saved import read_run

    for path in folders:
        if not path.is_dir():
            raise ValueError(
                f"{path} is not a folder; give only run folders, or only episode files"
            )
    runs = (read_run(path, moved) for path in folders)
    return ranking_page(dict(zip(names, runs, strict=True)))
