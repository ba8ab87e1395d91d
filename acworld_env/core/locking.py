"""Keeping two runs out of one folder."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout


@contextmanager
def claiming(folder: Path) -> Iterator[None]:
    """Make the folder and hold it. The system lets go of the lock if the process is killed."""
    if folder.is_file():
        raise NotADirectoryError(f"{folder} is a file; name a folder")
    folder.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(folder / "run.lock").acquire(timeout=0)
    except Timeout:
        cause = f"another run is using {folder}"
        raise ValueError(f"{cause}; wait for it, or choose another --out") from None
    with lock:
        yield
