"""The one seat that a server offers."""

import threading
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from acworld_env.core.seating import seat_one
from acworld_env.environments import make_text
from acworld_env.text.dialect import Reply
from acworld_env.text.env import RawCall
from acworld_tasks.atomic import check_target


class Seat:
    """The reference policy plays any other agents. Requests may come from several threads."""

    def __init__(
        self,
        env_id: str,
        options: Mapping[str, Any],
        *,
        seed: int = 0,
        agent: str | None = None,
        save: Path | None = None,
    ) -> None:
        if save:
            check_target(save)
        self.text = make_text(env_id, **seat_one(env_id, agent, options))
        ((self.agent, self.brief),) = self.text.reset(seed).items()
        self.tools = self.text.tools(self.agent)
        self.seed, self._save = seed, save
        self.lock = threading.RLock()
        self.turns = 0
        self.ending: str | None = None
        """Why the server, and not the world, ended the episode."""

    @property
    def done(self) -> bool:
        return not self.text.agents

    def act(self, calls: Sequence[RawCall]) -> list[Reply]:
        """Play one turn."""
        with self.lock:
            was_done = self.done
            self.turns += not was_done
            replies = self.text.step({self.agent: calls})[self.agent]
            if self.done and not was_done:
                self.save()
            return replies

    def end(self, reason: str) -> None:
        with self.lock:
            if not self.done:
                self.ending = reason
                self.text.retire(self.agent)
                self.save()

    def save(self) -> None:
        with self.lock:
            if self._save:
                self.text.save(self._save)
