"""Keeping a served episode in its file as play goes on."""

import itertools
import secrets
import sys
import threading
import time
from pathlib import Path

from acworld_env.servers.session import Session

SHARE = 0.1
"""Of the time that passes, the most to spend on saving."""
BURST = 2.0
"""The seconds of saving that can be stored up."""

Stamp = tuple[int, int, int] | None


def stamp_of(path: Path) -> Stamp:
    """Tells one writing of a file from another. An empty file counts as none."""
    try:
        status = path.stat()
    except FileNotFoundError:
        return None
    return (status.st_ino, status.st_mtime_ns, status.st_size) if status.st_size else None


def tell(news: str) -> None:
    """To whoever runs the server. Standard output belongs to the client."""
    print(f"acworld: {news}", file=sys.stderr, flush=True)


class Saver:
    """Saves each change at once, unless changes outrun it. It replaces only its own episode."""

    def __init__(self, session: Session, path: Path, stamp: Stamp) -> None:
        self._session, self._path, self._stamp = session, path, stamp
        self._unsaved = False
        self._rested_at = time.monotonic()
        """When all the saving so far will have been paid for by time."""
        self._timer: threading.Timer | None = None

    def changed(self) -> None:
        with self._session.lock:
            self._unsaved = True
            delay = self._rested_at - BURST / SHARE - time.monotonic()
            if delay <= 0 or not self._session.text.agents:
                self.flush()
            elif self._timer is None:
                self._timer = threading.Timer(delay, self.flush)
                self._timer.daemon = True
                self._timer.start()

    def flush(self) -> None:
        with self._session.lock:
            if self._timer:
                self._timer.cancel()
            self._timer, began = None, time.monotonic()
            if not self._unsaved:
                return
            try:
                self._write()
                self._unsaved = False
            except (OSError, ValueError) as error:
                tell(f"could not save {self._path}, and will try again: {error}")
            self._rested_at = max(self._rested_at, began) + (time.monotonic() - began) / SHARE

    def _write(self) -> None:
        draft = self._path.with_name(f".{self._path.name}.{secrets.token_hex(4)}")
        try:
            self._session.text.save(draft, self._session.transcripts)
            stamp = stamp_of(draft)
            if stamp_of(self._path) not in (self._stamp, None):
                self._step_aside()
            draft.replace(self._path)
            self._stamp = stamp
        finally:
            draft.unlink(missing_ok=True)

    def _step_aside(self) -> None:
        taken = self._path
        names = (taken.with_stem(f"{taken.stem}-{number}") for number in itertools.count(2))
        self._path = next(name for name in names if not name.exists())
        tell(f"something else has written {taken}, so this episode goes on in {self._path}")
