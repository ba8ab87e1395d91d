"""A model's answers, and the file that keeps them so that no turn is paid for twice."""

import json
import os
from collections.abc import Callable
from pathlib import Path

from pydantic import BaseModel


class ToolCall(BaseModel):
    id: str
    name: str
    arguments: str


class Answer(BaseModel):
    content: str = ""
    calls: list[ToolCall] = []
    cut_off: bool = False
    prompt_tokens: int = 0
    completion_tokens: int = 0


class AnswerFile:
    """An episode's answers, in order. Play is deterministic, so replaying them resumes it."""

    def __init__(self, path: Path) -> None:
        self._path = path
        path.touch()
        whole, newline, _ = path.read_bytes().rpartition(b"\n")  # a kill can leave half a line
        try:
            self._kept = iter([Answer(**json.loads(line)) for line in whole.splitlines()])
        except (ValueError, TypeError):
            raise ValueError(f"{path} is damaged; delete it to play that episode anew") from None
        os.truncate(path, len(whole + newline))

    def next_or(self, ask: Callable[[], Answer]) -> Answer:
        """The next kept answer or, once they are used up, a new one."""
        if (answer := next(self._kept, None)) is None:
            answer = ask()
            with self._path.open("a", encoding="ascii") as file:
                file.write(json.dumps(answer.model_dump()) + "\n")
                file.flush()
                os.fsync(file.fileno())
        return answer
