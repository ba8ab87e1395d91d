"""Where compiled code is kept. This uses only numba's documented cache settings."""

import hashlib
import os
import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numba

_BESIDE_PACKAGE = Path(__file__).with_name("__pycache__")


def fingerprint(sources: Iterable[Path]) -> str:
    """Numba's cache watches one file and ignores the bounds flag, so the key has to cover both."""
    digest = hashlib.sha256(f"{numba.__version__} {bool(numba.config.BOUNDSCHECK)}".encode())
    for path in sorted(sources):
        digest.update(path.read_bytes())
    return digest.hexdigest()[:16]


@contextmanager
def cached(function: Callable[..., None], **options: Any) -> Iterator[Any]:
    """A dispatcher, to be compiled inside the block.

    Numba reads only a cache that it can also write. So what a read-only install has beside the
    package is copied to the user's cache folder, or to a temporary one if there is none.
    """
    with TemporaryDirectory() as scratch:
        jit = numba.njit(cache=True, **options)
        try:
            dispatcher = jit(function)
        except RuntimeError:
            usual, numba.config.CACHE_DIR = numba.config.CACHE_DIR, scratch
            try:
                dispatcher = jit(function)
            finally:
                numba.config.CACHE_DIR = usual
        if not os.access(_BESIDE_PACKAGE, os.W_OK):
            _borrow(function.__qualname__, Path(dispatcher.stats.cache_path))
        yield dispatcher


def _borrow(label: str, folder: Path) -> None:
    if any(folder.glob(f"*.{label}-*.nbi")):
        return
    with TemporaryDirectory(dir=folder) as staging:
        # Each file appears whole, and the index (.nbi) after its code (.nbc).
        for path in sorted(_BESIDE_PACKAGE.glob(f"*.{label}-*.nb[ci]"), key=lambda p: p.suffix):
            Path(shutil.copyfile(path, Path(staging, path.name))).replace(folder / path.name)
