"""Running an operation on slices of a batch at once."""

import itertools
import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from typing import Any

from acworld_kernels.engine import Op
from acworld_kernels.native import jit_enabled
from acworld_kernels.worlds import Worlds

_PIECE = 128


def _slices(count: int, parts: int) -> list[tuple[int, int]]:
    return list(itertools.pairwise(count * part // parts for part in range(parts + 1)))


class Runner:
    """Worlds are independent and the kernels release the GIL, so plain threads suffice."""

    def __init__(self, worlds: Worlds[Any], threads: int) -> None:
        self._worlds = worlds
        threads = min(threads, worlds.count)
        self._own, *self._others = _slices(worlds.count, threads)
        pieces = max(threads, worlds.count // _PIECE) if self._others else 1
        self._pieces = _slices(worlds.count, pieces)
        self._pool: ThreadPoolExecutor | None = None
        self._pid = 0
        if jit_enabled():
            _ = worlds.engine.entry  # compiled here, once, and not by each thread

    def run(self, op: Op) -> None:
        """Each thread takes the next piece when it is free, so a slow core holds up no other."""
        waiting = iter(self._pieces)

        def take_pieces(*_: int) -> None:
            for start, stop in waiting:
                self._worlds.run(op, start, stop)

        self.each(take_pieces)

    def each(self, work: Callable[[int, int], None]) -> None:
        """Call `work(start, stop)` on every slice of the worlds, and wait for them all."""
        if not self._others:
            return work(*self._own)
        if self._pool is None or self._pid != os.getpid():  # a forked child inherits no threads
            self._pool, self._pid = ThreadPoolExecutor(len(self._others)), os.getpid()
        jobs = [self._pool.submit(work, *part) for part in self._others]
        try:
            work(*self._own)
        finally:
            wait(jobs)
        for job in jobs:
            job.result()
        return None

    def close(self) -> None:
        if self._pool is not None and self._pid == os.getpid():
            self._pool.shutdown()
        self._pool = None
