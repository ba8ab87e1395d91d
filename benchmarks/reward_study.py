"""The study behind docs/reward-ablation.md. It goes on from the runs that its folder holds."""

import sys

import acworld_env as acw
from acworld_env.ablation import Study
from acworld_env.ablation.study import markdown

PRESETS = ["process", "final", "success"]
UNDISCOUNTED = ["process,gamma=1", "final,gamma=1"]
LEFT_OUT = ["no-evidence", "no-choice", "no-execution", "no-authority"]
PLAIN = ["process,comparisons=0", "final,comparisons=0"]
OTHER_FAMILIES = [
    *("negotiation", "discovery", "governance", "grounding", "preference"),
    *("multi-item", "inventory", "lifecycle", "timing"),
]


def by_family(study: Study) -> str:
    rows = []
    for family in sorted(["adversarial", *OTHER_FAMILIES]):
        env_id = f"task-{family}"
        means = [study.summary(arm, env_id) for arm in PRESETS]
        scores = [f"{each['score'].mean:.2f}" for each in means]
        passed = " / ".join(f"{each['success'].mean:.0%}" for each in means)
        gap = study.compare("process", "final", env_id)["score"]
        rows.append([family, *scores, f"{gap:+}", passed])
    arms = [f"`{arm}`" for arm in PRESETS]
    return markdown(["Family", *arms, "`process` minus `final`", "Passed in full"], rows)


def main(folder: str) -> None:
    acw.ablate("task-all", PRESETS + UNDISCOUNTED + LEFT_OUT, folder, episodes=512, difficulty=1)
    acw.ablate("task-adversarial", PRESETS + PLAIN, folder, difficulty=1)
    acw.ablate([f"task-{family}" for family in OTHER_FAMILIES], PRESETS, folder, difficulty=1)
    study = acw.ablate("ecom-365", ["profit", "mixed"], folder, steps=193_536, episodes=64)
    print(
        by_family(study), *map(study.table, ("task-all", "task-adversarial", "ecom-365")), sep="\n"
    )
    for env_id, arms in (("task-all", UNDISCOUNTED), ("task-adversarial", PLAIN)):
        print(env_id, " minus ".join(arms), f"{study.compare(*arms, env_id)['score']:+}")


if __name__ == "__main__":
    main(sys.argv[1])
