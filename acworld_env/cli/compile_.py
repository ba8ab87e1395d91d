"""`acworld compile`."""

import pkgutil
from concurrent.futures import ProcessPoolExecutor
from typing import Annotated

import typer

# The slowest come first, so that the processes end together.
COMPILED = [
    "trade.engine:TRADE",
    "year.engine:YEAR",
    "agents.year.merchant:MERCHANT",
    "agents.market.program:TRADER",
    "features.trade:TRADE_FEATURES",
    "features.year:YEAR_FEATURES",
    "flat.year.merchant:FLAT_MERCHANT",
    "flat.market:FLAT_TRADER",
    "flat.negotiation:FLAT_NEGOTIATOR",
    "flat.year.buyer:FLAT_BUYER",
    "agents.year.buyer:BUYER",
    "signals.program:FOLLOWER",
]


def compile_(
    processes: Annotated[int, typer.Option(min=1, help="How many compile at once.")] = 2,
) -> None:
    """Compile all the engines and programs now, and not each at its first use."""
    with ProcessPoolExecutor(processes) as pool:
        list(pool.map(_compile, COMPILED))


def _compile(name: str) -> None:
    pkgutil.resolve_name(f"acworld_kernels.{name}").entry  # noqa: B018
