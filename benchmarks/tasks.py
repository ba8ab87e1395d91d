"""Every policy's mean score on the task families, and the reference's on the hardest settings.

python -m benchmarks.tasks                     one row for each family
python -m benchmarks.tasks timing --seeds 20   one row for each of a family's capabilities too
"""

import argparse
from statistics import fmean

import acworld_env as acw
from acworld_env.scenarios.tasks.policies.blind import HABITS
from acworld_tasks.capabilities.families import FAMILIES
from acworld_tasks.capabilities.scenario import MAX_DIFFICULTY

POLICIES = ["reference", "idle", "random", *HABITS]


def scores(family: str, policy: str, seeds: int, **options: object) -> list[float]:
    played = acw.evaluate(f"task-{family}", policy, range(seeds), progress=False, **options)
    return [row["score"] for row in played.rows]


def measure(family: str, capability: str, seeds: int) -> list[float]:
    hardest = scores(family, "reference", seeds, capability=capability, difficulty=MAX_DIFFICULTY)
    means = [fmean(scores(family, policy, seeds, capability=capability)) for policy in POLICIES]
    return [min(hardest), *means]


def show(label: str, values: list[float]) -> None:
    print(f"| {label} | " + " | ".join(f"{value:.2f}" for value in values) + " |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("families", nargs="*")
    parser.add_argument("--seeds", type=int, default=20, help="for each capability")
    arguments = parser.parse_args()
    print("| Family | reference, hardest (least) | " + " | ".join(POLICIES) + " |")
    print("|---" * (len(POLICIES) + 2) + "|")
    for family in arguments.families or FAMILIES:
        rows = []
        for capability in acw.capabilities(f"task-{family}"):
            rows.append(measure(family, capability, arguments.seeds))
            if arguments.families:
                show(capability, rows[-1])
        least, *others = zip(*rows, strict=True)
        show(family, [min(least), *map(fmean, others)])


if __name__ == "__main__":
    main()
