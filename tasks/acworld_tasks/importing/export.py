"""A shop's product export, as a column of tidy text for each field that was recognised."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from acworld_tasks.catalog.stored import MAX_LISTINGS
from acworld_tasks.importing import words
from acworld_tasks.importing.columns import HEADINGS, Places, find_places, likeness
from acworld_tasks.importing.price_column import choose_price
from acworld_tasks.importing.table import NotTextError, read_table
from acworld_tasks.importing.text import tidy

MAX_FILE_BYTES = 300_000_000
MAX_ROWS = MAX_LISTINGS

_NO_VARIANT = "Default Title"  # Shopify's option for a product that has none
_ESCAPED = re.compile(r"^'(?=[-+=@\d])")  # against spreadsheets' formulas and rounding
_NAMED_VALUE = re.compile(r"\|Value=([^|\[]*?)(?=\[|Type=|\||$)")


@dataclass(frozen=True)
class Export:
    rows: list[int]
    """The number of each row that is not blank, as a spreadsheet shows it."""
    columns: dict[str, dict[str, list[str]]]
    """By field and then by heading, for the fields that the file has."""
    cells: dict[str, list[str]]
    """For every field, each row's first cell that is filled, or ""."""
    notes: list[str]

    def heading(self, field: str) -> str:
        return " + ".join(self.columns.get(field, ()))

    def each(self, field: str, at: int) -> dict[str, str]:
        """A row's cells for a field, by heading."""
        return {heading: cells[at] for heading, cells in self.columns.get(field, {}).items()}


def read_export(
    path: Path,
    chosen: Mapping[str, str],
    currency: str | None,
    encoding: str,
    separator: str | None,
) -> Export:
    try:
        rank = partial(likeness, chosen=chosen)
        headings, rows = read_table(path, rank, MAX_FILE_BYTES, MAX_ROWS, encoding, separator)
    except NotTextError as error:
        advice = "name its encoding, as in --encoding cp1252 or --encoding utf-16"
        raise ValueError(f"{error}, or {advice}") from None
    places = find_places(headings, chosen)
    read = {place: list[str]() for found in places.values() for place in found}
    numbers = []
    for number, row in rows:
        numbers.append(number)
        for place, column in read.items():
            column.append(row[place])
    if not numbers:
        raise ValueError("it has no rows under its header")
    for place, column in read.items():
        tidied = {cell: _ESCAPED.sub("", tidy(cell)) for cell in set(column)}
        read[place] = [tidied[cell] for cell in column]

    price, notes = choose_price([(headings[at], read[at]) for at in places["price"]], currency)
    places["price"] = [places["price"][price]]
    _settle_by_cells(places, read, chosen)
    columns = {
        field: {headings[at]: read[at] for at in found} for field, found in places.items() if found
    }
    cells = dict.fromkeys(HEADINGS, [""] * len(numbers))
    for field in columns:
        by_row = zip(*(read[at] for at in places[field]), strict=True)
        cells[field] = list(map(_options if field == "variant" else _first_filled, by_row))
    return Export(numbers, columns, cells, notes)


def _settle_by_cells(
    places: Places, read: Mapping[int, list[str]], chosen: Mapping[str, str]
) -> None:
    """Type may be a category or a kind of row, and In stock a count or a yes."""
    if "kind" not in chosen:
        places["kind"] = [at for at in places.get("kind", ()) if words.names_kinds(read[at])]
    if "category" not in chosen:
        kinds = places.get("kind", ())
        places["category"] = [at for at in places.get("category", ()) if at not in kinds]
    if "available" not in chosen:
        flags = [at for at in places.get("available", ()) if at not in places.get("stock", ())]
        if "stock" not in places and "stock" not in chosen:
            places["stock"] = [at for at in flags if any(map(words.is_count, set(read[at])))]
        places["available"] = [at for at in flags if at not in places.get("stock", ())]


def _first_filled(cells: Sequence[str]) -> str:
    return next(filter(None, cells), "")


def _options(cells: Sequence[str]) -> str:
    """As in "Large / Navy". A variant's title often repeats its options."""
    values = [value.strip() for cell in cells for value in _NAMED_VALUE.findall(cell) or [cell]]
    values = [value for value in values if value not in ("", _NO_VARIANT)]
    rest = " / ".join(values[1:])
    return rest if values[:1] == [rest] else " / ".join(values)
