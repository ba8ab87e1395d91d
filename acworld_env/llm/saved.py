"""Reading the folder of a run back, without changing it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError

from acworld_env.core.results import Result
from acworld_env.episodes.replay import Episode, replay_each
from acworld_env.evaluation.summary import Evaluation, episode_rows
from acworld_env.llm.answers import read_answers
from acworld_env.llm.folder import Attempt, RunFolder
from acworld_env.llm.referee import SILENT_TURNS
from acworld_env.llm.repeats import with_pass_rates
from acworld_env.report.seats import MOST_AGENTS, SeatView, seat_views
from acworld_env.scenarios import parts_of

_OVER = ("episode is over", '"episode_over"')


class Ending(BaseModel):
    lost: bool
    """The service failed, and the episode was saved as it stood."""
    stop_reasons: dict[str, str]


@dataclass(frozen=True)
class SavedRun:
    models: list[str]
    options: Mapping[str, Any]
    """The id's, with their defaults."""
    evaluation: Evaluation
    """Of the finished episodes. `tokens` are those of a whole episode, and `gain` is a seat's."""
    seats: Mapping[Attempt, Mapping[str, SeatView]]
    unfinished: int
    gain: str
    """What agents compete for."""
    max_turns: int


def read_run(path: Path, moved: Mapping[str, Path]) -> SavedRun:
    folder = RunFolder(path)
    if not (settings := folder.recorded()):
        raise ValueError(f"{path} holds no answers; give a folder that `acworld llm --out` wrote")
    attempts, parts, seats = folder.attempts(), [], {}
    for attempt in attempts:
        if not (saved := folder.episode(attempt)).exists():
            continue
        (episode,) = replay_each([saved], moved)
        limit = settings.get("max_turns") or episode.game.scenario.max_turns
        ending = _ending(folder.ending(attempt), episode, limit)
        if ending.lost:
            continue
        results, payoffs = episode.results(), parts_of(episode.game.scenario).payoffs
        answers, _ = read_answers(folder.answers(attempt))
        said = (entry for transcript in episode.transcripts.values() for entry in transcript)
        if len(answers) < sum(entry.get("role") == "assistant" for entry in said):
            cause = f"{folder.answers(attempt)} is cut off, so its tokens cannot be counted"
            raise ValueError(f"{cause}; restore it, or run `acworld llm` again")
        tokens = {
            "tokens read": sum(answer.prompt_tokens for answer in answers),
            "tokens written": sum(answer.completion_tokens for answer in answers),
        }
        played = episode_rows(attempt.episode, results, episode.rescore())
        rows = [row | tokens | {"gain": payoffs.gain(row)} for row in played.rows]
        parts.append(Evaluation(rows, (*played.measures, *tokens, "gain")))
        shown = dict(islice(results.items(), MOST_AGENTS))
        seats[attempt] = seat_views(episode, shown, ending.stop_reasons)
        gain, options = payoffs.name, episode.game.options.model_dump(mode="json")
    if not parts:
        raise ValueError(f"{path} holds no finished episode; run `acworld llm` on it again")
    evaluation = with_pass_rates(Evaluation.joined(parts), 1 + max(it.repeat for it in seats))
    models = [
        *dict.fromkeys([settings.get("model", ""), *settings.get("seat_models", {}).values()])
    ]
    return SavedRun(models, options, evaluation, seats, len(attempts) - len(parts), gain, limit)


def was_stopped(result: Result, transcript: Sequence[Mapping[str, Any]]) -> bool:
    """A runner's stop is saved as "finished" too, but no reply then says that the end has come."""
    last_reply = str(transcript[-1].get("content"))
    return result.stop_reason == "finished" and not any(words in last_reply for words in _OVER)


def _ending(path: Path, episode: Episode, limit: int) -> Ending:
    if path.exists():
        try:
            return Ending.model_validate_json(path.read_bytes())
        except ValidationError:
            raise ValueError(f"{path} is damaged; delete it, or run `acworld llm` again") from None
    # The first release wrote no such file, so the transcripts have to tell.
    reasons = {}
    for agent, result in episode.results().items():
        if not (transcript := episode.transcripts.get(agent)):
            raise ValueError(f"{path.parent} holds an episode that no model played")
        if was_stopped(result, transcript):
            replies = [it for it in transcript if it.get("role") != "assistant"][-SILENT_TURNS:]
            if all(it.get("role") == "user" and _is_error(it) for it in replies):
                reasons[agent] = "no_tool_calls"
            elif sum(it.get("role") == "assistant" for it in transcript) >= limit:
                reasons[agent] = "turn_limit"
            else:
                return Ending(lost=True, stop_reasons={})
    return Ending(lost=False, stop_reasons=reasons)


def _is_error(reply: Mapping[str, Any]) -> bool:
    return str(reply.get("content")).startswith("error: ")
