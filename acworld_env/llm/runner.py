"""Playing episodes in parallel into a folder, from which an interrupted run resumes."""

import json
import threading
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import CancelledError
from contextlib import suppress
from dataclasses import dataclass
from itertools import product
from multiprocessing.pool import ThreadPool
from pathlib import Path
from typing import Any

from acworld_env.environments import make_text
from acworld_env.episodes.replay import Episode, replay
from acworld_env.evaluation.playing import Fixture
from acworld_env.evaluation.summary import Evaluation, episode_rows
from acworld_env.llm.answers import Answer, AnswerFile, Message
from acworld_env.llm.completions import without_thinking
from acworld_env.llm.errors import MismatchError, ServiceError
from acworld_env.llm.folder import Attempt, RunFolder
from acworld_env.llm.match import Match
from acworld_env.llm.player import Ask, Settings
from acworld_env.llm.repeats import with_pass_rates
from acworld_env.llm.saved import was_stopped
from acworld_env.llm.service import Service
from acworld_env.text.env import TextEnv
from acworld_tasks.advice import suggestion
from acworld_tasks.atomic import replacing
from acworld_tasks.registry import find_spec

LOST = "service_error"
MISMATCH = "answers_mismatch"

_NAMING = ("episode", "env_id", "split", "seed", "agent")
_REWORDING = (
    "You are a wholesale supplier. Say the message below in your own words and about as briefly."
    " Keep its tone and all that it claims. Copy every number and id exactly, in the same order,"
    " and add none. Reply with the message alone."
)


@dataclass(frozen=True)
class Progress:
    """Called from the episodes' threads."""

    answered: Callable[[Answer], None] = lambda answer: None
    finished: Callable[[], None] = lambda: None
    notice: Callable[[str], None] = lambda notice: None


class Runner:
    def __init__(
        self,
        service: Service,
        settings: Settings,
        folder: Path,
        progress: Progress,
        voice_model: str | None = None,
    ) -> None:
        self._voice_model = voice_model
        self._service, self._settings = service, settings
        self._folder, self._progress = RunFolder(folder), progress
        self._interrupted = threading.Event()

    def run(
        self,
        fixtures: Sequence[Fixture],
        parallel: int,
        keep_answers: bool = False,
        repeats: int = 1,
    ) -> Evaluation:
        """The rows of an episode that could not go on have an `error`, and no measures."""
        full_ids = {name: self._folder.resolve(name) for name in {each.env_id for each in fixtures}}
        if older := [full for name, full in full_ids.items() if full != find_spec(name).id]:
            self._progress.notice(f"This run stays on {', '.join(sorted(older))}, as it began.")
        fixtures = [each._replace(env_id=full_ids[each.env_id]) for each in fixtures]
        agents = self._text(fixtures[0], self._service.ask).possible_agents
        for seat in self._settings.seat_models.keys() - agents:
            raise ValueError(f"no seat {seat!r} for a model; {suggestion(seat, agents)}")
        settings = fixtures[0]._asdict() | self._settings.model_dump()
        settings["env_ids"] = sorted(full_ids.values())
        settings |= {"voice_model": self._voice_model, "base_url": self._service.address}
        # Unlike an executor, this pool does not wait for its threads, so Ctrl-C is prompt.
        with (
            self._folder.claimed(settings, keep_answers, self._progress.notice),
            ThreadPool(parallel) as pool,
        ):
            try:
                attempts = map(Attempt._make, product(range(len(fixtures)), range(repeats)))
                played = list(pool.imap(lambda it: self._numbered(it, fixtures), attempts))
                return with_pass_rates(Evaluation.joined(played), repeats)
            finally:
                self._interrupted.set()

    def _numbered(self, attempt: Attempt, fixtures: Sequence[Fixture]) -> Evaluation:
        played = self._play(attempt, fixtures[attempt.episode])
        return Evaluation([row | attempt._asdict() for row in played.rows], played.measures)

    def _text(self, fixture: Fixture, ask: Ask) -> TextEnv:
        model = self._voice_model

        def voice(template: str) -> str:
            messages = [{"role": "user", "content": f"{_REWORDING}\n\n{template}"}]
            answer = ask(str(model), messages, {}, 0)
            return template if answer.cut_off else without_thinking(answer.content).strip()

        return make_text(fixture.env_id, voice=voice if model else None, **fixture.options)

    def _play(self, attempt: Attempt, fixture: Fixture) -> Evaluation:
        answers, saved = AnswerFile(self._folder.answers(attempt)), self._folder.episode(attempt)

        def kept_or_new(
            model: str, messages: Sequence[Message], fields: Mapping[str, Any], least_tokens: int
        ) -> Answer:
            self._check_interrupted()
            if answers.unplayed:
                answer = answers.unplayed.popleft()
                if answer.digest not in (None, text.digest()):
                    raise MismatchError
                answer.digest = text.digest()
                return answer
            answer = self._service.ask(model, messages, fields, least_tokens)
            answer.prompt_messages, answer.digest = len(messages), text.digest()
            self._check_interrupted()  # the folder may be another run's by now
            answers.keep(answer)
            return answer

        def ask(*question: Any) -> Answer:
            answer = kept_or_new(*question)
            self._progress.answered(answer)
            return answer

        text = self._text(fixture, kept_or_new)
        match = Match(text, text.reset(fixture.seed, fixture.reset_options), self._settings)
        failure = {}
        try:
            if answers.unplayed and answers.unplayed[-1].digest is None and saved.exists():
                episode = replay(saved)
                if not _catch_up(match, text, ask, answers, episode):
                    return self._as_saved(attempt.episode, episode, saved)
            if answers.drop_last_failures():
                return self._play(attempt, fixture)
            if failures := sum(answer.is_kept_failure for answer in answers.found):
                self._progress.notice(
                    f"{answers.path} holds {failures} empty answers, probably the service's errors,"
                    " from which play went on. Delete that file to play the episode anew."
                )
            match.play(ask)
        except ServiceError as error:
            failure = {"stop_reason": LOST, "error": str(error)}
        except MismatchError:
            cause = (
                f"the answers in {answers.path} were given in another world, so the data or the"
                " release has changed. Remedy: change it back, or delete that file to play anew."
            )
            failure = {"stop_reason": MISMATCH, "error": cause}
        for agent in text.agents:
            text.retire(agent)
        self._check_interrupted()
        if failure.get("stop_reason") != MISMATCH:
            players = match.players.items()
            text.save(saved, {agent: player.window.transcript for agent, player in players})
            ending = {"lost": bool(failure), "stop_reasons": match.referee.stop_reasons}
            with replacing(self._folder.ending(attempt)) as file:
                file.write(json.dumps(ending).encode())
        for notice in {notice for player in match.players.values() for notice in player.notices}:
            self._progress.notice(notice)
        self._progress.finished()
        return _rows(attempt.episode, text, match, failure)

    def _as_saved(self, number: int, episode: Episode, path: Path) -> Evaluation:
        """A call may be understood now that once was not. A finished episode still stands."""
        results = episode.results()
        for agent, result in results.items():
            if was_stopped(result, episode.transcripts[agent]):
                raise MismatchError
        self._progress.notice(f"{path} is scored as saved; its answers would now play otherwise.")
        self._progress.finished()
        return episode_rows(number, results, episode.rescore())

    def _check_interrupted(self) -> None:
        if self._interrupted.is_set():
            raise CancelledError


def _catch_up(match: Match, text: TextEnv, ask: Ask, answers: AnswerFile, episode: Episode) -> bool:
    """Whether answers without digests still lead to the episode that was saved from them."""

    def kept_only(*question: Any) -> Answer:
        if not answers.unplayed:
            raise MismatchError
        return ask(*question)

    messages = (message for transcript in episode.transcripts.values() for message in transcript)
    with suppress(MismatchError):
        match.play(kept_only, sum(message.get("role") == "assistant" for message in messages))
    reached = text.snapshot()
    for agent in text.agents:
        text.retire(agent)
    digest = text.digest()
    text.restore(reached)
    return digest == episode.digest()


def _rows(number: int, text: TextEnv, match: Match, failure: Mapping[str, str]) -> Evaluation:
    played = episode_rows(number, text.results(), text.returns)
    for row in played.rows:
        counts = match.players[row["agent"]].counts
        row.update(counts)
        row["stop_reason"] = match.referee.stop_reasons.get(row["agent"], row["stop_reason"])
    measures = (*played.measures, *counts)
    if not failure:
        return Evaluation(played.rows, measures)
    blank = {**failure, **dict.fromkeys(measures)}
    return Evaluation([{key: row[key] for key in _NAMING} | blank for row in played.rows], measures)


def losses(evaluation: Evaluation) -> Counter[str]:
    """How many episodes each error kept from their end."""
    lost = {(it["episode"], it["repeat"]): it["error"] for it in evaluation.rows if "error" in it}
    return Counter(lost.values())
