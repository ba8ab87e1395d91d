"""A whole process's peak memory, once the engine has been compiled. Linux only.

python -m benchmarks.catalog_memory --listings 785022 7850220 --worlds 1
"""

import argparse
import resource
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import acworld_env as acw
from acworld_tasks.catalog.generate import LISTINGS

ENV_ID = "catalog-discovery"


def peak(listings: int, worlds: int) -> float:
    """In megabytes, after 100 episodes of one environment or 100 steps of a batch."""
    if worlds == 1:
        acw.evaluate(ENV_ID, "reference", range(100), progress=False, listings=listings)
    else:
        batch = acw.make_batch(ENV_ID, worlds, listings=listings)
        batch.reset(seed=0)
        for _ in range(100):
            batch.step(batch.sample())
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e6


def in_a_fresh_process(listings: int, worlds: int) -> float:
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(peak, listings, worlds).result()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--listings", type=int, nargs="+", default=[LISTINGS])
    parser.add_argument("--worlds", type=int, nargs="+", default=[1, 1024])
    arguments = parser.parse_args()
    in_a_fresh_process(1000, 1)  # compiles the engine, if that is still to do
    print("| Listings | Worlds | Peak |\n|---|---|---|")
    for listings in arguments.listings:
        for worlds in arguments.worlds:
            megabytes = in_a_fresh_process(listings, worlds)
            print(f"| {listings:,} | {worlds:,} | {megabytes:,.0f} MB |", flush=True)


if __name__ == "__main__":
    main()
