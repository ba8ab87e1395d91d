"""One episode that a server offers, to one seat or several."""

import json
import secrets
import threading
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field
from typing import Any

from acworld_env.environments import make_text
from acworld_env.text.dialect import Reply
from acworld_env.text.env import TextSnapshot
from acworld_env.text.tools import MAX_CHARACTERS, RawCall
from acworld_kernels.chance import SEED_LIMIT

Entry = dict[str, Any]


class OutOfTurnError(Exception):
    """A request that does not fit the state that the episode is in."""


@dataclass(frozen=True)
class Turn:
    """What one agent sent at once."""

    calls: Sequence[RawCall]
    remarks: Mapping[str, str] = field(default_factory=dict)
    """What its model wrote beside the calls. It is only kept."""


@dataclass(frozen=True)
class Outcome:
    """Of one agent's turn."""

    replies: list[Reply]
    turn: int
    stop_reason: str | None


@dataclass(frozen=True)
class SessionSnapshot:
    env_id: str
    options: Mapping[str, Any]
    text: TextSnapshot
    transcripts: Mapping[str, tuple[Entry, ...]]
    turns: Counter[str]


def secret_seed() -> int:
    """Every hidden fact follows from the seed, so an agent must not be able to guess it."""
    return secrets.randbelow(SEED_LIMIT)


def _as_kept(call: RawCall) -> tuple[str, str]:
    """A call is played as its transcript has it, so that playing that again gives the same."""
    name, arguments = call
    if not isinstance(arguments, str):
        arguments = json.dumps(arguments or {}, ensure_ascii=False)
    return name[:MAX_CHARACTERS], arguments[: MAX_CHARACTERS + 1]


class Session:
    """Its methods may be called from several threads. Hold `lock` to use `text` directly."""

    def __init__(self, env_id: str, options: Mapping[str, Any]) -> None:
        self._env_id, self._options = env_id, options
        self.text = make_text(env_id, **options)
        self.lock = threading.RLock()
        self.transcripts: dict[str, list[Entry]] = {}
        """Each agent's brief, then its calls with their turns, then any reason that `end` had."""
        self.turns = Counter[str]()
        self.on_change: Callable[[], None] = lambda: None
        self._waiting: dict[str, tuple[Turn, Future[Outcome]]] = {}
        self._closed = False

    def start(self, seed: int) -> None:
        briefs = self.text.reset(seed)
        self.transcripts = {agent: [{"brief": brief}] for agent, brief in briefs.items()}

    def brief(self, agent: str) -> str:
        brief: str = self.transcripts[agent][0]["brief"]
        if played := self.turns[agent]:
            brief += f"\n\nThat was the start. Turns played since: {played}. See how things stand."
        return brief

    def stop_reason(self, agent: str) -> str | None:
        """Why the server or the world ended an agent's episode. None while it plays."""
        with self.lock:
            if agent in self.text.agents:
                return None
            ended: str | None = self.transcripts[agent][-1].get("ended")
            return ended or self.text.results()[agent].stop_reason

    def step(self, turns: Mapping[str, Turn]) -> dict[str, list[Reply]]:
        """Play one turn at once. An agent that is left out waits."""
        with self.lock:
            self._require_open()
            was_over, replies = not self.text.agents, self._play(turns)
            if not was_over:
                self._play_waiting()
                self.on_change()
            return replies

    def submit(self, agent: str, turn: Turn) -> Future[Outcome]:
        """Play a turn once every agent that is due has sent one. It counts against `max_turns`."""
        with self.lock:
            self._require_open()
            if agent not in self.text.agents:
                raise OutOfTurnError("the episode is over; GET /v1/result")
            if agent in self._waiting:
                raise OutOfTurnError("your last turn is still waiting for the other seats")
            outcome = Future[Outcome]()
            outcome.set_running_or_notify_cancel()  # the turn stands, though its sender hangs up
            self._waiting[agent] = turn, outcome
            self._play_waiting()
            self.on_change()
            return outcome

    def end(self, agent: str, reason: str) -> float:
        """End an agent's episode early, and return the reward that this settles."""
        with self.lock:
            self._require_open()
            if agent not in self.text.agents:
                return self.text.retire(agent)
            reward = self._retire(agent, reason)
            self._play_waiting()
            self.on_change()
            return reward

    def close(self) -> None:
        with self.lock:
            self._closed = True
            while self._waiting:
                _, (_, outcome) = self._waiting.popitem()
                outcome.set_exception(OutOfTurnError("the session was closed"))

    def snapshot(self) -> SessionSnapshot:
        with self.lock:
            said = {agent: tuple(entries) for agent, entries in self.transcripts.items()}
            text, turns = self.text.snapshot(), self.turns.copy()
            return SessionSnapshot(self._env_id, self._options, text, said, turns)

    @classmethod
    def fork(cls, snapshot: SessionSnapshot, seed: int | None = None) -> "Session":
        """A seed changes later randomness."""
        session = cls(snapshot.env_id, snapshot.options)
        session.text.restore(snapshot.text, seed)
        session.transcripts = {agent: list(said) for agent, said in snapshot.transcripts.items()}
        session.turns = snapshot.turns.copy()
        return session

    def _require_open(self) -> None:
        if self._closed:
            raise OutOfTurnError("the session was closed")

    def _play(self, turns: Mapping[str, Turn]) -> dict[str, list[Reply]]:
        playing = self.text.agents
        calls = {agent: [*map(_as_kept, turn.calls)] for agent, turn in turns.items()}
        replies = self.text.step(calls)
        for agent in turns.keys() & playing:
            self.turns[agent] += 1
            mark: Entry = {"turn": self.turns[agent]}
            if remarks := turns[agent].remarks:
                self.transcripts[agent].append({**mark, **remarks})
            self.transcripts[agent] += [
                mark | {"tool": name, "arguments": arguments, "reply": reply.text}
                for (name, arguments), reply in zip(calls[agent], replies[agent], strict=True)
            ]
        return replies

    def _retire(self, agent: str, reason: str) -> float:
        self.transcripts[agent].append({"ended": reason})
        return self.text.retire(agent)

    def _ready(self) -> list[str]:
        """The senders whose turns can be played now."""
        if over := [agent for agent in self._waiting if agent not in self.text.agents]:
            return over
        return self.text.due if self._waiting.keys() >= set(self.text.due) else []

    def _play_waiting(self) -> None:
        while ready := self._ready():
            replies = self._play({agent: self._waiting[agent][0] for agent in ready})
            for agent in ready:
                if self.turns[agent] >= self.text.max_turns and agent in self.text.agents:
                    self._retire(agent, "max_turns_reached")
            for agent in ready:
                outcome = Outcome(replies[agent], self.turns[agent], self.stop_reason(agent))
                self._waiting.pop(agent)[1].set_result(outcome)
