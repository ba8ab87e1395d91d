"""The one seat of one episode that `acworld mcp` and `acworld serve` offer."""

from collections.abc import Mapping
from functools import cached_property
from itertools import groupby
from pathlib import Path
from typing import Any, NoReturn

from acworld_env.core.episode_file import EpisodeFile, ReplayError, read_episode
from acworld_env.core.seating import seat_one
from acworld_env.core.simulation import check_seed
from acworld_env.servers.saving import Saver, stamp_of, tell
from acworld_env.servers.session import Session, Turn, secret_seed
from acworld_tasks.atomic import check_target
from acworld_tasks.registry import find_spec

_ADVICE = "name another file with --save"


class Solo:
    """The reference policy plays any other agents. An episode already in `save` is resumed.

    Making one is quick. `session` builds the world, and `start` may have to compile the engine.
    """

    def __init__(
        self,
        env_id: str,
        options: Mapping[str, Any],
        *,
        seed: int | None = None,
        agent: str | None = None,
        save: Path | None = None,
    ) -> None:
        self._spec, self._options, self._agent, self._path = find_spec(env_id), options, agent, save
        self._parsed = self._spec.parse(options)
        self._saver: Saver | None = None
        self._saved: EpisodeFile | None = None
        self.seed = secret_seed() if seed is None else check_seed(seed)
        if save:
            check_target(save)
            self._stamp = stamp_of(save)
            if self._stamp:
                self._saved = self._read(save, seed)
                self.seed = self._saved.header.seed

    @cached_property
    def _seated(self) -> dict[str, Any]:
        return seat_one(self._spec.id, self._agent, self._options)

    @cached_property
    def session(self) -> Session:
        return Session(self._spec.id, self._seated)

    @property
    def agent(self) -> str:
        return self.session.text.possible_agents[0]

    def start(self) -> None:
        self.session.start(self.seed)
        if self._saved:
            self._resume(self._saved)
        if self._path:
            self._saver = Saver(self.session, self._path, self._stamp)
            self.session.on_change = self._saver.changed

    def keep_opening(self) -> None:
        """Once an agent has its brief, a later server must pose the same episode."""
        if not (self._saved or self.session.turns[self.agent]):
            self.session.on_change()

    def flush(self) -> None:
        if self._saver:
            self._saver.flush()

    def _refuse(self, difference: str) -> NoReturn:
        raise ValueError(f"{self._path} holds an episode {difference}; {_ADVICE}")

    def _read(self, path: Path, seed: int | None) -> EpisodeFile:
        try:
            saved = read_episode(path)
        except ReplayError as error:
            raise ValueError(f"{error}; {_ADVICE}") from None
        if saved.header.env_id != self._spec.id:
            self._refuse(f"of {saved.header.env_id}")
        if seed not in (None, saved.header.seed):
            self._refuse("with another seed, which is resumed if you leave out --seed")
        theirs = dict(self._spec.parse(saved.header.options))
        for name, value in self._parsed:
            if name != "opponents" and value != theirs[name]:
                self._refuse(f"with another value of {name}")
        return saved

    def _resume(self, saved: EpisodeFile) -> None:
        """Plays the recorded calls again, which also brings back memos and scripted seats."""
        session, agent = self.session, self.agent
        if self._spec.parse(saved.header.options) != self._spec.parse(self._seated):
            self._refuse("of another seat, or with other opponents")
        entries = [dict(entry) for entry in saved.transcripts.get(agent, ())]
        calls = (entry for entry in entries if entry.keys() >= {"turn", "tool", "arguments"})
        for _, turn in groupby(calls, lambda entry: entry["turn"]):
            session.step({agent: Turn([(entry["tool"], entry["arguments"]) for entry in turn])})
        if entries and "ended" in entries[-1]:
            session.end(agent, entries[-1]["ended"])
        if not (entries and "brief" in entries[0]) or session.text.digest() != saved.header.digest:
            self._refuse("that this server cannot resume")
        session.transcripts[agent] = entries
        if session.text.agents:
            tell(f"resuming {self._path} after turn {session.turns[agent]}")
        else:
            tell(f"the episode in {self._path} is over; to play a new one, {_ADVICE}")
