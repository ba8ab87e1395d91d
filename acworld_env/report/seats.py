"""One agent's part in an episode: what it was told and said, and which predicates it lost."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from acworld_env.core.results import Loss, Result
from acworld_env.core.rewards import CATEGORY_NAMES
from acworld_env.core.wording import predicate_rows
from acworld_env.episodes.replay import Episode
from acworld_kernels.tables import FULL

MOST_AGENTS = 12
"""Of one episode, in a table or a chart, and among the transcripts."""
MOST_MESSAGES = 400
"""Of one transcript. A longer one loses its middle."""

_ENDINGS = {
    None: "still playing",
    "horizon": "played to the end",
    "finished": "finished",
    "bankrupt": "went bankrupt",
    "step_limit": "ran out of steps",
    "turn_limit": "ran out of turns",
    "no_tool_calls": "stopped calling tools",
}


class Missed(NamedTuple):
    """A predicate that did not earn its full credit."""

    name: str
    category: str
    credit: float
    cause: str


class SeatView(NamedTuple):
    result: Result
    ending: str
    missed: list[Missed]
    messages: list[tuple[str, str]]
    """Who speaks, and the words."""


def seat_views(
    episode: Episode, results: Mapping[str, Result], stop_reasons: Mapping[str, str] | None = None
) -> dict[str, SeatView]:
    """`stop_reasons` are those of the seats that a runner stopped."""
    views = {}
    for agent, result in results.items():
        stopped = (stop_reasons or {}).get(agent)
        ending = _ENDINGS.get(stopped or result.stop_reason, "was stopped")
        messages = [said for entry in episode.transcripts.get(agent, ()) for said in _said(entry)]
        missed = list(_missed(episode, agent, result, bool(stopped)))
        views[agent] = SeatView(result, ending, missed, _shortened(messages))
    return views


def _missed(episode: Episode, agent: str, result: Result, stopped: bool) -> Iterator[Missed]:
    rows = predicate_rows(episode.game, agent)
    for name, rate in result.predicates.items():
        kind, credit = "your own", rate
        if name in rows:
            predicate = episode.game.world.predicates[rows[name]]
            kind, credit = CATEGORY_NAMES[predicate.category], predicate.credit / FULL
        if credit < 1:
            cause = "It passed, but its credit depends on others." if rate == 1 else ""
            if name in result.lost and agent in episode.transcripts:
                cause = _cause(episode, agent, result.lost[name], stopped)
            yield Missed(name, kind, credit, cause)


def _cause(episode: Episode, agent: str, loss: Loss, stopped: bool) -> str:
    """By its time, since a command names things otherwise than the transcript does."""
    decision = episode.lineage[loss.sequence - 1]
    when = episode.game.scenario.moment.format(decision["time"])
    if loss.actor != agent:
        return f"Lost {when}."
    if stopped and decision["verb"] == "finish":
        return "Still open when it was stopped."
    return f"Lost by its {decision['verb']} {when}."


def _said(entry: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    """An entry is a chat message, a call with its reply, or whatever a user chose to save."""
    match entry:
        case {"role": "assistant"}:
            if thinking := entry.get("reasoning_content") or entry.get("reasoning"):
                yield "thinking", str(thinking)
            calls = entry.get("tool_calls") or []
            lines = [
                entry.get("content"),
                *map(_call, calls if isinstance(calls, list) else [calls]),
            ]
            yield "model", "\n".join(str(line) for line in lines if line)
        case {"role": role, "content": content}:
            yield ("brief" if role == "system" else "reply"), str(content)
        case {"tool": tool, "arguments": arguments, "reply": reply}:
            yield from (("model", f"{tool} {arguments}"), ("reply", str(reply)))
        case _:
            yield from ((str(key), str(value)) for key, value in entry.items() if value)


def _call(call: Any) -> str:
    match call:
        case {"function": {"name": name, "arguments": arguments}}:
            return f"{name} {arguments}"
    return str(call)


def _shortened(messages: Sequence[tuple[str, str]]) -> list[tuple[str, str]]:
    if (left_out := len(messages) - MOST_MESSAGES) <= 0:
        return list(messages)
    gap = "left out", f"{left_out:,} messages, which acworld_env.replay(FILE).transcripts has"
    return [*messages[: MOST_MESSAGES // 2], gap, *messages[-MOST_MESSAGES // 2 :]]
