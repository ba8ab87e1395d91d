"""How each member of the arena's population fares in one seat, with the reference in the others.

python -m benchmarks.year_population --seeds 20
"""

import argparse

import acworld_env as acw
from acworld_env.scenarios.year.policies.characters import MEMBERS

OUTCOMES = {"merchant": ("final_assets", "Final assets"), "buyer": ("surplus", "Surplus")}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=20)
    seeds = range(parser.parse_args().seeds)
    for role, (metric, heading) in OUTCOMES.items():
        print(f"\n| {role.title()} | Split | {heading}, ¥k | Score |\n" + "|---" * 4 + "|")
        others = {"merchant": "reference", "buyer": "reference", f"{role}_0": None}
        for split, names in {"": ("reference",), **MEMBERS[role]}.items():
            for name in names:
                played = acw.evaluate("ecom-arena", name, seeds, progress=False, opponents=others)
                outcome, score = (played.summary()[key].mean for key in (metric, "score"))
                print(f"| `{name}` | {split} | {outcome / 1000:,.0f} | {score:.2f} |", flush=True)


if __name__ == "__main__":
    main()
