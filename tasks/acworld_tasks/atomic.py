"""Writing a file whole or not at all."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO


def check_target(path: Path) -> None:
    """Fail now, and not after the work whose result is to go there."""
    if not path.parent.is_dir():
        raise FileNotFoundError(f"cannot write {path}: there is no folder {path.parent}")
    if path.is_dir():
        raise IsADirectoryError(f"cannot write {path}: it is a folder; name a file")


def check_kind(path: Path, kind: str, start: bytes) -> None:
    """Refuse to replace a file that does not begin as this kind does."""
    check_target(path)
    if path.is_file():
        with path.open("rb") as file:
            if (head := file.read(1024).lstrip()) and not head.startswith(start):
                raise ValueError(f"cannot write {path}: it is not {kind}; name a new file")


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` once it is complete. Any failure leaves no trace."""
    check_target(path)
    partial = path.with_name(f".{path.name}.{secrets.token_hex(4)}")
    try:
        with partial.open("xb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
