"""The study behind docs/reward-ablation.md. It goes on from the runs that its folder holds."""

import sys

import acworld_env as acw

PRESETS = ["process", "final", "success"]
UNDISCOUNTED = ["process,gamma=1", "final,gamma=1"]
LEFT_OUT = ["no-evidence", "no-choice", "no-execution", "no-authority"]
PLAIN = ["process,comparisons=0", "final,comparisons=0"]
OTHER_FAMILIES = [
    *("negotiation", "discovery", "governance", "grounding", "preference"),
    *("multi-item", "inventory", "lifecycle", "timing"),
]


def main(folder: str) -> None:
    acw.ablate("ecom-365", ["profit", "mixed"], folder, steps=96_768, episodes=64)
    acw.ablate("task-all", PRESETS + UNDISCOUNTED + LEFT_OUT, folder, episodes=512, difficulty=1)
    acw.ablate("task-adversarial", PRESETS + PLAIN, folder, difficulty=1)
    acw.ablate([f"task-{family}" for family in OTHER_FAMILIES], PRESETS, folder, difficulty=1)


if __name__ == "__main__":
    main(sys.argv[1])
