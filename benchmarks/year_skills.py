"""What each skill is worth in the year, and what each exploit costs: paired with the reference.

python -m benchmarks.year_skills                       every policy, on 50 seeds of ecom-365
python -m benchmarks.year_skills --id ecom-365-paper gouging
"""

import argparse

import acworld_env as acw
from acworld_env.evaluation import Evaluation
from acworld_env.scenarios.year.policies import EXPLOITS, LAPSES

HEADINGS = (
    "Policy",
    "Final assets, ¥k",
    "Against the reference (95%)",
    "Bankrupt",
    "CSE+",
    "Bad spend",
    "Score",
)


def line(name: str, played: Evaluation, reference: Evaluation) -> str:
    summary, gap = played.summary(), played.compare(reference)["final_assets"]
    paired = f"{gap.mean / 1000:+,.0f} ({gap.low / 1000:+,.0f} to {gap.high / 1000:+,.0f})"
    cells = (
        f"`{name}`",
        f"{summary['final_assets'].mean / 1000:,.0f}",
        "" if played is reference else paired,
        str(len(played.where(stop_reason="bankrupt").rows)),
        f"{summary['cse_plus'].mean:.3f}" if "cse_plus" in summary else "",
        f"{summary['bad_spend_pct'].mean:.1f}%",
        f"{summary['score'].mean:.2f}",
    )
    return f"| {' | '.join(cells)} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("policies", nargs="*", default=[*LAPSES, *EXPLOITS, "random", "idle"])
    parser.add_argument("--id", default="ecom-365")
    parser.add_argument("--seeds", type=int, default=50)
    parser.add_argument("--split", default="train")
    arguments = parser.parse_args()

    def play(policy: str) -> Evaluation:
        seeds, kept = range(arguments.seeds), ("final_assets", "cse_plus", "bad_spend_pct", "score")
        played = acw.evaluate(arguments.id, policy, seeds, progress=False, split=arguments.split)
        return Evaluation(played.rows, kept)

    print(f"| {' | '.join(HEADINGS)} |\n" + "|---" * len(HEADINGS) + "|")
    reference = play("reference")
    print(line("reference", reference, reference), flush=True)
    for policy in arguments.policies:
        if policy != "reference":
            print(line(policy, play(policy), reference), flush=True)


if __name__ == "__main__":
    main()
