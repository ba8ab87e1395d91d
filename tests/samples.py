"""Files for the readers' tests: other people's samples, which are kept outside, and tables."""

import csv
import io
from pathlib import Path

import pytest

_FOLDER = Path(__file__).resolve().parents[2] / "shared" / "data"


def sample(name):
    """Its path. The test is skipped if it is absent."""
    if not (path := _FOLDER / name).exists():
        pytest.skip(f"the sample {name} is not here")
    return path


def saved(rows, **dialect):
    file = io.StringIO()
    csv.writer(file, **dialect).writerows(rows)
    return file.getvalue()
