"""Running an operation on slices of a batch at once."""

import itertools
import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from functools import partial
from typing import Any

from acworld_kernels.engine import Op
from acworld_kernels.native import jit_enabled
from acworld_kernels.worlds import Worlds


class Runner:
    """Worlds are independent and the kernels release the GIL, so plain threads suffice."""

    def __init__(self, worlds: Worlds[Any], threads: int) -> None:
        self._worlds = worlds
        threads = min(threads, worlds.count)
        edges = [worlds.count * part // threads for part in range(threads + 1)]
        self._own, *self._others = itertools.pairwise(edges)
        self._pool: ThreadPoolExecutor | None = None
        self._pid = 0
        if jit_enabled():
            _ = worlds.engine.entry  # compiled here, once, and not by each thread

    def run(self, op: Op) -> None:
        self.each(partial(self._worlds.run, op))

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
