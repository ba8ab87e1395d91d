"""Time to generate a catalogue, and a search against NumPy's scan. Run it on an idle machine.

python -m benchmarks.catalog_search --listings 785022 7850220

The engine's time is that of the whole command from Python, with its cards and journal lines.
"""

import argparse
import random
from statistics import fmean, median
from time import perf_counter

import acworld_env as acw
from acworld_env.scenarios.catalog.text.browse import Browse
from acworld_tasks.catalog.catalog import Catalog
from acworld_tasks.catalog.drafts import PAGE
from acworld_tasks.catalog.generate import LISTINGS, generate_catalog
from tests.catalog.brute import Scanner, as_columns, search_like, shown


def typical(catalog: Catalog, article: int, rng: random.Random) -> Browse:
    """The kind of product, perhaps one more word, and any filters and order."""
    search = search_like(catalog, article, rng, most_words=1)
    search.words += " " + catalog.words[catalog.heads[catalog.articles["title"][article]]]
    return search


def without_words(catalog: Catalog, article: int, rng: random.Random) -> Browse:
    return search_like(catalog, article, rng, most_words=0)


def worst(catalog: Catalog, article: int, rng: random.Random) -> Browse:
    """Everything, by name."""
    return Browse(target="", words="")


def compare(listings: int, queries: int) -> None:
    start = perf_counter()
    catalog = generate_catalog(listings, 0)
    size = sum(table.nbytes for table in catalog.tables.values())
    made = f"{listings:,} | {perf_counter() - start:.1f} s | {size / 1e6:.0f} MB"
    env = acw.make("catalog-discovery", listings=listings, capability="basic_feasible_discovery")
    env.reset(seed=0)
    scanner, rng = Scanner(catalog), random.Random(0)
    for kind, count in ((typical, queries), (without_words, queries // 4), (worst, 5)):
        searches = [kind(catalog, rng.randint(1, listings), rng) for _ in range(count)]
        indexed, scanned, pages = [], [], []
        for commands in [as_columns(catalog, search) for search in searches]:
            start = perf_counter()
            for command in commands:
                env.game.submit(command)
            indexed.append(perf_counter() - start)
            pages.append(shown(env.game))
        for search, page in zip(searches, pages, strict=True):
            start = perf_counter()
            expected = scanner.first(search, PAGE)
            scanned.append(perf_counter() - start)
            assert page == expected, search
        cells = [
            f"{1e6 * seconds:,.0f} µs"
            for seconds in (median(indexed), fmean(indexed), fmean(scanned))
        ]
        label, ratio = kind.__name__.replace("_", " "), sum(scanned) / sum(indexed)
        print(f"| {made} | {label} | {' | '.join(cells)} | {ratio:.1f} |", flush=True)
        made = " | | "


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--listings", type=int, nargs="+", default=[LISTINGS, 10 * LISTINGS])
    parser.add_argument("--queries", type=int, default=200)
    arguments = parser.parse_args()
    print("| Listings | Made in | Size | Queries | Median | Mean | Scan, mean | Times faster |")
    print("|---" * 8 + "|")
    for listings in arguments.listings:
        compare(listings, arguments.queries)


if __name__ == "__main__":
    main()
