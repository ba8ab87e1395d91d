"""Running an operation on slices of a batch at once."""

import itertools
import os
from concurrent.futures import ThreadPoolExecutor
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
        if not self._others:
            return self._worlds.run(op)
        if self._pool is None or self._pid != os.getpid():  # a forked child inherits no threads
            self._pool, self._pid = ThreadPoolExecutor(len(self._others)), os.getpid()
        jobs = [self._pool.submit(self._worlds.run, op, *part) for part in self._others]
        self._worlds.run(op, *self._own)
        for job in jobs:
            job.result()
        return None

    def close(self) -> None:
        if self._pool is not None and self._pid == os.getpid():
            self._pool.shutdown()
        self._pool = None
