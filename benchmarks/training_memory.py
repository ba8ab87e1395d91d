"""The memory of `acworld train` over a long run.

python -m benchmarks.training_memory [MINUTES]
"""

import sys
import tempfile

from acworld_env.evaluation.training_speed import TRAINED_IDS
from acworld_env.rllib import ppo_config, quieten, train
from benchmarks.soak import megabytes

QUARTERS = 4


def main(minutes: float) -> None:
    quieten()
    print("| Id | Steps | MB after each quarter of the run |\n|---|--:|--:|")
    for env_id, options in TRAINED_IDS.items():
        with tempfile.TemporaryDirectory() as folder:
            rows = train(ppo_config(env_id, **options), folder, minutes=minutes)
            steps, sizes = zip(*((row["steps"], megabytes()) for row in rows), strict=True)
        ends = [sizes[len(sizes) * (part + 1) // QUARTERS - 1] for part in range(QUARTERS)]
        print(f"| `{env_id}` | {steps[-1]:,} | {', '.join(f'{size:,.0f}' for size in ends)} |")


if __name__ == "__main__":
    main(float(sys.argv[1]) if sys.argv[1:] else 2)
