"""A model's answers, and the file that keeps them so that no turn is paid for twice."""

import json
import os
from collections import deque
from pathlib import Path
from typing import Any

from pydantic import BaseModel

Message = dict[str, Any]


class ToolCall(BaseModel):
    id: str
    name: str
    arguments: str


class Answer(BaseModel):
    """A line of an answer file. Files of the first release lack the last three fields."""

    content: str = ""
    calls: list[ToolCall] = []
    cut_off: bool = False
    prompt_tokens: int = 0
    completion_tokens: int = 0
    message: Message = {}
    """As the service sent it, since services want their own fields back."""
    prompt_messages: int | None = None
    """How many messages were sent, which tells how many turns had been dropped."""
    digest: str | None = None
    """Of the world in which the answer was given."""


class AnswerFile:
    """An episode's answers, in order. Play is deterministic, so replaying them resumes it."""

    def __init__(self, path: Path) -> None:
        self.path = path
        path.touch()
        whole, newline, _ = path.read_bytes().rpartition(b"\n")  # a kill can leave half a line
        try:
            self.unplayed = deque(Answer(**json.loads(line)) for line in whole.splitlines())
        except (ValueError, TypeError):
            raise ValueError(f"{path} is damaged; delete it to play that episode anew") from None
        os.truncate(path, len(whole + newline))

    def keep(self, answer: Answer) -> None:
        with self.path.open("a", encoding="ascii") as file:
            file.write(json.dumps(answer.model_dump()) + "\n")
            file.flush()
            os.fsync(file.fileno())
