"""The reference and the faulty baselines on the 18 catalogue capabilities.

python -m benchmarks.catalog_tasks --seeds 20
"""

import argparse
from statistics import fmean

import acworld_env as acw
from acworld_env.scenarios.catalog.policies.baselines import BASELINES
from acworld_tasks.catalog.families import FAMILIES
from acworld_tasks.catalog.generate import LISTINGS

STAGES = ("search", "evidence", "decision", "validation", "world_effect")
METRICS = [f"{stage}_stage" for stage in STAGES]


def play(policy: str, seeds: int, listings: int) -> list[dict]:
    rows = []
    for env_id in (f"catalog-{family}" for family in FAMILIES):
        for capability in acw.capabilities(env_id):
            options = {"capability": capability, "listings": listings}
            rows += acw.evaluate(env_id, policy, range(seeds), progress=False, **options).rows
    return rows


def mean(rows: list[dict], measure: str) -> str:
    values = [row[measure] for row in rows if row[measure] is not None]
    return f"{fmean(values):.2f}" if values else ""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("policies", nargs="*", default=["reference", *BASELINES, "random", "idle"])
    parser.add_argument("--seeds", type=int, default=20, help="for each capability")
    parser.add_argument("--listings", type=int, default=LISTINGS)
    arguments = parser.parse_args()
    print("| Policy | Capabilities | Score | Success | " + " | ".join(STAGES) + " | All 18 |")
    print("|---" * (len(STAGES) + 5) + "|")
    for policy in arguments.policies:
        rows = tested = play(policy, arguments.seeds, arguments.listings)
        if policy in BASELINES:
            tested = [row for row in rows if row["capability"] in BASELINES[policy].caught_by]
        means = [mean(tested, measure) for measure in ("score", "success", *METRICS)]
        cells = [policy, str(len(tested) // arguments.seeds), *means, mean(rows, "score")]
        print("| " + " | ".join(cells) + " |", flush=True)


if __name__ == "__main__":
    main()
