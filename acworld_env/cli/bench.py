"""`acworld bench`."""

from typing import Annotated

import typer

from acworld_env.cli.arguments import AsJson
from acworld_env.cli.printing import print_json, print_table
from acworld_env.core.formatting import number
from acworld_env.evaluation.speed import measure_all


def bench(
    rounds: Annotated[int, typer.Option(min=1, max=100, help="Timings of each path.")] = 7,
    worlds: Annotated[int, typer.Option(min=1, help="The size of a batch.")] = 256,
    as_json: AsJson = False,
) -> None:
    """Time each path beside CartPole-v1 and simple_spread, by CPU time, resets included."""
    speeds = measure_all(worlds, rounds)
    if as_json:
        print_json([speed._asdict() for speed in speeds])
        return
    rows = [
        [path, number(per_second), f"{spread:.0%}", f"{ratio:.2f} x {peer}"]
        for path, per_second, spread, ratio, peer in speeds
    ]
    title = f"Median of {rounds} rounds on one thread; batches of {worlds}"
    print_table(title, ["path", "per CPU-second", "spread", "ratio"], rows)
