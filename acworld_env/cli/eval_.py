"""`acworld eval`."""

from pathlib import Path
from typing import Annotated

import typer

from acworld_env.cli.arguments import (
    AsJson,
    Policies,
    Seeds,
    Suite,
    parse_fixtures,
    parse_policies,
)
from acworld_env.cli.printing import print_evaluation
from acworld_env.evaluation.playing import evaluate_fixtures
from acworld_env.policies import saved_policy


def eval_(
    context: typer.Context,
    policy: Policies = None,
    seeds: Seeds = 20,
    suite: Suite = None,
    against: Annotated[
        list[str] | None, typer.Option(help="A policy to pair with, given alike.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Play many episodes of an ID, or a frozen suite, and print means with 95% intervals.

    The id comes first; its own options follow as --name value, such as --split test. Unless
    told otherwise, a checkpoint plays the test split, with the options that it was trained with,
    paired with the reference.
    """
    subject, fixtures = parse_fixtures(context.args, suite, seeds)
    policy = policy or ["reference"]
    names = (text if Path(text).exists() else text.rpartition("=")[2] for text in policy)
    if saved := next(filter(None, map(saved_policy, names)), None):
        against = against or ["reference"]
        if suite is None:
            options = saved.test_options(fixtures[0].env_id) | dict(fixtures[0].options)
            fixtures = [fixture._replace(options=options) for fixture in fixtures]
            subject += "".join(f", {name} {value}" for name, value in options.items())
    if against:  # one episode now, so that a mistake in it does not waste the whole first run
        evaluate_fixtures(parse_policies(against), fixtures[:1], progress=False)
    evaluation = evaluate_fixtures(parse_policies(policy), fixtures)
    baseline = evaluate_fixtures(parse_policies(against), fixtures) if against else None
    title = f"{' '.join(policy)} on {subject}" + (
        f", paired with {' '.join(against)}" if against else ""
    )
    print_evaluation(title, evaluation, baseline, as_json)
