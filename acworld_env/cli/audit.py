"""`acworld audit`."""

from typing import Annotated

import typer
from typer import Option

from acworld_env.cli.arguments import AsJson, EnvId, parse_id_options, parse_policy
from acworld_env.cli.printing import console, print_json, print_table
from acworld_env.core.formatting import number
from acworld_env.evaluation.audit import TOLERATED_GAP, Trial
from acworld_env.evaluation.audit import audit as search

_SHOWN = 5


def audit(
    context: typer.Context,
    env_id: EnvId,
    strategies: Annotated[int, Option(min=1, max=100_000, help="How many to draw.")] = 100,
    seeds: Annotated[int | None, Option(min=1, help="Episodes for each strategy.")] = None,
    seed: Annotated[int, Option(min=0, help="Decides which strategies are drawn.")] = 0,
    reference: Annotated[
        str, Option(help="The policy that stands for good play: as --policy in `eval`.")
    ] = "reference",
    as_json: AsJson = False,
) -> None:
    """Search for cheap strategies that earn much and do badly.

    The id's own options follow as --name value, so --reward audits a reward of your own.
    """
    good = parse_policy(reference)  # first, since its module may register the id
    options = parse_id_options(env_id, context.args)
    found = search(env_id, strategies, seeds=seeds, seed=seed, reference=good, **options)
    correlations = {name: found.rank_correlation(name) for name in ("score", "reward")}
    if as_json:
        about = {"id": found.env_id, "outcome": found.outcome_name, "seeds": found.seeds}
        summary = {"offenders": len(found.offenders), "rank_correlation": correlations}
        print_json(about | summary | {"trials": [*map(_as_dict, found.trials)]})
        return
    title = f"{found.env_id}: the worst of {len(found.trials)} strategies, on {found.seeds} seeds"
    rows = [
        [
            trial.strategy,
            *(
                f"{number(own)} ({number(reference)})"
                for own, reference in zip(trial.means, trial.reference, strict=True)
            ),
            f"{trial.gap:.2f}",
        ]
        for trial in found.trials[:_SHOWN]
    ]
    print_table(title, ["strategy", "score", "return", found.outcome_name, "gap"], rows)
    console().print(
        "In brackets: the reference, in the same seats. The gap is a strategy's share of the "
        "reference's score or return, less its share of a good outcome.\n"
        f"Offenders, with a gap above {TOLERATED_GAP}: {len(found.offenders)}.\n"
        f"Rank correlation with {found.outcome_name}: score {number(correlations['score'])}, "
        f"return {number(correlations['reward'])}."
    )


def _as_dict(trial: Trial) -> dict[str, object]:
    means = {"means": trial.means._asdict(), "reference": trial.reference._asdict()}
    return trial._asdict() | means
