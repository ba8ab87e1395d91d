"""pass^k: the chance that k plays of one episode all succeed."""

from collections import defaultdict
from math import comb

from acworld_env.evaluation.summary import Evaluation


def with_pass_rates(evaluation: Evaluation, repeats: int) -> Evaluation:
    """Adds `pass^k` for each power of two and for k = `repeats`.

    With c successes in n finished plays, it is C(c, k) / C(n, k), and None if n is less than k.
    """
    sizes = sorted({repeats, *(1 << power for power in range(repeats.bit_length()))} - {1})
    plays = defaultdict(list)
    for row in evaluation.rows:
        if row["success"] is not None:
            plays[row["episode"], row["agent"]].append(row["success"])

    def rate(successes: list[bool], k: int) -> float | None:
        return comb(sum(successes), k) / comb(len(successes), k) if len(successes) >= k else None

    rows = []
    for row in evaluation.rows:
        own = [] if row["success"] is None else plays[row["episode"], row["agent"]]
        rows.append(row | {f"pass^{k}": rate(own, k) for k in sizes})
    after = evaluation.measures.index("success") + 1
    measures = evaluation.measures
    return Evaluation(rows, (*measures[:after], *(f"pass^{k}" for k in sizes), *measures[after:]))
