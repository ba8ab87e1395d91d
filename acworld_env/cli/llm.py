"""`acworld llm`."""

import math
import sys
from itertools import count
from pathlib import Path
from typing import Annotated, Any

import typer
from pydantic_core import from_json
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress
from typer import Option

from acworld_env.cli.arguments import AsJson, Seeds, Suite, parse_fixtures
from acworld_env.cli.printing import print_evaluation
from acworld_env.llm.answers import Answer
from acworld_env.llm.player import Mode, Settings
from acworld_env.llm.window import WINDOW

_OUT = Path("runs/llm")
_EXAMPLE = '{"top_p": 0.9}'
_INTERRUPTED = 130


def _finite(option: typer.CallbackParam, value: float | None) -> float | None:
    """A lower bound alone lets infinity through."""
    if value is not None and not math.isfinite(value):
        raise ValueError(f"--{option.name} takes a finite number, not {value}")
    return value


def _fields(extra_body: str) -> dict[str, Any]:
    try:
        fields = from_json(extra_body, allow_inf_nan=False)
    except ValueError:
        fields = None
    if not isinstance(fields, dict):
        raise ValueError(f"--extra-body takes a JSON object, such as {_EXAMPLE}")
    if taken := [name for name in ("model", "messages", "tools", "stream") if fields.get(name)]:
        raise ValueError(f"--extra-body cannot set {taken[0]}, which the runner decides")
    return fields


def llm(
    context: typer.Context,
    model: Annotated[str, Option(help="The model's name at the service.")],
    base_url: Annotated[str, Option(help="An OpenAI-compatible endpoint, ending in /v1.")],
    seeds: Seeds = 5,
    suite: Suite = None,
    repeats: Annotated[int, Option(min=1, max=1000, help="Plays of each, for pass^k.")] = 1,
    out: Annotated[Path, Option(help="For episodes and answers; a run resumes from it.")] = _OUT,
    seat: Annotated[list[str] | None, Option(help="AGENT=MODEL: another model there.")] = None,
    voice_model: Annotated[str | None, Option(help="Rewords the year's suppliers.")] = None,
    mode: Annotated[Mode, Option(help="Tool calls, or JSON by schema or by prompt.")] = "tools",
    json_calls: Annotated[int, Option(min=1, help="The most in one reply, by schema.")] = 8,
    parallel: Annotated[int, Option(min=1, max=256, help="Episodes at once.")] = 4,
    window: Annotated[int, Option(min=1000, help="The context, in tokens.")] = WINDOW,
    max_turns: Annotated[int | None, Option(min=1, help="By default, the id's own.")] = None,
    max_tokens: Annotated[int | None, Option(min=1, help="For one answer.")] = None,
    temperature: Annotated[float | None, Option(min=0, callback=_finite)] = None,
    reasoning_effort: Annotated[str | None, Option(help="Such as none, low or high.")] = None,
    extra_body: Annotated[str, Option(help="JSON: more fields for each request.")] = "{}",
    keep_answers: Annotated[
        bool, Option("--keep-answers", help="Resume although the URL or the sampling changed.")
    ] = False,
    timeout: Annotated[
        float, Option(min=0.1, callback=_finite, help="Seconds to wait for an answer.")
    ] = 300,
    retries: Annotated[int, Option(min=0, help="Before an episode counts as lost.")] = 5,
    as_json: AsJson = False,
) -> None:
    """Have a language model play an ID or a suite. The key, if any, is read from OPENAI_API_KEY.

    The id comes first; its own options follow as --name value.
    """
    from acworld_env.llm import runner
    from acworld_env.llm.service import Service

    subject, fixtures = parse_fixtures(context.args, suite, seeds)
    if not all("=" in pair for pair in seat or ()):
        raise ValueError("--seat takes AGENT=MODEL, such as merchant_0=my-model")
    settings = Settings(
        model=model,
        seat_models=dict(pair.split("=", 1) for pair in seat or ()),
        mode=mode,
        json_calls=json_calls,
        window=window,
        max_turns=max_turns,
        max_tokens=max_tokens,
        temperature=temperature,
        reasoning_effort=reasoning_effort,
        extra_body=_fields(extra_body),
    )
    service, episodes = Service(base_url, timeout, retries), len(fixtures) * repeats
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task, turns, tokens = bar.add_task("Playing", total=episodes), count(1), [0]

        def answered(answer: Answer) -> None:
            tokens[0] += answer.prompt_tokens + answer.completion_tokens
            bar.update(task, description=f"{next(turns):,} turns, {tokens[0]:,} tokens")

        notices: list[str] = []
        progress = runner.Progress(answered, lambda: bar.advance(task), notices.append)
        playing = runner.Runner(service, settings, out, progress, voice_model)
        try:
            evaluation = playing.run(fixtures, parallel, keep_answers, repeats)
        except KeyboardInterrupt:
            print(f"Stopped. The same command resumes from {out}.", file=sys.stderr)
            raise typer.Exit(_INTERRUPTED) from None
    lost = runner.losses(evaluation)
    if repeats > 1:
        subject += f", {repeats} times each"
    if lost:
        subject += f", without the {lost.total()} unfinished"
    if as_json or lost.total() < episodes:
        print_evaluation(f"{model} on {subject}", evaluation, as_json=as_json)
    if mode == "tools" and any(row.get("model_calls") == 0 for row in evaluation.rows):
        notices.append("The model called no tool in some episodes. If it cannot, use --mode json.")
    if lost:
        notices.append(
            f"{lost.total()} of {episodes} episodes could not finish, and are left out of the"
            " means. Their answers are kept, and the next run resumes them."
        )
        notices += [f"{times} x {error}" for error, times in lost.items()]
    for notice in dict.fromkeys(notices):
        print(notice, file=sys.stderr)
    if lost:
        raise typer.Exit(1)
