"""Playing episodes in parallel into a folder, from which an interrupted run resumes."""

import json
import threading
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from acworld_env.environments import make_text
from acworld_env.evaluation.playing import Fixture
from acworld_env.evaluation.summary import Evaluation, episode_rows
from acworld_env.llm.answers import Answer, AnswerFile
from acworld_env.llm.player import SILENT_TURNS, Ask, Player, Settings
from acworld_env.llm.service import Service, ServiceError
from acworld_env.text.env import TextEnv
from acworld_tasks.advice import suggestion
from acworld_tasks.atomic import replacing

LOST = "service_error"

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


class Match:
    """One episode, with a model in each learner's seat."""

    def __init__(self, text: TextEnv, briefs: Mapping[str, str], settings: Settings) -> None:
        self._text, self._max_turns = text, settings.max_turns or text.max_turns
        self.players = {
            agent: Player(settings, agent, brief, text.tools(agent))
            for agent, brief in briefs.items()
        }
        self.endings: dict[str, dict[str, str]] = {}
        """Stop reasons of the agents that the runner stopped, such as at the turn limit."""

    def play(self, ask: Ask) -> None:
        try:
            while self._text.agents:
                self._turn(ask)
        except ServiceError as error:
            for agent in self._text.agents:
                self._stop(agent, stop_reason=LOST, error=str(error))

    def _turn(self, ask: Ask) -> None:
        text = self._text
        replies = text.step({agent: self.players[agent].decide(ask) for agent in text.due})
        for agent, heard in replies.items():
            player = self.players[agent]
            player.hear(heard)
            if agent in text.agents and player.silent_turns == SILENT_TURNS:
                self._stop(agent, stop_reason="no_tool_calls")
            elif agent in text.agents and player.counts["turns"] == self._max_turns:
                self._stop(agent, stop_reason="turn_limit")

    def _stop(self, agent: str, **ending: str) -> None:
        self.endings[agent] = ending
        self._text.retire(agent)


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
        self._folder, self._progress = folder, progress
        self._interrupted = threading.Event()

    def run(self, fixtures: Sequence[Fixture], parallel: int) -> Evaluation:
        """An episode cut short by a service error is scored as it stood, and resumes next time."""
        agents = self._text(fixtures[0], self._service.ask).possible_agents
        for seat in self._settings.seat_models.keys() - agents:
            raise ValueError(f"no seat {seat!r} for a model; {suggestion(seat, agents)}")
        self._claim_folder(self._folder, fixtures[0])
        with ThreadPoolExecutor(parallel) as pool:
            try:
                return Evaluation.joined(list(pool.map(self._play, range(len(fixtures)), fixtures)))
            finally:
                self._interrupted.set()  # answers already asked for are still awaited and kept

    def _claim_folder(self, folder: Path, first: Fixture) -> None:
        """Saved answers are valid only for the same settings. A rerun may add seeds."""
        settings = self._settings.model_dump() | {"voice_model": self._voice_model}
        described = json.dumps(first._asdict() | settings, indent=1).encode()
        manifest = folder / "run.json"
        if manifest.exists() and manifest.read_bytes() != described:
            raise ValueError(f"{folder} holds a run with other settings; choose another --out")
        folder.mkdir(parents=True, exist_ok=True)
        with replacing(manifest) as file:
            file.write(described)

    def _text(self, fixture: Fixture, ask: Ask) -> TextEnv:
        model = self._voice_model

        def voice(template: str) -> str:
            messages = [{"role": "user", "content": f"{_REWORDING}\n\n{template}"}]
            answer = ask(str(model), messages, {})
            return template if answer.cut_off else answer.content

        return make_text(fixture.env_id, voice=voice if model else None, **fixture.options)

    def _play(self, number: int, fixture: Fixture) -> Evaluation:
        answers = AnswerFile(self._folder / f"{number:04}.answers.jsonl")

        def kept_or_new(*request: Any) -> Answer:
            if self._interrupted.is_set():
                raise CancelledError
            return answers.next_or(lambda: self._service.ask(*request))

        def ask(*request: Any) -> Answer:
            answer = kept_or_new(*request)
            self._progress.answered(answer)
            return answer

        text = self._text(fixture, kept_or_new)
        match = Match(text, text.reset(fixture.seed, fixture.reset_options), self._settings)
        match.play(ask)
        transcripts = {agent: player.window.transcript for agent, player in match.players.items()}
        text.save(self._folder / f"{number:04}.acw", transcripts)
        played = episode_rows(number, text.results(), text.returns)
        for row in played.rows:
            counts = match.players[row["agent"]].counts
            row.update(counts | match.endings.get(row["agent"], {}))
        self._progress.finished()
        return Evaluation(played.rows, (*played.measures, *counts))


def losses(evaluation: Evaluation) -> Counter[str]:
    """How many episodes were lost to each error of the service."""
    lost = {row["episode"]: row["error"] for row in evaluation.where(stop_reason=LOST).rows}
    return Counter(lost.values())
