"""`acworld import`."""

from pathlib import Path
from typing import Annotated

import typer

from acworld_env.cli.arguments import AsJson
from acworld_env.cli.printing import console, print_json, print_table
from acworld_tasks.catalog.stored import may_replace, save_catalog
from acworld_tasks.importing.amounts import Mark
from acworld_tasks.importing.columns import HEADINGS
from acworld_tasks.importing.listings import import_catalog
from acworld_tasks.importing.report import Report, Tally

_COLUMN_HELP = (
    "Say where a field is, or leave HEADING out to ignore the field. May be repeated. "
    f"Fields: {', '.join(HEADINGS)}."
)


def import_(
    file: Annotated[Path, typer.Argument(help="A CSV or TSV file with names and prices.")],
    out: Annotated[Path, typer.Option(help="Where to write the catalogue.")],
    column: Annotated[
        list[str] | None, typer.Option(metavar="FIELD=HEADING", help=_COLUMN_HELP)
    ] = None,
    currency: Annotated[str | None, typer.Option(help="Which to take, of several.")] = None,
    decimal: Annotated[
        Mark | None, typer.Option(help="The decimal mark, where 1,299 reads two ways.")
    ] = None,
    encoding: Annotated[str, typer.Option(help="Such as cp1252, gb18030 or utf-16.")] = "utf-8",
    separator: Annotated[str | None, typer.Option(help="If the wrong one is found.")] = None,
    as_json: AsJson = False,
) -> None:
    """Turn a shop's product export into a catalogue, for the option catalog=PATH."""
    if not may_replace(out):
        raise ValueError(f"{out} exists and is not a catalogue; choose another --out")
    columns = {}
    for text in column or ():
        field, equals, heading = text.partition("=")
        if not equals:
            raise ValueError(f"--column takes FIELD=HEADING, as in price=Retail, and not {text!r}")
        columns[field.strip().lower()] = heading.strip()
    catalog, report = import_catalog(file, columns, currency, decimal, encoding, separator)
    save_catalog(catalog, out)
    if as_json:
        print_json(report)
    else:
        _print_report(report, out)


def _print_report(report: Report, out: Path) -> None:
    print_table("Columns", ["field", "heading"], report.columns.items(), numbers=False)
    for title, tallies in (("Left out", report.left_out), ("Changed", report.changed)):
        if tallies:
            print_table(title, ["why", "count", "rows"], map(_tally_row, tallies), numbers=False)
    for note in report.notes:
        console().print(note, soft_wrap=True)
    console().print(
        f"Rows: {report.rows:,}. Products: {report.products:,}. Listings: {report.listings:,}. "
        f"Purchasable: {report.purchasable:,}.\n"
        f"Prices run from {report.min_price:,.2f} to "
        f"{f'{report.max_price:,.2f} {report.currency}'.strip()}.\n"
        f"Wrote {out}; pass it as the option catalog.",
        soft_wrap=True,
    )


def _tally_row(tally: Tally) -> list[str]:
    more = ", ..." if tally.count > len(tally.rows) else ""
    return [tally.reason, f"{tally.count:,}", ", ".join(map(str, tally.rows)) + more]
