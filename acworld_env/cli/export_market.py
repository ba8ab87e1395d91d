"""`acworld export-market`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from acworld_tasks.year.market.export import export_market as write_folder


def export_market(
    folder: Annotated[Path, typer.Argument(help="A new or empty folder.")],
    market_seed: Annotated[int, typer.Option(min=0, help="Which generated market.")] = 0,
    split: Annotated[Literal["train", "test"], typer.Option(help="Of which split.")] = "train",
) -> None:
    """Write one of the year's generated markets as CSV files, for the option market=PATH."""
    write_folder(folder.expanduser(), split, market_seed)
    print(f"Wrote {folder}; pass it as the option market.")
