"""A conversation inside a context window, evicted as in E-Commerce Bench."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

Message = dict[str, Any]

WINDOW = 128_000
_TRIGGER, _LEAST_FREED = 120_000 / WINDOW, 60_000 / WINDOW
_KEPT_TURNS = 2
_CHARACTERS_PER_TOKEN = 4


def _estimate(messages: Sequence[Message]) -> int:
    return len(json.dumps(messages)) // _CHARACTERS_PER_TOKEN


@dataclass
class _Turn:
    """An answer with the replies to it. It is dropped whole."""

    messages: list[Message]
    tokens: int


class Window:
    """Sizes are estimates until the service reports the true count of a prompt."""

    def __init__(self, opening: list[Message], size: int = WINDOW) -> None:
        self._opening, self.size = opening, size
        self._turns: list[_Turn] = []
        self._dropped = 0
        self.usage = _estimate(opening)
        self.transcript = list(opening)
        """Every message, evicted or not."""

    def add(self, messages: list[Message]) -> None:
        self._turns.append(_Turn(messages, _estimate(messages)))
        self.usage += self._turns[-1].tokens
        self.transcript += messages

    def measured(self, prompt_tokens: int) -> None:
        """Take the true size of the latest prompt, and correct its newest turn to match."""
        if prompt_tokens:
            if self._turns:
                newest = self._turns[-1]
                newest.tokens = max(1, newest.tokens + prompt_tokens - self.usage)
            self.usage = prompt_tokens

    def prompt(self) -> list[Message]:
        """The messages to send, after making room. Nothing is summarised."""
        if self.usage >= _TRIGGER * self.size:
            left = min(self.usage - _LEAST_FREED * self.size, _TRIGGER * self.size)
            while self.usage > left and len(self._turns) > _KEPT_TURNS:
                self.usage -= self._turns.pop(0).tokens
                self._dropped += 1
        *system, brief = self._opening
        if self._dropped:
            notice = f"[Your oldest {self._dropped} turns were dropped to make room.]"
            brief = brief | {"content": f"{brief['content']}\n\n{notice}"}
        return [*system, brief, *(message for turn in self._turns for message in turn.messages)]
