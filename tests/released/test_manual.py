"""The Python blocks of each page of the released manual. Programs like them must keep working."""

from pathlib import Path

import pytest

from tests.playing import python

PROGRAMS = sorted(Path(__file__).with_name("manual").glob("*.txt"))


@pytest.mark.parametrize(
    "path",
    [
        pytest.param(path, id=path.stem, marks=[pytest.mark.long] * (path.stem == "training"))
        for path in PROGRAMS
    ],
)
def test_a_released_example_runs_unchanged(path, tmp_path):
    (tmp_path / "example.py").write_text(path.read_text(encoding="utf-8"), encoding="utf-8")
    process = python("example.py", cwd=tmp_path)
    assert process.returncode == 0, process.stderr
