"""What `acworld bench` leaves out: where the time goes, threads, scale, memory and start-up.

python -m benchmarks.speed [profile] [threads] [scale] [memory] [startup]
"""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from statistics import median

import numba
import numpy as np

from acworld_env.evaluation import speed
from acworld_env.evaluation.speed import Script
from acworld_kernels.engine import Op
from acworld_kernels.worlds import bytes_per_world
from benchmarks.soak import megabytes

IDS = ("ecom-365", "market-5x5", "task-all")
ROUNDS = 3
LINE = 64

FIRST_STEP = """
import sys, acworld_env as acw
env = acw.make(sys.argv[1])
seen, _ = env.reset(seed=0)
env.step({a: acw.policy("reference", env, a)(seen[a]) for a in env.agents})
print(env.digest())
"""


def table(*headings: str) -> None:
    print(f"\n| {' | '.join(headings)} |\n" + "|---" * len(headings) + "|")


def row(*cells: object) -> None:
    texts = (f"{cell:,.2f}" if isinstance(cell, float) else str(cell) for cell in cells)
    print(f"| {' | '.join(texts)} |", flush=True)


def seconds(work: Callable[[], object], clock: Callable[[], float] = time.process_time) -> float:
    start = clock()
    work()
    return clock() - start


def step_times(script: Script) -> np.ndarray:
    """Microseconds for each world at each step: the median of the rounds."""
    rounds = []
    for _ in range(ROUNDS):
        script.reset()
        rounds.append([seconds(partial(script.batch.step, actions)) for actions in script.steps])
    return np.median(rounds, axis=0) * 1e6 / script.batch.worlds


def _kernel_times(script: Script) -> tuple[float, float, float]:
    """Microseconds for each world: a step in the kernel, a reset, and a whole observation."""
    worlds, buffers = script.batch._simulation.worlds, script.batch._simulation.buffers
    script.reset()
    reset, steps, redrawn = seconds(lambda: worlds.run(Op.RESET)), [], []
    for number, actions in enumerate(script.steps):
        for role, chosen in actions.items():
            buffers[role].actions[:] = chosen
        steps.append(seconds(lambda: worlds.run(Op.STEP)))
        if number % 20 == 19:
            redrawn.append(seconds(lambda: worlds.run(Op.REFRESH)))
    step, reset, redraw = np.array([np.mean(steps), reset, np.mean(redrawn)]) * 1e6 / worlds.count
    return step, reset, redraw


def _lines_written(script: Script) -> float:
    """The cache lines whose bytes a step changes, in state and buffers, for each world."""
    worlds = script.batch._simulation.worlds
    arrays = [array for array in worlds.tables.values() if array.flags.c_contiguous and array.size]
    script.reset()
    changed = []
    for actions in script.steps:
        before = [array.tobytes() for array in arrays]
        script.batch.step(actions)
        differences = (
            np.flatnonzero(np.frombuffer(old, np.uint8) != np.frombuffer(now.tobytes(), np.uint8))
            for old, now in zip(before, arrays, strict=True)
        )
        changed.append(sum(len(np.unique(places // LINE)) for places in differences))
    return float(np.mean(changed)) / worlds.count


def profile() -> None:
    table("Id", "A step, µs", "A reset", "A whole observation", "Bytes changed", "Lower bound")
    for env_id in IDS:
        script = speed.scripted_batch(env_id, 256)
        step, reset, redraw = np.median([_kernel_times(script) for _ in range(ROUNDS)], axis=0)
        written = LINE * _lines_written(speed.scripted_batch(env_id, 8, levels=64))
        block = np.zeros(script.batch._simulation.worlds.state.nbytes, np.uint8)
        fill = min(seconds(partial(block.fill, 1)) for _ in range(20)) * 1e6 / block.nbytes
        row(env_id, step, reset, redraw, f"{written:,.0f}", written * fill)


@numba.njit(nogil=True)
def _arithmetic(count: int) -> float:
    value = 0.5
    for _ in range(count):
        value = 3.9 * value * (1 - value)
    return value


def threads() -> None:
    table("Id, 4,096 worlds", "Gain from two threads", "Of a loop of arithmetic", "Share")
    _arithmetic(1)
    count = 50_000_000
    with ThreadPoolExecutor(2) as pool:
        for env_id in IDS:
            one, two = (
                speed.scripted_batch(env_id, 4096, n, steps=30, levels=1024) for n in (1, 2)
            )
            ours, loop = [], []
            for _ in range(5 * ROUNDS):  # wall time is the noisier
                ours.append(seconds(one, time.perf_counter) / seconds(two, time.perf_counter))
                alone = seconds(lambda: _arithmetic(2 * count), time.perf_counter)
                shared = seconds(lambda: [*pool.map(_arithmetic, [count] * 2)], time.perf_counter)
                loop.append(alone / shared)
            row(env_id, median(ours), median(loop), f"{median(ours) / median(loop):.0%}")


def scale() -> None:
    sizes = (16, 256, 1024, 4096)
    table("µs for each world-step", *(f"{size:,} worlds" for size in sizes))
    for env_id in IDS:
        scripts = (speed.scripted_batch(env_id, size, steps=30, levels=1024) for size in sizes)
        row(env_id, *(step_times(script).mean() for script in scripts))
    weeks = (7, 35, 91, 182, 273, 357)
    days = step_times(speed.scripted_batch("ecom-365", 256))
    table("The week from day", *map(str, weeks))
    row("µs for each day", *(days[first : first + 7].mean() for first in weeks))


def memory() -> None:
    table("Id", "kB for each world", "Growth over a million steps, MB")
    for env_id in IDS:
        script = speed.scripted_batch(env_id, 256, levels=256)
        scenario = script.batch._simulation.scenario
        script()
        before, steps = megabytes(), 0
        while steps < 1_000_000:
            for actions in script.steps:
                script.batch.step(actions)
            steps += 256 * len(script.steps)
        size = bytes_per_world(scenario.engine, scenario.rows()) / 1000
        row(env_id, f"{size:.0f}", megabytes() - before)


def startup() -> None:
    """CPU seconds of a process that imports, makes an environment and takes one step."""
    table("Id", "Cold cache", "Warm cache", "Four that start cold at once agree")
    for env_id in ("ecom-365", "task-all"):
        with tempfile.TemporaryDirectory() as cache:
            (cold, four), (warm, one) = (_first_steps(env_id, cache, count) for count in (4, 1))
        row(env_id, cold, warm, "yes" if len(four | one) == 1 else "NO")


def _first_steps(env_id: str, cache: str, count: int) -> tuple[float, set[bytes]]:
    command = [sys.executable, "-c", FIRST_STEP, env_id]
    # An ordinary install keeps Python's bytecode; a shell that forbids it doubles a warm start.
    bytecode = {"PYTHONPYCACHEPREFIX": cache, "PYTHONDONTWRITEBYTECODE": ""}
    variables = {"NUMBA_CACHE_DIR": cache} | bytecode

    def digest(_: int) -> bytes:
        return subprocess.check_output(command, env=os.environ | variables, stderr=subprocess.PIPE)

    before = sum(os.times()[2:4])
    with ThreadPoolExecutor(count) as pool:
        digests = set(pool.map(digest, range(count)))
    return (sum(os.times()[2:4]) - before) / count, digests


if __name__ == "__main__":
    parts = {part.__name__: part for part in (profile, threads, scale, memory, startup)}
    for name in sys.argv[1:] or parts:
        parts[name]()
