"""A shop's product export, as a column of tidy text for each field that was recognised."""

import itertools
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from acworld_tasks.catalog.stored import MAX_LISTINGS
from acworld_tasks.importing.amounts import readings
from acworld_tasks.importing.columns import HEADINGS, Layout, find_header, price_heading
from acworld_tasks.importing.table import HEADER_WITHIN, read_rows
from acworld_tasks.importing.text import tidy

MAX_ROWS = MAX_LISTINGS

_NO_VARIANT = "Default Title"  # Shopify's option for a product that has none


@dataclass(frozen=True)
class Export:
    rows: list[int]
    """The number of each row that is not blank, as a spreadsheet shows it."""
    cells: dict[str, list[str]]
    """By field, for every field. One that the file lacks is all ""."""
    headings: dict[str, str]
    """Of the fields that the file has."""


def read_export(
    path: Path, chosen: Mapping[str, str], encoding: str, separator: str | None
) -> Export:
    rows = read_rows(path, encoding, separator, price_heading(chosen))
    top = list(itertools.islice(rows, HEADER_WITHIN))
    at, layout = find_header([[tidy(cell) for cell in row] for row in top], chosen)
    columns = {place: list[str]() for places in layout.places.values() for place in places}
    numbers = []
    for number, row in _body(itertools.chain(top[at + 1 :], rows), at + 2, len(layout.headings)):
        numbers.append(number)
        for place, column in columns.items():
            column.append(row[place] if place < len(row) else "")
    if not numbers:
        raise ValueError("it has no rows under its header")
    for place, column in columns.items():
        tidied = {cell: tidy(cell) for cell in set(column)}
        columns[place] = [tidied[cell] for cell in column]

    layout = Layout(layout.headings, {**layout.places, "price": [_price(layout, columns)]})
    cells = dict.fromkeys(HEADINGS, [""] * len(numbers))
    cells |= {field: columns[places[0]] for field, places in layout.places.items()}
    if options := [columns[place] for place in layout.places.get("variant", ())]:
        cells["variant"] = [
            " / ".join(value for value in values if value not in ("", _NO_VARIANT))
            for values in zip(*options, strict=True)
        ]
    return Export(
        numbers, cells, {field: " + ".join(layout.names(field)) for field in layout.places}
    )


def _body(rows: Iterator[list[str]], first: int, width: int) -> Iterator[tuple[int, list[str]]]:
    """Refuses a row that is too long, since its cells may have slipped into other columns."""
    first_of_length: dict[int, int] = {}
    for number, row in enumerate(rows, start=first):
        if number - first == MAX_ROWS:
            raise ValueError(f"it has more than the limit of {MAX_ROWS:,} rows")
        if not any(map(str.strip, row)):
            continue
        first_of_length.setdefault(len(row), number)
        longest = max(first_of_length)
        # Empty cells past the header are harmless when every row ends in them.
        if longest > width and (len(first_of_length) > 1 or any(map(str.strip, row[width:]))):
            raise ValueError(
                f"row {first_of_length[longest]} has {longest} cells under a header of {width}; "
                "put quotation marks round any cell that holds the separator"
            )
        yield number, row


def _price(layout: Layout, columns: Mapping[int, list[str]]) -> int:
    """Columns that hold no price, or the same as another, leave no doubt."""
    rivals: dict[tuple[str, ...], int] = {}
    for place in layout.places["price"]:
        amounts = (amount for cell in set(columns[place]) for amount in readings(cell).values())
        if any(amount.value > 0 for amount in amounts):
            rivals.setdefault(tuple(columns[place]), place)
    if len(rivals) > 1:
        names = [layout.headings[place] for place in rivals.values()]
        raise ValueError(
            f"the price could be in column {' or '.join(map(repr, names))}; "
            f'choose one, as in --column "price={names[0]}"'
        )
    return next(iter(rivals.values()), layout.places["price"][0])
