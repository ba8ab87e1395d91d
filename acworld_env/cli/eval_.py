"""`acworld eval`."""

from typing import Annotated

import typer

from acworld_env.cli.arguments import AsJson, PolicyOption, parse_options, parse_policy
from acworld_env.cli.printing import print_evaluation
from acworld_env.evaluation import Evaluation, evaluate, evaluate_suite

MAX_SEEDS = 1_000_000


def eval_(
    context: typer.Context,
    policy: PolicyOption = "reference",
    seeds: Annotated[int, typer.Option(min=1, max=MAX_SEEDS, help="Episodes, from seed 0.")] = 20,
    suite: Annotated[str | None, typer.Option(help="capability or catalog; no id.")] = None,
    against: Annotated[str | None, typer.Option(help="A policy to pair with.")] = None,
    as_json: AsJson = False,
) -> None:
    """Play many episodes of an ID, or a frozen suite, and print means with 95% intervals.

    The id comes first; its own options follow as --name value, such as --split test.
    """
    words = list(context.args)
    env_id = words.pop(0) if words and not words[0].startswith("--") else None
    options = parse_options(words)
    if (env_id is None) == (suite is None):
        raise ValueError("give either an id, as in `acworld eval ecom-365`, or --suite")

    def played(name: str) -> Evaluation:
        if env_id is None:
            return evaluate_suite(str(suite), parse_policy(name), **options)
        return evaluate(env_id, parse_policy(name), range(seeds), **options)

    subject = f"{env_id}, {seeds} seeds" if env_id else f"the {suite} suite"
    title = f"{policy} on {subject}" + (f", paired with {against}" if against else "")
    print_evaluation(title, played(policy), played(against) if against else None, as_json)
