"""The sessions and snapshots of a server for many episodes."""

import secrets
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, TypeVar

from acworld_env.servers.session import Session, SessionSnapshot

Item = TypeVar("Item")
Clock = Callable[[], float]


class MissingError(Exception):
    """An id that names nothing, or no longer does."""


class FullError(Exception):
    """The server holds as many as it may."""


def _new_id() -> str:
    return secrets.token_hex(16)


class Shelf(Generic[Item]):
    """At most `most` items, under ids that cannot be guessed. Looking one up counts as a use."""

    def __init__(self, noun: str, most: int, clock: Clock) -> None:
        self._noun, self._most, self._clock = noun, most, clock
        self._items: dict[str, tuple[Item, float]] = {}
        self._lock, self._making = threading.Lock(), threading.Lock()

    def __len__(self) -> int:
        return len(self._items)

    def add(self, make: Callable[[], Item]) -> tuple[str, Item]:
        """Items are made one at a time, so that a full shelf refuses before the work is done."""
        with self._making:
            if len(self) >= self._most:
                raise FullError(f"the server holds {self._most} {self._noun}s; delete one first")
            key, item = _new_id(), make()
            with self._lock:
                self._items[key] = item, self._clock()
            return key, item

    def get(self, key: str) -> Item:
        with self._lock:
            item = self._take(key)
            self._items[key] = item, self._clock()
            return item

    def pop(self, key: str) -> Item:
        with self._lock:
            return self._take(key)

    def pop_idle(self, seconds: float) -> list[Item]:
        with self._lock:
            now = self._clock()
            idle = [key for key, (_, used) in self._items.items() if now - used >= seconds]
            return [self._take(key) for key in idle]

    def _take(self, key: str) -> Item:
        if key not in self._items:
            raise MissingError(f"no such {self._noun}; it may have been deleted, or left idle")
        return self._items.pop(key)[0]


@dataclass(frozen=True)
class Hosted:
    session: Session
    tokens: dict[str, str]
    """By agent."""


class Pool:
    def __init__(self, most: int, idle_seconds: float, clock: Clock = time.monotonic) -> None:
        self.sessions = Shelf[Hosted]("session", most, clock)
        self.snapshots = Shelf[SessionSnapshot]("snapshot", most, clock)
        self._idle_seconds = idle_seconds
        self._seats: dict[str, tuple[str, str]] = {}
        """The session's id and the agent, by token."""

    def open(self, make: Callable[[], Session]) -> tuple[str, Hosted]:
        def host() -> Hosted:
            session = make()
            return Hosted(session, {agent: _new_id() for agent in session.text.possible_agents})

        key, hosted = self.sessions.add(host)
        self._seats.update({token: (key, agent) for agent, token in hosted.tokens.items()})
        return key, hosted

    def seat(self, token: str) -> tuple[Session, str]:
        if (seat := self._seats.get(token)) is None:
            raise MissingError("no seat has this token; its session may have been closed")
        return self.sessions.get(seat[0]).session, seat[1]

    def close(self, key: str) -> Session:
        return self._release(self.sessions.pop(key))

    def close_idle(self) -> None:
        self.snapshots.pop_idle(self._idle_seconds)
        for hosted in self.sessions.pop_idle(self._idle_seconds):
            self._release(hosted)

    def _release(self, hosted: Hosted) -> Session:
        for token in hosted.tokens.values():
            self._seats.pop(token, None)
        hosted.session.close()
        return hosted.session
