"""Other people's sample files, which are not part of the repository."""

from pathlib import Path

import pytest

_FOLDER = Path(__file__).resolve().parents[2] / "shared" / "data"


def sample(name):
    """Its path. The test is skipped if it is absent."""
    if not (path := _FOLDER / name).exists():
        pytest.skip(f"the sample {name} is not here")
    return path
