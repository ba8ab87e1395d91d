"""A delimited text file as a header and numbered rows, for exports and market folders alike.

The `csv` module either refuses a stray quotation mark or merges the rows after it. Feeds with tabs
escape nothing, and some exports pad their quoted cells, so the cells are matched here.
"""

import itertools
import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from acworld_tasks.importing.amounts import readings
from acworld_tasks.importing.text import tidy

MAX_COLUMNS = 500
HEADER_WITHIN = 20
"""Rows from the top."""

_SEPARATORS = ",;\t|"

Rows = Iterator[tuple[int, list[str]]]


class Table(NamedTuple):
    headings: list[str]
    rows: Rows
    """Those that are not blank, numbered as in a spreadsheet, with a cell for each heading."""


class NotTextError(ValueError):
    """The file's bytes are not in the encoding that was named."""


def read_table(
    path: Path,
    likeness: Callable[[Sequence[str]], tuple[int, ...]],
    max_bytes: int,
    max_rows: int,
    encoding: str = "utf-8",
    separator: str | None = None,
) -> Table:
    """The header is the row, under the separator, that `likeness` ranks highest."""
    if separator is not None and (len(separator) != 1 or separator in '"\r\n'):
        raise ValueError(f"the separator must be one character, such as ; and not {separator!r}")
    text = _text(path, encoding, max_bytes)
    candidates = [
        (list(map(tidy, cells[: MAX_COLUMNS + 1])), splitter, number, end)
        for splitter in map(_Splitter, separator or _SEPARATORS)
        for number, (cells, end) in enumerate(splitter.top(text), start=1)
    ]
    headings, splitter, number, end = max(candidates, key=lambda row: likeness(row[0]))
    if len(headings) > MAX_COLUMNS:
        raise ValueError(f"it has more than the limit of {MAX_COLUMNS} columns")
    rows = splitter.rows(text, end, number + 1, len(headings))
    return Table(headings, _checked(rows, len(headings), max_rows))


def _text(path: Path, encoding: str, max_bytes: int) -> str:
    if not path.is_file():
        raise ValueError("there is no such file")
    if path.stat().st_size > max_bytes:
        raise ValueError(f"it is over the limit of {max_bytes // 10**6} MB")
    try:
        text = path.read_text(encoding=encoding).removeprefix("\ufeff")
    except LookupError:
        raise ValueError(f"there is no text encoding {encoding!r}") from None
    except UnicodeError:
        raise NotTextError(f"it is not {encoding} text; save it as CSV UTF-8") from None
    if not text or text.isspace():
        raise ValueError("it is empty")
    return text + "\n"


def _checked(rows: Rows, width: int, max_rows: int) -> Rows:
    """Refuses a row that is too long, since its cells may have slipped into other columns."""
    first_of_length: dict[int, int] = {}
    filled = ((number, row) for number, row in rows if any(map(str.strip, row)))
    for count, (number, row) in enumerate(filled):
        if count == max_rows:
            raise ValueError(f"it has more than the limit of {max_rows:,} rows")
        first_of_length.setdefault(len(row), number)
        longest = max(first_of_length)
        # Empty cells past the header are harmless when every row ends in them.
        if longest > width and (len(first_of_length) > 1 or any(map(str.strip, row[width:]))):
            raise ValueError(
                f"row {first_of_length[longest]} has {longest} cells under a header of {width}; "
                "put quotation marks round any cell that holds the separator"
            )
        yield number, row[:width] + [""] * (width - len(row))


class _Splitter:
    def __init__(self, separator: str) -> None:
        self._separator, self._tabs = separator, separator == "\t"
        ends, padding = re.escape(separator) + "\n", "" if separator == " " else " *+"
        quoted = rf'{padding}"((?:[^"]++|"")*+)"{padding}'
        self._cell = re.compile(rf"(?:{quoted}|([^{ends}]*+))([{ends}])")

    def top(self, text: str) -> Iterator[tuple[list[str], int]]:
        """The rows that may be the header, each with the place where the next starts."""
        start = 0
        for _ in range(HEADER_WITHIN):
            if start < len(text):
                cells, start, _unclosed = self._row(text, start)
                yield cells, start

    def rows(self, text: str, start: int, first: int, width: int) -> Rows:
        for number in itertools.count(first):
            if start == len(text):
                return
            cells, end, unclosed = self._row(text, start)
            lines = text[start : end - 1].split("\n")
            stray = unclosed or (len(lines) > 1 and self._are_rows(lines[0], lines[-1], width))
            if self._tabs and (stray or len(cells) < width == lines[0].count("\t") + 1):
                cells, end = self._unescaped(lines[0]), start + len(lines[0]) + 1
            elif stray:
                raise ValueError(f"row {number} has a quotation mark that is never closed")
            yield number, cells
            start = end

    def _row(self, text: str, start: int) -> tuple[list[str], int, bool]:
        """Its cells, its end, and whether a cell opens a quotation and leaves it open."""
        end = text.index("\n", start)
        if text.find('"', start, end) < 0:
            return text[start:end].split(self._separator), end + 1, False
        cells, unclosed = [], False
        for match in self._cell.finditer(text, start):
            quoted, plain, ending = match.groups()
            cells.append(plain if quoted is None else quoted.replace('""', '"'))
            if plain and plain.lstrip().startswith('"') and plain.count('"') % 2:
                unclosed = True
            if ending == "\n":
                break
        return cells, match.end(), unclosed

    def _are_rows(self, first: str, last: str, width: int) -> bool:
        """Whether two lines that a quotation joins are rows of their own, not one cell's text."""
        upper, lower = (self._row(f"{line}\n", 0)[0] for line in (first, last))
        whole = len(upper) == len(lower) == width
        alike = any(readings(a) and readings(b) for a, b in zip(upper, lower, strict=False))
        return whole or alike if self._tabs else whole and alike

    def _unescaped(self, line: str) -> list[str]:
        """Every tab divides."""
        return [self._row(f"{cell}\n", 0)[0][0] for cell in line.split("\t")]
