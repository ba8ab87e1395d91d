"""Frozen suites: each CSV file here lists tasks of the test split by id, capability and seed."""

import csv
from pathlib import Path
from typing import NamedTuple

from acworld_tasks.advice import suggestion


class SuiteTask(NamedTuple):
    env_id: str
    capability: str
    difficulty: int
    seed: int


def load_suite(name: str) -> list[SuiteTask]:
    """`NAME-v0` poses the same tasks on version 0 of their ids."""
    version = "-v0" if name.endswith("-v0") else ""
    name = name.removesuffix(version)
    files = {path.stem: path for path in sorted(Path(__file__).parent.glob("*.csv"))}
    if name not in files:
        raise ValueError(f"unknown suite {name!r}; {suggestion(name, files)}")
    with files[name].open(encoding="utf-8", newline="") as file:
        return [
            SuiteTask(
                row["id"] + version, row["capability"], int(row["difficulty"]), int(row["seed"])
            )
            for row in csv.DictReader(file)
        ]
