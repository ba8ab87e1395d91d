"""A model's answers, and the file that keeps them so that no turn is paid for twice."""

import json
import os
from collections import deque
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from acworld_tasks.atomic import replacing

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

    @property
    def is_kept_failure(self) -> bool:
        """The first release kept an error inside an HTTP 200 as an answer of no tokens at all."""
        said = self.content or self.calls or self.cut_off or self.completion_tokens
        return not (said or self.message)

    def line(self) -> bytes:
        return f"{json.dumps(self.model_dump())}\n".encode()


def read_answers(path: Path) -> tuple[list[Answer], int]:
    """And the size of their lines in bytes, since a kill can leave half a line after them."""
    whole, newline, _ = path.read_bytes().rpartition(b"\n")
    try:
        return [Answer(**json.loads(line)) for line in whole.splitlines()], len(whole + newline)
    except (ValueError, TypeError):
        raise ValueError(f"{path} is damaged; delete it to play that episode anew") from None


class AnswerFile:
    """An episode's answers, in order. Play is deterministic, so replaying them resumes it."""

    def __init__(self, path: Path) -> None:
        self.path = path
        path.touch()
        self.found, size = read_answers(path)
        os.truncate(path, size)
        self.unplayed = deque(self.found)

    def drop_last_failures(self) -> bool:
        """So that they are asked again. An earlier one stays, as later answers follow from it."""
        count = len(self.found)
        while self.found and self.found[-1].is_kept_failure:
            self.found.pop()
        if len(self.found) == count:
            return False
        with replacing(self.path) as file:
            file.write(b"".join(answer.line() for answer in self.found))
        return True

    def keep(self, answer: Answer) -> None:
        with self.path.open("ab") as file:
            file.write(answer.line())
            file.flush()
            os.fsync(file.fileno())
