"""Running an operation on several parts of a batch at once."""

import itertools
import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from functools import partial
from typing import Any

from acworld_kernels.engine import Op
from acworld_kernels.native import jit_enabled
from acworld_kernels.worlds import Worlds

Work = Callable[[int, int], None]
"""Takes the first world of a piece, and the one after its last."""

_PIECE = 128
"""Worlds in a piece: enough that the overhead of a call is negligible."""


def _pieces(count: int, parts: int) -> list[tuple[int, int]]:
    return list(itertools.pairwise(count * part // parts for part in range(parts + 1)))


class Runner:
    """Worlds are independent and the kernels release the GIL, so plain threads suffice."""

    def __init__(self, worlds: Worlds[Any], threads: int) -> None:
        self._worlds, self._threads = worlds, min(threads, worlds.count)
        self._large = _pieces(worlds.count, self._threads)
        self._small = _pieces(worlds.count, max(self._threads, worlds.count // _PIECE))
        self._pool: ThreadPoolExecutor | None = None
        self._pid = 0
        if jit_enabled():
            _ = worlds.engine.entry  # compiled here, once, and not by each thread

    def run(self, op: Op) -> None:
        """In small pieces, so that a slow core holds up no other."""
        self._share_out(partial(self._worlds.run, op), self._small)

    def each(self, work: Work) -> None:
        """Run Python code, in one piece for each thread, since its calls cost more."""
        self._share_out(work, self._large)

    def _share_out(self, work: Work, pieces: list[tuple[int, int]]) -> None:
        if self._threads == 1:
            return work(0, self._worlds.count)
        waiting = iter(pieces)

        def take_pieces() -> None:
            for start, stop in waiting:
                work(start, stop)

        if self._pool is None or self._pid != os.getpid():  # a forked child inherits no threads
            self._pool, self._pid = ThreadPoolExecutor(self._threads - 1), os.getpid()
        pool, self._pool = self._pool, None  # one that Ctrl-C interrupts may be left holding a lock
        jobs = [pool.submit(take_pieces) for _ in range(self._threads - 1)]
        try:
            take_pieces()
        finally:
            wait(jobs)
        for job in jobs:
            job.result()
        self._pool = pool
        return None

    def close(self) -> None:
        if self._pool is not None and self._pid == os.getpid():
            self._pool.shutdown()
        self._pool = None
