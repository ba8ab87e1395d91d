"""A delimited text file as rows of text. DuckDB finds the separator and splits the cells."""

import re
import secrets
import tempfile
from collections.abc import Iterator
from pathlib import Path

from acworld_tasks.advice import needing_extra

MAX_FILE_BYTES = 300_000_000
MAX_COLUMNS = 500
HEADER_WITHIN = 20
"""Rows from the top."""

_DIALECT = """header = false, quote = '"', escape = '"', comment = ''"""
_SNIFF = f"""select Delimiter from sniff_csv(
    ?, {_DIALECT}, null_padding = true, ignore_errors = true, parallel = false
)"""
_READ = f"""from read_csv(
    ?, delim = ?, columns = ?, nullstr = ?, {_DIALECT},
    auto_detect = false, null_padding = true, parallel = false
)"""
# DuckDB drops all that follows a quotation mark that is never closed. This last row shows it.
# Both markers are random, so that no cell of a file is taken for one.
_END = secrets.token_hex()
_NO_CELL = secrets.token_hex()  # instead of "", so that only the padding of a short row is null
_ROWS_AT_ONCE = 10_000


def read_rows(
    path: Path, encoding: str, separator: str | None, heading: re.Pattern[str]
) -> Iterator[list[str]]:
    """Every row, title rows, header and blank lines included. The header matches `heading`."""
    if separator is not None and (len(separator) != 1 or separator in '"\r\n'):
        raise ValueError(f"the separator must be one character, such as ; and not {separator!r}")
    with needing_extra("data"):
        import duckdb

    with tempfile.TemporaryDirectory() as folder, duckdb.connect() as database:
        # DuckDB reads few encodings, and takes a name for a pattern or an address: give it a copy.
        copy, sample = Path(folder, "table.csv"), Path(folder, "sample.csv")
        top = _write_copy(path, encoding, copy)
        # Decimal commas mislead the sniffer, so it sees little more than the header.
        likely = [line for line in top if heading.search(line)] or top
        sample.write_text("\n".join(likely[:2]) + "\n", encoding="utf-8")
        try:
            database.execute("set enable_progress_bar = false")
            separator = separator or database.execute(_SNIFF, [str(sample)]).fetchall()[0][0]
            width = min(MAX_COLUMNS, max(line.count(separator) for line in top) + 2)
            columns = {f"column{index}": "varchar" for index in range(width)}
            database.execute(_READ, [str(copy), separator, columns, _NO_CELL])
            while rows := database.fetchmany(_ROWS_AT_ONCE):
                for row in rows:
                    if row[0] == _END:
                        return
                    yield [cell for cell in row if cell is not None]
        except duckdb.Error as error:
            raise ValueError(_explained(str(error))) from None
    raise ValueError("a quotation mark is never closed")


def _write_copy(path: Path, encoding: str, copy: Path) -> list[str]:
    """Returns the lines that may hold the header."""
    if not path.is_file():
        raise ValueError("there is no such file")
    if path.stat().st_size > MAX_FILE_BYTES:
        raise ValueError(f"it is over the limit of {MAX_FILE_BYTES // 10**6} MB")
    try:
        text = path.read_text(encoding=encoding)
    except LookupError:
        raise ValueError(f"there is no text encoding {encoding!r}") from None
    except UnicodeError:
        raise ValueError(
            f"it is not {encoding} text; save it as CSV UTF-8, or name its encoding, "
            "as in --encoding cp1252 or --encoding utf-16"
        ) from None
    if not text or text.isspace():
        raise ValueError("it is empty")
    with copy.open("w", encoding="utf-8") as file:
        # A space in each empty line makes DuckDB count it, as a spreadsheet does.
        file.writelines((re.sub("(?m)^$", " ", text), "\n", _END, "\n"))
    return text.split("\n", 2 * HEADER_WITHIN)[: 2 * HEADER_WITHIN]


def _explained(report: str) -> str:
    """One line out of DuckDB's page."""
    line = re.search(r"Error on Line: (\d+)", report)
    where = f"row {line[1]}" if line else "a row"
    if "Expected Number of Columns" in report:
        return f"{where} has more cells than the header, or than the limit of {MAX_COLUMNS}"
    if "Maximum line size" in report:
        return f"{where} is over the limit of 2 MB, or a quotation mark is never closed"
    return f"{where} cannot be split into cells; look for a stray quotation mark"
