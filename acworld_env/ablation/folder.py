"""A study's folder: `study.json` says what is being run, and `runs.csv` holds what has finished."""

import csv
import io
import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter, ValidationError

from acworld_env.ablation.study import KEYS, Row, Study
from acworld_tasks.atomic import replacing

Records = dict[str, dict[str, Any]]
"""What each id and each of its arms was run with, under titles such as "the arm X on task-all"."""


def write_text(path: Path, text: str) -> None:
    with replacing(path) as file:
        file.write(text.encode())


def read_rows(folder: Path) -> list[Row]:
    if not (path := folder / "runs.csv").exists():
        return []
    try:
        with path.open(encoding="utf-8-sig", newline="") as file:
            rows = [
                {key: KEYS.get(key, float)(cell) for key, cell in row.items() if cell}
                for row in csv.DictReader(file, strict=True)
            ]
        if all(row.keys() >= KEYS.keys() for row in rows if row):
            return list(filter(None, rows))
    except (ValueError, TypeError, csv.Error):
        pass
    raise ValueError(f"{path} is not as `acworld ablate` wrote it; choose another folder")


def read_study(folder: str | Path) -> Study:
    """The runs that have finished in a folder of `ablate`."""
    if not (rows := read_rows(Path(folder))):
        raise FileNotFoundError(f"{folder} holds no finished run of a study")
    return Study(rows)


def add_rows(folder: Path, new: list[Row]) -> None:
    rows, text = read_rows(folder) + new, io.StringIO()
    columns = dict.fromkeys([*KEYS, *(key for row in rows for key in row)])
    writer = csv.DictWriter(text, columns, lineterminator="\n")
    writer.writeheader()
    writer.writerows(rows)
    write_text(folder / "runs.csv", text.getvalue())


def claim(folder: Path, records: Records, finished: Mapping[str, bool]) -> None:
    """Add these records to the folder's. One that differs is refused, if it has finished runs."""
    path, stored = folder / "study.json", {}
    if path.exists():
        try:
            stored = TypeAdapter(Records).validate_json(path.read_bytes())
        except ValidationError:
            raise ValueError(f"{path} is not that of a study; choose another folder") from None
    for title, record in records.items():
        if finished[title] and title not in stored:
            raise ValueError(f"{path} does not say how {title} was run; choose another folder")
        for key, value in record.items() if finished[title] else ():
            if (before := stored[title].get(key)) != value:
                advice = "choose another folder, or another name for an arm that has changed"
                change = f"{title} was run with {key} {before}, not {value}"
                raise ValueError(f"{folder} holds another study: {change}; {advice}")
    folder.mkdir(parents=True, exist_ok=True)
    write_text(path, json.dumps(stored | records, indent=1) + "\n")
