"""How many of the injected errors an observer can see, beside ACWorld's published counts."""

from collections import Counter

from tests.tasks.faults import all_faults
from tests.tasks.visibility import visible

PAPER = {"final state": 78, "final action": 83, "public actions": 92, "full lineage": 95}


def main() -> None:
    faults = all_faults()
    seen = Counter(level for fault in faults for level, shows in visible(fault).items() if shows)
    print(f"| Observer sees | Visible, of {len(faults)} | ACWorld, of 95 |\n|---|---|---|")
    for level, published in PAPER.items():
        ours = f"{seen[level]} ({seen[level] / len(faults):.0%})"
        print(f"| {level} | {ours} | {published} ({published / 95:.0%}) |")


if __name__ == "__main__":
    main()
