"""A conversation inside a context window, evicted as in E-Commerce Bench."""

import json
from collections.abc import Sequence
from dataclasses import dataclass

from acworld_env.llm.answers import Answer, Message

WINDOW = 128_000
_TRIGGER, _LEAST_FREED = 120_000 / WINDOW, 60_000 / WINDOW
_KEPT_TURNS = 2
_CHARACTERS_PER_TOKEN, _MOST_CHARACTERS_PER_TOKEN = 4, 6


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
        self.dropped = 0
        self.usage = _estimate(opening)
        self._counted = False
        self.transcript = list(opening)
        """Every message, evicted or not."""

    @property
    def least_tokens(self) -> int:
        """A lower bound on the prompt's size, or 0 if there is none."""
        if not (self._counted and self._turns):
            return 0
        newest = self._turns[-1]
        _, *replies = newest.messages
        if replies[0]["role"] == "user" and self._turns[-2:][0].messages[-1]["role"] == "tool":
            return 0  # a user's message makes chat templates drop all earlier thinking
        added = sum(len(reply["content"]) for reply in replies) // _MOST_CHARACTERS_PER_TOKEN
        return self.usage - newest.tokens + added

    def add(self, messages: list[Message]) -> None:
        self._turns.append(_Turn(messages, _estimate(messages)))
        self.usage += self._turns[-1].tokens
        self.transcript += messages

    def measured(self, answer: Answer) -> None:
        """Take the true size of the latest prompt, and correct its newest turn to match."""
        if answer.prompt_messages is not None:  # it may have been given under another window
            self._keep_messages(answer.prompt_messages - len(self._opening))
        self._counted = bool(answer.prompt_tokens)
        if self._counted:
            if self._turns:
                newest = self._turns[-1]
                newest.tokens = max(1, newest.tokens + answer.prompt_tokens - self.usage)
            self.usage = answer.prompt_tokens

    def prompt(self) -> list[Message]:
        """The messages to send, after making room. Nothing is summarised."""
        if self.usage >= _TRIGGER * self.size:
            left = min(self.usage - _LEAST_FREED * self.size, _TRIGGER * self.size)
            while self.usage > left and len(self._turns) - self.dropped > _KEPT_TURNS:
                self._drop_to(self.dropped + 1)
        system, start = self._opening
        if self.dropped:
            notice = f"[Your oldest {self.dropped} turns were dropped to make room.]"
            start = start | {"content": notice}
        kept = self._turns[self.dropped :]
        return [system, start, *(message for turn in kept for message in turn.messages)]

    def shrink(self) -> bool:
        """After the service found the prompt too long. False if only the newest turn is left."""
        if len(self._turns) - self.dropped <= 1:
            return False
        self.size = min(self.size, self.usage)
        if len(self._turns) - self.dropped == _KEPT_TURNS:
            self._drop_to(self.dropped + 1)
        return True

    def _keep_messages(self, count: int) -> None:
        first = len(self._turns)
        while count > 0 and first:
            first -= 1
            count -= len(self._turns[first].messages)
        self._drop_to(first)

    def _drop_to(self, first: int) -> None:
        self.usage -= sum(turn.tokens for turn in self._turns[self.dropped : first])
        self.usage += sum(turn.tokens for turn in self._turns[first : self.dropped])
        self.dropped = first
