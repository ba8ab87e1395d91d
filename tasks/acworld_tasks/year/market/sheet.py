"""One CSV file of a market's folder, whose errors name the file, the line and the column."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from acworld_tasks.importing.amounts import Mark, readings
from acworld_tasks.importing.table import read_table
from acworld_tasks.importing.text import folded, tidy

T = TypeVar("T")

MAX_FILE_BYTES = 50_000_000


@dataclass(frozen=True)
class Line:
    place: str
    cells: Mapping[str, str]
    mark: Mark
    """The file's decimal mark."""

    def error(self, column: str, problem: str) -> ValueError:
        return ValueError(f"{self.place}: {column} {self.cells[column][:60]!r} {problem}")

    def text(self, column: str) -> str:
        if not self.cells[column]:
            raise ValueError(f"{self.place}: {column} is empty")
        return self.cells[column]

    def number(self, column: str, low: float, high: float) -> float:
        cell = self.text(column)
        found = readings(cell.removesuffix("%"))
        if not found:
            raise self.error(column, "is not a number")
        amount = found.get(self.mark) or next(iter(found.values()))
        value = float(amount.value / 100 if cell.endswith("%") else amount.value)
        if not low <= value <= high:
            raise self.error(column, f"must be from {low:,} to {high:,}")
        return value

    def amount(self, column: str, low: float, high: float) -> float:
        """A price or a count, which three decimals could turn into a thousandth of itself."""
        mark = "." if self.mark == "point" else ","
        if re.search(rf"[{mark}]\d{{3}}\D*$", self.cells[column]):
            raise self.error(column, "reads two ways; write it plainly, with at most two decimals")
        return self.number(column, low, high)

    def whole(self, column: str, low: int, high: int) -> int:
        if not (value := self.amount(column, low, high)).is_integer():
            raise self.error(column, "must be a whole number")
        return int(value)

    def choice(self, column: str, options: Mapping[str, T], source: str = "") -> T:
        """`options` has folded keys. `source` says where they are listed, if they are many."""
        if (key := folded(self.text(column))) not in options:
            raise self.error(column, f"is not {source or 'one of ' + ', '.join(options)}")
        return options[key]


def read_sheet(path: Path, columns: str, max_rows: int) -> list[Line]:
    """The rows under the header. The first of the columns, which spaces divide, is unique."""
    wanted = columns.split()
    if not path.is_file():
        raise ValueError(f"the market in {path.parent} has no file {path.name}")

    def likeness(headings: Sequence[str]) -> tuple[int]:
        return (len(set(map(folded, headings)) & set(map(folded, wanted))),)

    try:
        headings, rows = read_table(path, likeness, MAX_FILE_BYTES, max_rows)
        body = [(number, list(map(tidy, row))) for number, row in rows]
    except ValueError as error:
        raise ValueError(f"cannot read {path}: {error}") from None
    names = [folded(name) for name in headings]
    for column in wanted:
        if (count := names.count(folded(column))) != 1:
            raise ValueError(f"{path} has {'more than one' if count else 'no'} column {column}")
    places = {column: names.index(folded(column)) for column in wanted}
    commas = any(re.fullmatch(r"0,\d+|\d+,\d\d?%?", cell) for _, row in body for cell in row)
    width = max(at for at, name in enumerate(names) if name) + 1
    lines: dict[str, Line] = {}
    for number, row in body:
        place = f"{path}, line {number}"
        if any(row[width:]):
            raise ValueError(f"{place}: more cells than the header's {width}; quote any separator")
        cells = {column: row[at] for column, at in places.items()}
        line = Line(place, cells, "comma" if commas else "point")
        if lines.setdefault(folded(line.text(wanted[0])), line) is not line:
            raise line.error(wanted[0], "is there twice")
    return list(lines.values())
