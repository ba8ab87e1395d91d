"""`acworld transcripts`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from acworld_env.cli.arguments import PolicyOption, Seeds, Suite, parse_fixtures, parse_policy
from acworld_env.cli.printing import progress_bar
from acworld_env.llm.transcripts import chats
from acworld_tasks.atomic import check_kind, replacing


def transcripts(
    context: typer.Context,
    policy: PolicyOption = "reference",
    seeds: Seeds = 100,
    suite: Suite = None,
    out: Annotated[Path, typer.Option(help="The file to write.")] = Path("transcripts.jsonl"),
) -> None:
    """Write a policy's episodes of an ID as chats with tool calls, for a model to imitate.

    The id comes first; its own options follow as --name value.
    """
    _, fixtures = parse_fixtures(context.args, suite, seeds)
    check_kind(out, "a file of chats", b'{"messages"')
    player, scores = parse_policy(policy), []
    with replacing(out) as file, progress_bar("Playing") as advance:
        for done, fixture in enumerate(fixtures, 1):
            for chat in chats(fixture, player):
                file.write(f"{json.dumps(chat)}\n".encode())
                scores.append(chat["score"])
            advance(done, len(fixtures))
    print(
        f"wrote {out}: {len(scores):,} chats, with a mean score of {sum(scores) / len(scores):.3f}"
    )
