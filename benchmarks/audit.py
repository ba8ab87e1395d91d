"""The audit of every id, as the table in docs/rewards.md.

python -m benchmarks.audit [ID ...]
"""

import sys

import acworld_env as acw
from acworld_env.core.formatting import number

STRATEGIES = {"ecom": 60, "market": 60, "task": 40, "catalog": 20}
"""By the first word of an id."""


def row(env_id: str) -> list[object]:
    found = acw.audit(env_id, STRATEGIES[env_id.partition("-")[0]])
    worst = found.trials[0]
    return [
        f"`{env_id}`",
        f"{len(found.trials)} on {found.seeds}",
        len(found.offenders),
        f"{worst.gap:.2f}",
        f"{worst.means.score:.2f} ({worst.reference.score:.2f})",
        f"{number(worst.means.outcome)} ({number(worst.reference.outcome)})",
        *(f"{found.rank_correlation(name) or 0:.2f}" for name in ("score", "reward")),
    ]


if __name__ == "__main__":
    headings = "Id", "Strategies, seeds", "Offenders", "Widest gap", "Its score", "Its outcome"
    print("|", " | ".join([*headings, "Rank correlation: score", "Return"]), "|")
    print("|---" + "|--:" * 7 + "|")
    for name in sys.argv[1:] or acw.ids():
        print("|", " | ".join(map(str, row(name))), "|", flush=True)
